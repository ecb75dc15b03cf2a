"""Staircase: a small whole game, as a plug-in for Pyramid Companion."""
