"""The stack classifier, on the labelled image set."""

from pathlib import Path

import numpy as np
import pytest

from vision.cutouts import COLOURS, STACK_SIZE, cut_out, stack_framing, well_exposed
from vision.detection.eye import white_in
from vision.detection.networks import SHIPPED_MODEL, StackClassifier
from vision.detection.second_opinion import blended, opinions_of
from vision.labelled.sets import open_set
from vision.pictures import read_picture

IMAGES = open_set(Path(__file__).parents[3] / "datasets" / "tables")[:3]


@pytest.mark.parametrize("tip", [(50, 25), (75, 50), (50, 75), (25, 50)])
def test_a_stack_is_cut_out_with_its_tip_at_the_top(tip):
    picture = np.zeros((100, 100, 3), np.uint8)
    picture[tip[1] - 2 : tip[1] + 3, tip[0] - 2 : tip[0] + 3] = 255
    frame = stack_framing(np.array([25.0, 25, 75, 75]), np.array([50, 50]), np.array(tip))
    rows, columns = np.nonzero(cut_out(picture, frame, STACK_SIZE)[..., 0])
    assert rows.max() < STACK_SIZE[1] / 5
    assert columns.mean() == pytest.approx(STACK_SIZE[0] / 2, abs=1)


def test_it_knows_the_bottom_colours_by_itself(eye):
    network, right = StackClassifier(SHIPPED_MODEL), []
    for path, labels in IMAGES:
        picture = read_picture(path)
        stacks = [each for each in eye.look(picture) if each.real > 0.9 and not each.is_die]
        opinions = opinions_of(network, well_exposed(picture), white_in(picture), stacks)
        for stack, opinion in zip(stacks, opinions, strict=True):
            bottoms = (piece for piece in labels.pieces if not piece.level)
            truth = min(bottoms, key=lambda piece: np.abs(piece.box - stack.box).sum())
            right.append(COLOURS[blended(stack, opinion, 1).colours[0].argmax()] == truth.colour)
    assert len(right) > 20
    assert np.mean(right) > 0.8
