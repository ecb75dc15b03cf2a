"""Asks the stack classifier for the colours of stacks that the classifier has read, and blends the two answers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.cutouts import STACK_SIZE, cut_out, stack_framing
from vision.detection.detection import Detection
from vision.detection.networks import StackClassifier, softmax
from vision.pictures import Array, Picture


def opinions_of(network: StackClassifier, picture: Picture, white: Array, stacks: Sequence[Detection]) -> list[Array]:
    """Scores for each stack's colours: the mean of its own and its mirror image's."""
    if not stacks:
        return []
    frames = np.array([stack_framing(each.box, each.foot, each.tip) for each in stacks])
    cutouts = [cut_out(picture, frame, STACK_SIZE) for frame in frames]
    plain, mirrored = (network.colours([each[:, ::way] for each in cutouts], white, frames) for way in (1, -1))
    return list((plain + mirrored) / 2)


def blended(detection: Detection, opinion: Array, share: float) -> Detection:
    return replace(detection, colours=softmax(np.log(detection.colours + 1e-12) * (1 - share) + opinion * share))
