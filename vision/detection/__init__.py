"""Finds and reads the stacks and dice in one picture."""
