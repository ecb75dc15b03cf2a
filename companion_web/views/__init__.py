"""Converts the game state to JSON for the page, which renders it and holds no rules."""
