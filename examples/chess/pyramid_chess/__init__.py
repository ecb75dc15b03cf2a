"""Chess on python-chess, as a plug-in for Pyramid Companion."""
