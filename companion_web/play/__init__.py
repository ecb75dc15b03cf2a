"""The logic of one game: the session, the match, move entry, corrections and editing. It has no threads."""
