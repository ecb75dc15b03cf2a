"""Runs a detection model that Ultralytics exported to ONNX, in place of the project's networks."""

from ast import literal_eval
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from rules.boards import Board
from rules.errors import BadInput
from rules.pieces import Cell
from vision.board.advice import get_missing_board_advice, get_view_advice
from vision.board.finding import locate_board
from vision.board.pose import BoardPose
from vision.cutouts import as_input
from vision.labelled.labels import DieLabel, Labels, PieceLabel
from vision.labelled.stacks import estimate_foot
from vision.labelled.yolo_names import resolve_class_names
from vision.labelled.yolo_rows import Row, rows_to_labels
from vision.pictures import Array, Picture

# Ultralytics' defaults for `val` and `predict`.
MIN_SCORED_CONFIDENCE, MIN_REPORTED_CONFIDENCE = 0.001, 0.25
_NMS_IOU = 0.7
_MAX_DETECTIONS = 300
_PADDING_COLOUR = (114, 114, 114)
_EXPORT_ADVICE = "Export a detection model with: yolo export model=best.pt format=onnx"


class YoloDetector:
    def __init__(self, path: Path, class_map: Path | None = None) -> None:
        """Load the model at `path`. `class_map` renames its classes, as for a YOLO set. Raises BadInput."""
        onnxruntime.disable_telemetry_events()
        try:
            self._session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors have no narrower base class.
            raise BadInput(f"{path} is missing or is not an ONNX model. {_EXPORT_ADVICE}") from error
        metadata = self._session.get_modelmeta().custom_metadata_map
        if metadata.get("task") != "detect":
            raise BadInput(f"{path} is not an Ultralytics detection model. {_EXPORT_ADVICE}")
        self._classes = resolve_class_names(literal_eval(metadata["names"]), path, class_map)
        self._height, self._width = literal_eval(metadata["imgsz"])
        self._includes_nms = metadata.get("end2end") == "True" or literal_eval(metadata.get("args", "{}")).get("nms")
        self._input = self._session.get_inputs()[0]

    def detect(self, image: Picture) -> list[Row]:
        """Return the pieces and dice above `MIN_SCORED_CONFIDENCE`, most confident first, with boxes in pixels."""
        height, width = image.shape[:2]
        scale = min(self._width / width, self._height / height)
        resized = cv2.resize(image, (max(round(width * scale), 1), max(round(height * scale), 1)))
        pad_x, pad_y = self._width - resized.shape[1], self._height - resized.shape[0]
        left, top = pad_x // 2, pad_y // 2
        padded = cv2.copyMakeBorder(
            resized, top, pad_y - top, left, pad_x - left, cv2.BORDER_CONSTANT, value=_PADDING_COLOUR
        )
        batch_size = self._input.shape[0] if isinstance(self._input.shape[0], int) else 1
        batch = as_input([padded] * batch_size).astype(np.float16 if "16" in self._input.type else np.float32)
        output = self._session.run(None, {self._input.name: batch})[0][0].astype(float)
        rows = []
        for *corners, confidence, class_id in output if self._includes_nms else _suppress_duplicates(output):
            label_class = self._classes[int(class_id)]
            x0, y0, x1, y1 = np.clip(np.subtract(corners, (left, top) * 2) / scale, 0, (width, height) * 2).tolist()
            if (
                confidence > MIN_SCORED_CONFIDENCE
                and x0 < x1
                and y0 < y1
                and isinstance(label_class, PieceLabel | DieLabel)
            ):
                rows.append(Row(replace(label_class, confidence=float(confidence)), (x0, y0, x1, y1)))
        return sorted(rows, key=lambda row: -get_confidence(row))

    def build_reading(
        self, rows: list[Row], image: Picture, name: str, board: Board | None
    ) -> tuple[Labels, tuple[str, ...]]:
        """Return the confident `rows` of `image` as labels, with cells if `board` is found, and advice on the view."""
        rows = [row for row in rows if get_confidence(row) > MIN_REPORTED_CONFIDENCE]
        # One object can get several classes. Pieces at different levels of a stack are different objects.
        boxes = [(left, top, right - left, bottom - top) for left, top, right, bottom in (row.box for row in rows)]
        levels = [getattr(row.label_class, "level", None) or 0 for row in rows]
        kept = cv2.dnn.NMSBoxesBatched(boxes, [get_confidence(row) for row in rows], levels, 0, _NMS_IOU)
        has_levels = any(getattr(label_class, "level", None) for label_class in self._classes.values())
        labels = rows_to_labels(name, [rows[index] for index in sorted(kept)], has_levels)
        if not board:
            return labels, ()
        if (found := locate_board(image, board)) is None:
            return labels, get_missing_board_advice(image, board)
        placement = BoardPose(board, found.corners, image.shape[1::-1], printed=found.printed)
        pieces = tuple(replace(piece, cell=_find_cell(piece, placement)) for piece in labels.pieces or ())
        corners = tuple((round(x, 1), round(y, 1)) for x, y in placement.corners.tolist())
        return replace(labels, pieces=pieces, corners=corners, board=board.id), get_view_advice(image, placement)


def get_confidence(row: Row) -> float:
    return getattr(row.label_class, "confidence", None) or 0


def _suppress_duplicates(output: Array) -> Array:
    """Apply per-class NMS to a raw (4 + classes, anchors) output. Return rows of box, confidence and class id."""
    class_ids, anchors = np.nonzero(output[4:] > MIN_SCORED_CONFIDENCE)
    centres, sizes, confidences = output[:2, anchors].T, output[2:4, anchors].T, output[4 + class_ids, anchors]
    origins = centres - sizes / 2
    boxes = np.hstack([origins, sizes]).tolist()
    kept = cv2.dnn.NMSBoxesBatched(boxes, confidences.tolist(), class_ids.tolist(), 0, _NMS_IOU, top_k=30_000)
    return np.column_stack([origins, origins + sizes, confidences, class_ids])[list(kept[:_MAX_DETECTIONS])]


def _find_cell(piece: PieceLabel, placement: BoardPose) -> Cell | None:
    return placement.cell_at(estimate_foot(np.array(piece.box), piece.pose, placement))
