"""The actions that every game shares, and that stand outside its own rules."""
