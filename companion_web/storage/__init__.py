"""Persistence: games, settings, marked boards and images in the data directory."""
