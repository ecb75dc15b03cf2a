"""Fuses the networks' and the appearance model's likelihoods for one cell."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from rules.pieces import Stack
from vision.tracking.appearance import CellLikelihood
from vision.tracking.observers.cells.detections import CellDetections, Holding, average_likelihood

_MIN_APPEARANCE_WEIGHT = 0.4


@dataclass(frozen=True)
class FusedLikelihood:
    passes: Sequence[CellDetections] = ()
    appearance: CellLikelihood | None = None
    network_weight: float = 1
    """The exponent of the networks' likelihood. The appearance model's rises as this falls."""
    unreadable_stacks: Collection[Stack] = ()
    """Pieces that the networks have failed to read. Any detection, or none, is then as likely as any other."""

    @cached_property
    def proposals(self) -> set[Holding]:
        return {(), *(holding for each in self.passes for holding in each.proposals)}

    @cached_property
    def detection_count(self) -> int:
        return max((len(each.detections) for each in self.passes), default=0)

    @property
    def has_heaps(self) -> bool:
        return any(detection.heaped for each in self.passes for detection, _ in each.detections)

    def compute(self, holding: Holding) -> float:
        """Return the likelihood of `holding`, up to a constant."""
        is_unreadable = len(holding) == 1 and holding[0] in self.unreadable_stacks
        networks = max(
            average_likelihood(self.passes, each) for each in (self.proposals if is_unreadable else [holding])
        )
        appearance_weight = 1 - (1 - _MIN_APPEARANCE_WEIGHT) * self.network_weight
        log_appearance = self.appearance.get_log_likelihood(holding) if self.appearance else 0
        return float(networks**self.network_weight * math.exp(appearance_weight * log_appearance))
