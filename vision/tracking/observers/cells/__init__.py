"""What stands in each cell: the networks' and the appearance model's likelihoods, under conservation of pieces."""

from vision.tracking.observers.cells.observer import CellObserver

__all__ = ["CellObserver"]
