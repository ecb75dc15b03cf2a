"""Finds a board in a picture, and from it the camera."""
