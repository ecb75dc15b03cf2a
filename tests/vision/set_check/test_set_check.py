"""The layouts, the correction, and the boxes of kept images."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from rules.boards import BOARDS
from rules.pieces import Colour
from vision.detection.boxes import overlaps
from vision.detection.eye import Eye
from vision.labelled.locating import add_boxes
from vision.labelled.sets import open_set
from vision.pictures import read_picture
from vision.set_check.layouts import generate_layouts
from vision.set_check.profile import Correction

TABLES = Path(__file__).parents[3] / "datasets" / "tables"


@pytest.mark.parametrize("board", ["chessboard", "five-by-five"])
@pytest.mark.parametrize("colour_count", [2, 5, 11])
def test_layouts_need_one_trio_of_each_colour_and_show_every_piece(board, colour_count):
    colours = list(Colour)[:colour_count]
    for seed in range(5):
        layouts = generate_layouts(BOARDS[board], colours, seed)
        counts = [Counter(piece for stack in layout.values() for piece in stack.pieces) for layout in layouts]
        assert {count for each in counts for count in each.values()} == {1}
        assert len(sum(counts, Counter())) == 3 * colour_count


def test_a_correction_moves_similar_readings_and_leaves_others():
    yellow, yellowish, blue = [0.999, 0.001, 0], [0.8, 0.2, 0], [0.001, 0, 0.999]
    correction = Correction.fit(np.array([yellow, yellowish] * 6), [0, 1] * 6)
    corrected = correction.apply(np.array([yellow, [0.7, 0.3, 0], blue]))
    assert corrected.argmax(axis=1).tolist() == [0, 1, 2]
    assert corrected[2] == pytest.approx(blue, abs=0.001)


@pytest.mark.parametrize(("is_visible", "min_iou"), [(True, 0.75), (False, 0.25)])
def test_kept_stacks_get_boxes_even_where_the_model_finds_nothing(is_visible, min_iou):
    path, labels = open_set(TABLES)[2]
    unboxed = replace(labels, pieces=tuple(replace(piece, box=None) for piece in labels.pieces))
    boxed = add_boxes(Eye(), read_picture(path) * np.uint8(is_visible), unboxed)
    expected, actual = (
        {(p.cell, p.level, p.size, p.colour): np.array(p.box) for p in each.pieces} for each in (labels, boxed)
    )
    assert actual.keys() == expected.keys()
    assert np.median([overlaps(actual[key], expected[key]) for key in expected]) > min_iou
