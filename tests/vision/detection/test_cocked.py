import numpy as np
import pytest

from vision.board.pose import BoardPose
from vision.detection.eye import Eye
from vision.synthetic.dice import pip_die
from vision.synthetic.solids import turn
from vision.synthetic.studio import Rig, Studio

SURE = 0.7
CELLS = ("b2", "d4", "f6", "c6", "f3")


@pytest.mark.parametrize(("tilt", "sure"), [(0, len(CELLS)), (0.6, 0)])
def test_only_a_die_that_lies_flat_is_read_for_sure(eye: Eye, tilt, sure):
    studio, make = Studio(Rig(seed=4, elevation=65, bearing=0)), pip_die(np.random.default_rng(2), "white")
    dice = [make.showing(face).moved(turn("y", tilt) @ turn("z", face)) for face in range(1, 6)]
    picture = studio.photograph({}, [die.set_down(*studio.centre(cell)) for die, cell in zip(dice, CELLS, strict=True)])
    seen = [each for each in eye.look(picture, BoardPose(studio.board, studio.corners, studio.rig.size)) if each.is_die]
    assert len([each for each in seen if each.real > 0.5]) == len(CELLS)
    assert sum(each.real * each.top_face()[1] > SURE for each in seen) == sure
