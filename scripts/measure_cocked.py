"""How often a tilted die is read for sure, on rendered chessboards: python -m scripts.measure_cocked"""

from argparse import ArgumentParser
from collections import Counter

import numpy as np

from vision.board.pose import BoardPose
from vision.detection.eye import Eye
from vision.synthetic.dice import pip_die
from vision.synthetic.solids import turn
from vision.synthetic.studio import Rig, Studio

_TILTS = (0, 0.35, 0.6) * 5
_MIN_CONFIDENCE = 0.7
"""The probability below which the referee asks."""


def detect_tilted_dice(eye: Eye, seed: int) -> list[tuple[float, bool]]:
    """Return the tilt of each detected die in the scene `seed`, and whether its face was read confidently."""
    rng = np.random.default_rng(seed)
    studio = Studio(Rig(seed, elevation=rng.uniform(40, 75), bearing=rng.uniform(0, 360)))
    dice = []
    for tilt, cell in zip(_TILTS, rng.permutation(list(studio.board.cells)), strict=False):
        flat = pip_die(rng).showing(int(rng.integers(1, 7)))
        dice.append(studio.put(flat.moved(turn("x", tilt) @ turn("z", rng.uniform(0, 7))), cell))
    detections = eye.look(studio.photograph({}, dice), BoardPose(studio.board, studio.corners, studio.rig.size))
    found = []
    for die, tilt in zip(dice, _TILTS, strict=True):
        centre = studio.camera.project(die.axis.mean(axis=0))
        near = [
            detection
            for detection in detections
            if detection.is_die and np.linalg.norm(detection.middle - centre) < detection.width
        ]
        found += [
            (tilt, detection.real * detection.top_face()[1] > _MIN_CONFIDENCE)
            for detection in near[:1]
            if detection.real > 0.5
        ]
    return found


if __name__ == "__main__":
    ArgumentParser(prog="python -m scripts.measure_cocked", description=__doc__).parse_args()
    shipped = Eye()
    counts = Counter(pair for seed in range(300, 316) for pair in detect_tilted_dice(shipped, seed))
    for angle in sorted(set(_TILTS)):
        sure, unsure = counts[angle, True], counts[angle, False]
        print(f"{np.degrees(angle):.0f} degrees: {sure + unsure} found, {sure} read for sure")
