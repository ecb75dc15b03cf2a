"""Reads labels.json into `Labels`, accepting the spellings that people type."""

import logging
import os
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from rules.boards import BOARDS, CHESSBOARD
from vision.cards.names import CARDS, PARTLY_COVERED_TILES, TILES
from vision.labelled.files import normalize_text, raise_errors
from vision.labelled.json_file import Entry, LabelsFile, get_field
from vision.labelled.labels import MODEL_LABELLED, CardLabel, DieLabel, DominoLabel, Labels, PieceLabel
from vision.labelled.schema import (
    FACES_BY_NAME,
    DieEntry,
    ImageEntry,
    NamedEntry,
    PieceEntry,
    check_choice,
    decode_normalized,
    validate,
)

_CARDS_BY_NAME = {card.lower(): card for card in CARDS}


def read_json(path: Path) -> list[tuple[Path, Labels]]:
    """Return each image of the labels file at `path` that has any label. Raises BadInput."""
    games: dict[str, str | None] = {}  # "Friday" and "friday" are one game, with its first spelling.
    return [
        (image_path, replace(labels, game=games.setdefault(normalize_text(labels.game or ""), labels.game)))
        for _, image_path, labels in read_entries(LabelsFile.open(path))
        if any(each is not None for each in (labels.corners, labels.pieces, labels.dice, labels.cards, labels.dominoes))
    ]


def read_entries(file: LabelsFile) -> list[tuple[Entry, Path, Labels]]:
    """Return every entry of `file` with its image path and labels. Raises BadInput, listing each invalid entry."""
    images, errors = [], []
    for entry in file.entries:
        try:
            images.append((entry, *read_entry(file, entry)))
        except ValueError as error:
            errors.append(f"{file.path}, line {entry.line}: {error}.")
    raise_errors(errors)
    return images


def read_entry(file: LabelsFile, entry: Entry) -> tuple[Path, Labels]:
    """Return the image path and labels of one `entry` of `file`. Raises ValueError."""
    labels = parse_labels(entry.text, normalize_text(get_field(file.source, "labelled_by")).startswith(MODEL_LABELLED))
    return _find_image(file.path.parent, labels.file), labels


def parse_labels(text: str, by_model: bool = False) -> Labels:
    """Parse one entry of "images". With `by_model`, an entry without a mark is unreviewed. Raises ValueError."""
    content = decode_normalized(text)
    if not isinstance(content, dict) or not isinstance(content.get("file"), str):
        raise ValueError('each image needs a "file"')
    try:
        return _build_labels(validate(content, ImageEntry), by_model)
    except ValueError as error:
        raise ValueError(f"in the labels of {content['file']}, {error}") from None


def _find_image(directory: Path, name: str) -> Path:
    # macOS stores names decomposed, which other systems treat as different names.
    for spelling in (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)):
        if os.path.isfile(directory / spelling):  # noqa: PTH113 - unlike Path's, it takes a name of any length
            return directory / spelling
    raise ValueError(f"the picture {name} is missing. Put it back, or remove its labels")


def _build_labels(image: ImageEntry, by_model: bool) -> Labels:
    check_choice("board", image.board, BOARDS)
    board = image.board or (CHESSBOARD.id if image.corners else None)
    cells = {normalize_text(cell): cell for cell in BOARDS[board or CHESSBOARD.id].cells}
    objects: list[PieceEntry | DieEntry] = [*(image.pieces or ()), *(image.dice or ())]
    default_reviewed = False if by_model or any(each.confidence for each in objects) else None
    return Labels(
        file=image.file.replace("\\", "/"),
        corners=image.corners,
        pieces=None if image.pieces is None else tuple(_build_piece(piece, cells) for piece in image.pieces),
        dice=None if image.dice is None else tuple(map(_build_die, image.dice)),
        board=board,
        complete=image.complete != "false",
        ignored=tuple(list(other.box) for other in image.other_dice or ()),
        game=str(image.game) if image.game else None,
        reviewed=image.reviewed in ("true", "yes") if image.reviewed else default_reviewed,
        cards=_build_named_labels(image.file, "cards", image.cards, _build_card),
        dominoes=_build_named_labels(image.file, "dominoes", image.dominoes, _build_domino),
        disputed=image.disputed is True,
    )


def _build_piece(entry: PieceEntry, cells: dict[str, str]) -> PieceLabel:
    check_choice("cell", entry.cell, cells)
    level = None if entry.level is None else int(entry.level)
    box, points = entry.box and list(entry.box), entry.points and entry.points.upper()
    cell = cells.get(entry.cell or "")
    return PieceLabel(entry.x, entry.y, entry.size, entry.colour, entry.pose, level, cell, box, points=points)


def _build_die(entry: DieEntry) -> DieLabel:
    return DieLabel(entry.x, entry.y, FACES_BY_NAME.get(entry.face or ""), entry.box and list(entry.box))


def _build_named_labels[Label](
    file: str, key: str, entries: object, build: Callable[[NamedEntry], Label]
) -> tuple[Label, ...] | None:
    """Build cards or dominoes, each an object or a bare name. An invalid list is logged and treated as unlabelled."""
    if entries is None:
        return None
    try:
        if not isinstance(entries, list):
            raise ValueError(f'"{key}" must be a list')
        objects = (
            each if isinstance(each, dict) else {"card": normalize_text(each), "tile": normalize_text(each)}
            for each in entries
        )
        return tuple(build(validate(each, NamedEntry)) for each in objects)
    except ValueError as error:
        logging.getLogger(__name__).warning("In the labels of %s, %s. That list is not scored.", file, error)
        return None


def _build_card(entry: NamedEntry) -> CardLabel:
    if (name := entry.card.replace(" ", "")) not in _CARDS_BY_NAME:
        raise ValueError(f'the card "{name}" is unknown. Write cards like 7d, 10s, Qh or joker')
    return CardLabel(_CARDS_BY_NAME[name], entry.x, entry.y)


def _build_domino(entry: NamedEntry) -> DominoLabel:
    name = entry.tile.replace(" ", "")
    tile = ":".join(sorted(re.split("[-:|/]", name), key=lambda end: (end.isdigit(), end), reverse=True))
    if tile not in (*TILES, *PARTLY_COVERED_TILES):
        raise ValueError(f'the tile "{name}" is unknown. Write tiles like 6:1, with 0 to 9 pips at each end')
    return DominoLabel(tile, entry.x, entry.y)
