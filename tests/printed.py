"""A taped board as a poor camera sees it."""

import cv2
import numpy as np

from scripts.films.printouts import TABLE_COLOR
from vision.synthetic.paper import PIXELS_PER_MM, on_print


def photographed(table, board, height=720, elevation=50, turn=0, fill=0.8, seed=0):
    """A dim, soft, noisy picture in which the board spans `fill` of the frame, and the pixels of its corners."""
    size = np.array([height * 16 // 9, height])
    tilt, spin = np.radians(90 - elevation), np.radians(turn)
    corners = on_print(board, board.corners)
    x, y = ((corners - corners.mean(axis=0)) @ [[np.cos(spin), np.sin(spin)], [-np.sin(spin), np.cos(spin)]]).T
    depth = 1.8 * max(board.width, board.height) * PIXELS_PER_MM - y * np.sin(tilt)
    seen = np.column_stack([x, y * np.cos(tilt)]) / depth[:, None]
    seen = (seen - (seen.max(axis=0) + seen.min(axis=0)) / 2) * min(fill * size / np.ptp(seen, axis=0)) + size / 2
    homography = cv2.getPerspectiveTransform(np.float32(corners), np.float32(seen))
    picture = cv2.warpPerspective(
        cv2.GaussianBlur(table, (0, 0), 1), homography, size.tolist(), borderValue=TABLE_COLOR
    )
    lamp = np.linspace(0.45, 0.85, size[0], dtype=np.float32)[:, None] * np.float32([0.75, 0.9, 1])
    noise = 3 * np.random.default_rng(seed).standard_normal((*picture.shape[:2], 1), np.float32)
    picture = np.clip(cv2.GaussianBlur(picture, (0, 0), 0.7) * lamp + noise, 0, 255).astype(np.uint8)
    return cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 70])[1], cv2.IMREAD_COLOR), seen


def error(board, found, truth):
    """How far off the worst cell's middle is, in millimetres."""
    corners, middles = np.float32(board.corners), np.float32([[board.centre(cell) for cell in board.cells]])
    there = cv2.getPerspectiveTransform(corners, np.float32(found))
    back = cv2.getPerspectiveTransform(np.float32(truth), corners)
    return np.linalg.norm(cv2.perspectiveTransform(middles, back @ there) - middles, axis=2).max()
