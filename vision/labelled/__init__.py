"""Reads, grows and exchanges labelled image sets: our labels.json, and YOLO folders."""
