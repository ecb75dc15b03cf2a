"""Reads the cells by what this table's own pieces and squares look like. It owes nothing to the networks."""

from vision.tracking.appearance.model import AppearanceModel
from vision.tracking.appearance.scoring import CellLikelihood

__all__ = ["AppearanceModel", "CellLikelihood"]
