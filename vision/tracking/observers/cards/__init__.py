"""Follows the cards and dominoes of a game in play, in its public regions and nowhere else."""
