"""Blurs all but the public part of a picture, so that no screen or file shows the cards in a player's hand."""

import cv2
import numpy as np

from vision.pictures import Picture
from vision.view import View

_BLOCKS_ACROSS = 40


def veiled(picture: Picture, view: View) -> Picture:
    if view.public is None:
        return picture
    height, width = picture.shape[:2]
    small = cv2.resize(
        picture, (_BLOCKS_ACROSS, max(_BLOCKS_ACROSS * height // width, 1)), interpolation=cv2.INTER_AREA
    )
    public = np.zeros((height, width), np.uint8)
    for polygon in view.public:
        cv2.fillConvexPoly(public, np.rint(np.multiply(polygon, width / view.size[0])).astype(np.int32), (1,))
    return cv2.copyTo(picture, public, cv2.resize(small, (width, height)))
