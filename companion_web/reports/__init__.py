"""Misread reports: `frame_log` keeps recent readings, `archive` is the format, and `replay` judges them again."""
