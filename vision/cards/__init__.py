"""Reads playing cards and dominoes, with networks of their own that only their games load."""
