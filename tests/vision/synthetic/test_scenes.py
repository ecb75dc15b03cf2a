from itertools import combinations, permutations

import cv2
import numpy as np
import pytest

from rules.pieces import Colour, Piece, Pose, Size, Stack
from vision.shapes import outside_of
from vision.synthetic.arranging import Arrangement
from vision.synthetic.perches import perched
from vision.synthetic.render import draw_over, render
from vision.synthetic.scenes import any_tile
from vision.synthetic.studio import Rig, Studio
from vision.training.examples import target_of


def test_a_seed_always_gives_the_same_picture():
    first, again, other = (any_tile(np.random.default_rng(seed))[0] for seed in (5, 5, 6))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_label_s_box_is_where_the_piece_shows():
    studio = Studio(Rig(seed=1, size=(640, 400)))
    for pose in Pose:
        thing = studio.put(studio.pyramids.build(Stack((Piece(Size.LARGE, Colour.WHITE),), pose)), "d4")
        drawn = draw_over(np.zeros((400, 640, 3), np.float32), [thing], studio.camera, studio.lighting).light
        rows, columns = np.nonzero(drawn.any(axis=2))
        shows = columns.min(), rows.min(), columns.max(), rows.max()
        assert target_of(thing, studio.camera, 1).box == pytest.approx(shows, abs=2)


def test_a_heap_is_labelled_without_the_pieces_that_are_nested_in_it():
    small, medium, large = (Piece(size, Colour.RED) for size in Size)
    assert outside_of(Stack((small, medium, large, small))) == Stack((large, small))
    assert outside_of(Stack((large, small, medium))) == Stack((large, small, medium))


def test_a_pyramid_that_is_raised_has_a_tile_drawn_under_it():
    studio = Studio(Rig(seed=1, size=(640, 400)))
    pyramid = studio.pyramids.build(Stack((Piece(Size.LARGE, Colour.WHITE),)))
    things, raised = [studio.put(pyramid, cell) for cell in ("b2", "d4", "f6", "g2")], []
    for seed in range(4):
        surface = np.zeros_like(studio.surface)
        for thing in perched(np.random.default_rng(seed), surface, studio.camera, things):
            x, y = studio.camera.project(thing.axis[0]).astype(int)
            raised += [surface[y - 2 : y + 3, x - 2 : x + 3].any()] * bool(thing.axis[0, 2] > 3)
    assert raised
    assert all(raised)


def test_lying_pyramids_in_rows_touch_and_never_overlap():
    rng, studio = np.random.default_rng(1), Studio(Rig(seed=1, size=(640, 400)))
    arrangement = Arrangement(rng, studio.camera)
    ship = studio.pyramids.build(Stack((Piece(Size.LARGE, Colour.RED),), Pose.LYING))
    arrangement.add([ship] * 8, cluster_probability=0, row_probability=1)
    outlines = [cv2.convexHull(thing.hull[:, :2].astype(np.float32)) for thing in arrangement.things]
    assert len(outlines) >= 6
    assert max(cv2.intersectConvexConvex(*pair)[0] for pair in combinations(outlines, 2)) < 1
    gaps = [-cv2.pointPolygonTest(a, point, True) for a, b in permutations(outlines, 2) for point in b[:, 0].tolist()]
    assert sum(gap < 3 for gap in gaps) >= len(outlines) - 1


def test_a_shadow_strength_of_0_leaves_the_table_unshaded():
    studio = Studio(Rig(seed=1, size=(640, 400)))
    things = [studio.put(studio.pyramids.build(Stack((Piece(Size.LARGE, Colour.WHITE),))), "d4")]
    white = np.full_like(studio.surface, 255)
    flat, shaded = (
        render(white, things, studio.camera, studio.lighting, shadow_strength=each).light for each in (0, 1)
    )
    assert (flat < 0.99).sum() < (shaded < 0.99).sum() / 2
