import numpy as np

from rules.boards import CHESSBOARD
from rules.boards.compass import DIRECTIONS
from rules.pieces import Colour, Piece, Pose, Size, Stack
from rules.seating import Orientation
from vision.detection.single_image import read_single_image
from vision.synthetic.studio import Rig, Studio


def test_a_picture_shows_which_way_each_lying_piece_points(eye):
    cells = ["b2", "d2", "f2", "c4", "g4", "b6", "d6", "f6"]
    table = {
        cell: (Stack((Piece(Size(index % 3 + 1), Colour.RED),), Pose.LYING, way),)
        for index, (cell, way) in enumerate(zip(cells, DIRECTIONS, strict=True))
    }
    table["h8"] = (Stack((Piece(Size.LARGE, Colour.BLUE),)),)
    studio = Studio(Rig(seed=11, size=(960, 600), bearing=25))
    labels, _ = read_single_image(eye, studio.photograph(table), "", CHESSBOARD)
    turn = int(np.linalg.norm(np.subtract(labels.corners, studio.corners[0]), axis=1).argmin())
    wanted = Orientation(CHESSBOARD, turn).for_tracker(table)
    assert {piece.cell: piece.points for piece in labels.pieces} == {
        cell: stack.points or None for cell, (stack,) in wanted.items()
    }
