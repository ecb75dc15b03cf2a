"""Check my set: layouts for the user to copy, and the profile that photos of them teach the recognizer."""
