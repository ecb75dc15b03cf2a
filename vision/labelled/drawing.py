"""Draws a reading on its image."""

import cv2
import numpy as np

from vision.labelled.labels import DieLabel, Labels, PieceLabel
from vision.pictures import Picture

_WIDTH = 1600
_READING_COLOUR, _TRUTH_COLOUR = (255, 255, 255), (255, 0, 255)


def draw_reading(image: Picture, reading: Labels, truth: Labels | None = None) -> Picture:
    """Return `image` scaled to `_WIDTH`, with `reading` as boxes and text, and `truth` as crosses."""
    scale = _WIDTH / max(image.shape)
    size = [max(round(side * scale), 1) for side in image.shape[1::-1]]
    drawing = cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    if reading.corners:
        cv2.polylines(
            drawing, [(np.array(reading.corners) * scale).astype(np.int32)], True, (0, 220, 255), 2, cv2.LINE_AA
        )
    labels: list[PieceLabel | DieLabel] = [*(truth.pieces or ()), *(truth.dice or ())] if truth else []
    for label in labels:
        cv2.drawMarker(
            drawing, (round(label.x * scale), round(label.y * scale)), _TRUTH_COLOUR, cv2.MARKER_TILTED_CROSS, 9
        )
    annotations = [(die.box, 0, str(die.face)) for die in reading.dice or ()]
    annotations += [(box, 0, "unreadable die") for box in reading.ignored]
    annotations += [(card.box, 0, card.card) for card in (*(reading.cards or ()), *(reading.face_down or ()))]
    annotations += [(tile.box, 0, tile.tile) for tile in reading.dominoes or ()]
    for piece in reading.pieces or ():
        words = [
            (piece.size or "?")[0].upper(),
            piece.colour,
            piece.pose == "lying" and "lying",
            not piece.level and piece.cell,
        ]
        annotations.append((piece.box, piece.level or 0, " ".join(word for word in words if word)))
    for box, level, text in annotations:
        left, top, right, bottom = (np.array(box) * scale).astype(int).tolist()
        cv2.rectangle(drawing, (left, top), (right, bottom), _READING_COLOUR, 1)
        corner = (left, top - 4 - 15 * level)
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.45, 1)
        cv2.rectangle(drawing, (left, corner[1] + 3), (left + width, corner[1] - height), (0, 0, 0), cv2.FILLED)
        cv2.putText(drawing, text, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.45, _READING_COLOUR, 1, cv2.LINE_AA)
    return drawing
