"""Normalizes and validates what people type: notation, names and players' colours."""
