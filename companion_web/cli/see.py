"""`pyramids see`: recognises the pieces in images."""

import glob
import json
import os
import re
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from companion_web.api import BadInput, PictureReader, PictureReading, start, write_record
from companion_web.catalogue import board_named
from rules.games import find_game
from vision.labelled.drawing import draw_reading
from vision.labelled.labels import Labels
from vision.labelled.set_writer import SetWriter
from vision.labelled.yolo_names import find_names_file
from vision.pictures import pictures_in, read_picture, write_picture

_ANNOTATED_IMAGE_PATTERN = re.compile(r"\d{3,}-.*-seen\.jpg")
"""Matches the files that `--draw` writes, which must not be added to a set in the same directory."""


def run(arguments: Namespace) -> int:
    board, cards = arguments.board, True
    if arguments.game:
        game = start(arguments.game, find_game(arguments.game).read_players(arguments.players or "")).game
        if board and board_named(board).id != game.board.id:
            raise BadInput(f'{game.about.title} is not played on "{board}". Leave out --board.')
        board, cards = game.about.id, game.card_places is not None
    reader = PictureReader(
        board, arguments.model, cards=cards, detector=arguments.detector, classes=arguments.classes, data=arguments.data
    )
    paths = [each for path in arguments.images for each in _expand_image_paths(path)]
    for directory in filter(None, (arguments.draw, arguments.labels)):
        try:
            directory.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"The folder {directory} cannot be made ({error.strerror}). Choose another.") from None
    if not arguments.labels:
        return _read_images(arguments, paths, reader, None)
    set_writer = SetWriter(arguments.labels)
    if not set_writer.path.exists() and find_names_file(arguments.labels):
        print(
            f"{set_writer.path} will hide the YOLO set in its folder. To have both, run: "
            f'pyramids labels import "{arguments.labels}" "{arguments.labels}"',
            file=sys.stderr,
        )
    try:
        return _read_images(arguments, paths, reader, set_writer)
    finally:
        print(f"Pictures added to {set_writer.path}, marked as unreviewed: {set_writer.added_count}.", file=sys.stderr)


def _read_images(arguments: Namespace, paths: list[Path], reader: PictureReader, set_writer: SetWriter | None) -> int:
    status = 0
    if set_writer:
        set_writer.create()
    for number, path in enumerate(paths, 1):
        if (
            set_writer and path in set_writer and not (arguments.json or arguments.draw)
        ):  # so a stopped run goes on at once
            print(f"{path}: in the set already")
            continue
        try:
            image = read_picture(path)
        except BadInput as error:
            print(error, file=sys.stderr)
            if arguments.json:  # so that the lines still pair up with the pictures
                print(json.dumps(_serialize_labels(Labels(str(path), None, (), ())) | {"error": str(error)}))
            status = 2
            continue
        reading = reader.read(image, str(path))
        labels = reading.labels
        if set_writer and path not in set_writer and not _ANNOTATED_IMAGE_PATTERN.fullmatch(path.name):
            set_writer.add(path, labels)
        for warning in reading.warnings:
            print(f"{path}: {warning}", file=sys.stderr)
        record = _format_record(reading, arguments, path) if arguments.game else None
        if arguments.json:
            print(json.dumps(_serialize_labels(labels) | ({"record": record} if arguments.game else {})))
        else:
            print(record or _format_labels(labels))
        if arguments.draw:
            write_picture(arguments.draw / f"{number:03}-{path.stem}-seen.jpg", draw_reading(image, labels))
    return status


def _format_record(reading: PictureReading, arguments: Namespace, path: Path) -> str | None:
    try:
        return write_record(reading.position(arguments.game, arguments.players or ()))
    except BadInput as error:
        print(f"{path}: {error}", file=sys.stderr)
        return None


def _expand_image_paths(path: Path) -> list[Path]:
    # Unlike Path's, these calls take any text. Windows' shells leave a pattern such as *.jpg for us to expand.
    if not os.path.exists(path):  # noqa: PTH110
        return sorted(map(Path, glob.glob(str(path).replace("[", "[[]")))) or [path]  # noqa: PTH207
    if not (paths := pictures_in(path) if path.is_dir() else [path]):
        raise BadInput(f"There are no pictures in {path}. Give a JPEG or PNG, or a folder of them.")
    return paths


def _serialize_labels(labels: Labels) -> dict[str, Any]:
    fields = labels.as_json()
    keys = "file", "corners", "pieces", "dice", "other_dice", "cards", "dominoes", "face_down"
    return {key: fields.get(key, []) for key in keys}


def _format_labels(labels: Labels) -> str:
    lines = [f"{labels.file}: pyramids {len(labels.pieces or ())}, dice {len(labels.dice or ())}"]
    for piece in labels.pieces or ():
        location = piece.cell or f"{piece.x:.0f}, {piece.y:.0f}"
        pose = f"level {piece.level}" if piece.level else piece.pose
        pose = f"{pose}, pointing {piece.points}" if piece.points else pose
        kind = " ".join(filter(None, (piece.size, piece.colour))) or "pyramid"  # A detector's class may omit either.
        lines.append(f"  {', '.join(filter(None, (kind, pose)))}, at {location} ({piece.confidence:.0%})")
    lines += [
        f"  die showing {die.face or '?'}, at {die.x:.0f}, {die.y:.0f} ({die.confidence:.0%})"
        for die in labels.dice or ()
    ]
    lines += [
        f"  a die that cannot be read, at {(left + right) / 2:.0f}, {(top + bottom) / 2:.0f}: "
        "only six-sided dice with pips, and Lightning dice, are read"
        for left, top, right, bottom in labels.ignored
    ]
    for card in (*(labels.cards or ()), *(labels.face_down or ())):
        lines.append(f"  card {card.card}, at {card.x:.0f}, {card.y:.0f} ({card.confidence:.0%})")
    for tile in labels.dominoes or ():
        lines.append(f"  domino {tile.tile}, at {tile.x:.0f}, {tile.y:.0f} ({tile.confidence:.0%})")
    return "\n".join(lines)
