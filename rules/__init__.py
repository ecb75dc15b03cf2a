"""Pieces, boards, games, records and the referee. Pure, immutable, and only the standard library."""
