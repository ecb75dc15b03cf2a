"""One task for each network: its architecture, its batches, its loss and its metrics."""
