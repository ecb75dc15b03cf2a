"""Pairs a classifier's logits with their targets, for its loss and its metrics."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from vision.training.rows import PIECE_COLOURS, SIZES, UNKNOWN

_LABEL_SMOOTHING = 0.006
"""Keeps a network from a certainty that no real image justifies."""


class Head(NamedTuple):
    logits: Tensor
    targets: Tensor
    loss_weight: float


def pair_level_heads(above: Tensor, colours: Tensor, rows: Tensor) -> dict[str, Head]:
    """Return the heads for each level's size, given the true size below it, and for its colour."""
    sizes = rows[:, SIZES].long()
    given_size_below = torch.take_along_dim(above, (sizes[:, :-1] - 1).clamp(min=0)[..., None, None], 2)
    return {
        "above": Head(given_size_below.flatten(0, 2), sizes[:, 1:].flatten(), 1.2),
        "colours": Head(colours.flatten(0, 1), rows[:, PIECE_COLOURS].long().flatten(), 1.0),
    }


def sum_losses(heads: Mapping[str, Head]) -> Tensor:
    """Return the weighted cross-entropy, summed over the batch. A target that is UNKNOWN adds nothing."""
    losses = [
        weight
        * functional.cross_entropy(
            logits, targets, ignore_index=UNKNOWN, reduction="sum", label_smoothing=_LABEL_SMOOTHING
        )
        for logits, targets, weight in heads.values()
    ]
    return torch.stack(losses).sum()


def compute_accuracies(batches: Iterable[Mapping[str, Head]]) -> dict[str, float]:
    """Return the accuracy over `batches` of each head that has a known target."""
    results: dict[str, list[bool]] = defaultdict(list)
    for heads in batches:
        for name, (logits, targets, _) in heads.items():
            results[name] += (logits.argmax(1) == targets)[targets != UNKNOWN].tolist()
    return {name: sum(each) / len(each) for name, each in results.items() if each}
