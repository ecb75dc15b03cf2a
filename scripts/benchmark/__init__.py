"""Measures speed and memory against their targets. docs/speed.md has the method."""
