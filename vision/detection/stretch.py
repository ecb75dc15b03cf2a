"""Checks a placement's pixel aspect against the detections that were made with it."""

from collections.abc import Sequence

from rules.pieces import Pose
from vision.board.pose import BoardPose
from vision.board.stretch import UprightPyramid, refine_pixel_aspect
from vision.detection.detection import Detection

_MIN_PROBABILITY = 0.8


def correct_stretch(placement: BoardPose, detections: Sequence[Detection]) -> BoardPose:
    """Return `placement` itself, or one with another pixel aspect, with which the image must be read again."""
    stacks = [(each, each.stacks(1)[0][0]) for each in detections if each.real > _MIN_PROBABILITY and not each.is_die]
    singles = [each for each, stack in stacks if stack.pose is Pose.UPRIGHT and len(stack.pieces) == 1]
    return refine_pixel_aspect(placement, [UprightPyramid(each.foot, each.tip, each.width) for each in singles])
