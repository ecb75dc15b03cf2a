"""Tells a thing from one motif of a cloth. The classifier is fooled by a few of the motifs, and refuses the rest."""

from collections.abc import Sequence

import numpy as np

from vision.cutouts import cut_out, framing
from vision.detection.boxes import alike_in_size
from vision.detection.detection import Detection
from vision.pictures import Array, Picture

_THUMBNAIL, _MARGIN = 12, (1.25, 1.25)
_STRICTNESS = 4
_APART = 0.6
"""Of a box's side. Boxes that are nearer frame the same thing."""


def refused_twins(picture: Picture, detections: Sequence[Detection]) -> Array:
    """For each, the log of one more than how many others look just like it, and were taken for nothing."""
    if not detections:
        return np.zeros(0)
    looks = np.array([cut_out(picture, framing(each.box.tolist()), _THUMBNAIL, _MARGIN) for each in detections], float)
    looks = (looks - looks.mean(axis=(1, 2), keepdims=True)).reshape(len(detections), -1)
    looks /= np.linalg.norm(looks, axis=1, keepdims=True) + 1e-6
    middles = np.array([each.middle for each in detections])
    sides = np.array([max(each.box[2:] - each.box[:2]) for each in detections])
    apart = np.linalg.norm(middles[:, None] - middles, axis=2) > _APART * sides[:, None]
    twins = (np.maximum(looks @ looks.T, 0) * alike_in_size(sides) * apart) ** _STRICTNESS
    return np.asarray(np.log1p(twins @ [each.kind[0] for each in detections]))
