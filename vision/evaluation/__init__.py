"""Scores a recognizer on labelled image sets."""
