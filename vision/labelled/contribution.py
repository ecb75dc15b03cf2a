"""Packs reviewed images into a set that can be published, and checks a set that was contributed."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np

from rules.boards import BOARDS
from rules.errors import BadInput
from vision.board.pose import BoardPose
from vision.labelled.json_file import LabelsFile, get_field
from vision.labelled.json_reader import read_entries
from vision.labelled.labels import FORMAT, LABELS_FILE, DieLabel, Labels, PieceLabel
from vision.labelled.merging import round_values
from vision.pictures import Array, Picture, files_in, open_image, read_picture

LICENCES = {
    "CC0-1.0": "https://creativecommons.org/publicdomain/zero/1.0/",
    "CC-BY-4.0": "https://creativecommons.org/licenses/by/4.0/",
    "CC-BY-SA-4.0": "https://creativecommons.org/licenses/by-sa/4.0/",
}
LICENCE_FILE = "LICENSE.txt"
_PUBLIC_DOMAIN = "CC0-1.0"
_LABELLED_BY = "model-labelled or copied from a layout, then marked as reviewed by the contributor"
_MARGIN_MM, _STACK_HEIGHT_MM = 25, 60
_MASK_GREY = 114
_JFIF_KEYS = {"jfif", "jfif_version", "jfif_unit", "jfif_density", "dpi"}


def is_packable(labels: Labels) -> bool:
    """Return whether the image is reviewed, and has a board to crop to."""
    return bool(labels.reviewed and labels.corners and labels.board and not labels.disputed)


def pack_contribution(images: Sequence[tuple[Path, Labels]], licence: str, credit: str) -> bytes:
    """Return a zip of the packable `images`, cropped to the board, under `licence` and attributed to `credit`.

    It holds no metadata, dates, file names, game names or keys of the user's own. Raises BadInput.
    """
    credit = " ".join(credit.split())
    if licence not in LICENCES:
        raise BadInput(f"Choose one of the licences {', '.join(LICENCES)}.")
    if not credit and licence != _PUBLIC_DOMAIN:
        raise BadInput(f"{licence} asks others to credit you. Give a name, or choose {_PUBLIC_DOMAIN}.")
    files, entries, game_numbers = dict[str, bytes](), list[str](), dict[str, int]()
    for number, (path, labels) in enumerate((each for each in images if is_packable(each[1])), 1):
        image, cropped = _crop_to_board(read_picture(path), labels)
        name, game = f"{number:04}.jpg", labels.game and str(game_numbers.setdefault(labels.game, number))
        files[name] = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()
        entries.append(json.dumps(round_values(replace(cropped, file=name, game=game).as_json())))
    if not entries:
        raise BadInput("No reviewed picture shows a board yet. Check some pictures first.")
    source = json.dumps({"labelled_by": _LABELLED_BY, "licence": licence, "credit": credit})
    files[LABELS_FILE] = f'{{"format": {FORMAT}, "source": {source}, "images": [\n{",\n".join(entries)}\n]}}\n'.encode()
    notice = f"Pictures and labels by {credit or 'an anonymous contributor'}, under {licence}:\n{LICENCES[licence]}\n"
    files[LICENCE_FILE] = notice.encode(errors="replace")
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            info = zipfile.ZipInfo(name)  # Its date is the constant 1980-01-01.
            info.external_attr = 0o644 << 16
            archive.writestr(info, content)
    return buffer.getvalue()


def find_contribution_errors(directory: Path) -> list[str]:
    """Return why the set in `directory` cannot be published, or an empty list if it can."""
    try:
        file = LabelsFile.open(directory / LABELS_FILE)
        entries = read_entries(file)
    except BadInput as error:
        return [str(error)]
    errors = [] if entries else ["There are no pictures."]
    licence = str(get_field(file.source, "licence"))
    if licence not in LICENCES or not (directory / LICENCE_FILE).is_file():
        errors.append(f"It needs a {LICENCE_FILE}, and a source.licence from {', '.join(LICENCES)}.")
    elif licence != _PUBLIC_DOMAIN and not get_field(file.source, "credit"):
        errors.append(f"{licence} needs a source.credit.")
    for _, path, labels in entries:
        if not is_packable(labels):
            errors.append(f"{labels.file} is not reviewed, or has no board.")
        with open_image(path) as image:
            if metadata_keys := image.info.keys() - _JFIF_KEYS:
                errors.append(f"{labels.file} has metadata: {', '.join(sorted(map(str, metadata_keys)))}.")
    expected = {directory / LABELS_FILE, directory / LICENCE_FILE, *(path for _, path, _ in entries)}
    return errors + [f"{path.name} is not listed." for path in files_in(directory) if path not in expected]


def _crop_to_board(image: Picture, labels: Labels) -> tuple[Picture, Labels]:
    """Return `image` cropped to the board and the stacks on it, grey elsewhere, with the labels that remain."""
    hull = _compute_visible_hull(labels, (image.shape[1], image.shape[0]))
    mask = cv2.fillConvexPoly(np.zeros(image.shape[:2], np.uint8), hull, (1,))
    left, top, width, height = cv2.boundingRect(mask)
    if not width:
        raise BadInput(f"The corners of {labels.file} are outside the picture. Correct them, or delete the picture.")
    area = np.s_[top : top + height, left : left + width]
    cropped = np.where(mask[area][..., None], image[area], _MASK_GREY).astype(np.uint8)

    def shift_box(box: Sequence[float]) -> list[float]:
        return [float(edge - offset) for edge, offset in zip(box, (left, top) * 2, strict=True)]

    def shift_labels[Label: (PieceLabel, DieLabel)](items: Sequence[Label] | None) -> tuple[Label, ...] | None:
        if items is None:
            return None
        visible = (each for each in items if cv2.pointPolygonTest(hull, (float(each.x), float(each.y)), False) >= 0)
        return tuple(
            replace(each, x=each.x - left, y=each.y - top, box=each.box and shift_box(each.box)) for each in visible
        )

    return cropped, replace(
        labels,
        corners=tuple((x - left, y - top) for x, y in labels.corners or ()),
        pieces=shift_labels(labels.pieces),
        dice=shift_labels(labels.dice),
        ignored=tuple(map(shift_box, labels.ignored)),
        cards=None,  # Names without positions cannot be cropped.
        dominoes=None,
    )


def _compute_visible_hull(labels: Labels, size: tuple[int, int]) -> Array:
    """Return the convex hull, in pixels, of the board with a margin and of the space that its stacks can fill."""
    placement = BoardPose(BOARDS[labels.board or ""], labels.corners or (), size)
    corners = np.array(placement.board.corners, float)
    outline = placement.to_pixels(corners + np.sign(corners - placement.middle) * _MARGIN_MM)
    tips = [placement.raised(corner, _STACK_HEIGHT_MM) for corner in corners]
    boxes = [np.reshape(piece.box, (2, 2)) for piece in labels.pieces or () if piece.box and piece.cell]
    return np.asarray(cv2.convexHull(np.vstack([outline, *tips, *boxes]).round().astype(np.int32)))
