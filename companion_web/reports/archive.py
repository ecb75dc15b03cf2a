"""The report format: a zip of `report.json`, the record and the images. It names no person, camera or directory."""

import hashlib
import io
import json
import platform
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from PIL import Image

from companion_web.json_types import Json
from companion_web.play.board_calibration import read_corners
from companion_web.play.camera_link import MOST_TOLD
from companion_web.reports.anonymous import anonymize_frame, anonymize_position
from companion_web.reports.frame_log import MAX_LOGGED_FRAMES, LoggedFrame
from companion_web.reports.summary import ReadingSummary
from rules.errors import BadInput
from rules.pieces import Colour, Piece, Pose, Size, Stack, Table
from rules.position import Position
from rules.records import IllegalRecord, read_record, write_record
from rules.seating import Orientation
from rules.seating.orientation import orientations
from vision.detection.networks import SHIPPED_MODEL
from vision.sources.limits import check_size

FORMAT = 2
"""Format 1, which is still read, lacks each picture's `told` and `ahead`."""

MAX_MEMBER_BYTES = 16 * 2**20
"""The limit on a member's uncompressed size. A 4K JPEG takes about a quarter of it."""

_INDEX_FILE_NAME = "report.json"
_REPORT_KIND = "pyramid-companion misread"
_ADVICE = 'Give the file that "Report a misread" saved, unchanged.'
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError)
_CONTENT_ERRORS = (LookupError, TypeError, ValueError, AttributeError, OSError, Image.DecompressionBombError)


def collect_versions(model: Path | None) -> dict[str, str]:
    packages = ("pyramid-companion", "opencv-python", "onnxruntime", "numpy")
    networks = sorted((model or SHIPPED_MODEL).glob("*.onnx"))
    return {
        **{name: version(name) for name in packages},
        "python": platform.python_version(),
        "system": f"{platform.system()} {platform.machine()}",
        **{path.name: hashlib.sha256(path.read_bytes()).hexdigest()[:12] for path in networks},
    }


def write_report(position: Position, frames: Sequence[LoggedFrame], made_with: Mapping[str, str]) -> bytes:
    position, frames = anonymize_position(position), list(map(anonymize_frame, frames))
    index = {
        "kind": _REPORT_KIND,
        "format": FORMAT,
        "versions": made_with,
        "pictures": list(map(_serialize_frame, frames)),
    }
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr(_INDEX_FILE_NAME, json.dumps(index, default=sorted))
        archive.writestr("record.txt", write_record(position))
        for number, frame in enumerate(frames, 1):
            archive.writestr(f"{number}.jpg", frame.jpeg, ZIP_STORED)
    return file.getvalue()


def read_report(path: Path) -> tuple[dict[str, str], list[LoggedFrame]]:
    """Return the software versions and the frames of the report in `path`, without extracting it. Raises BadInput."""
    with _open_archive(path) as archive:
        # Safari unpacks a download, and zipping it again puts a folder on top.
        members = (PurePosixPath(name) for name in archive.namelist())
        directory = next((member.parent for member in members if member.name == _INDEX_FILE_NAME), None)
        index = json.loads(_read_member(archive, directory / _INDEX_FILE_NAME)) if directory else None
        if not (directory and isinstance(index, dict) and index.get("kind") == _REPORT_KIND):
            raise BadInput(f"It is not a report of a misread. {_ADVICE}")
        if index["format"] not in range(1, FORMAT + 1):
            raise BadInput(f"It is in format {index['format']!r}, and we read up to {FORMAT}. Update the companion.")
        if not 0 < len(index["pictures"]) <= MAX_LOGGED_FRAMES:
            raise BadInput(f"A report has from 1 to {MAX_LOGGED_FRAMES} pictures. Save one while the camera is on.")
        frames = [
            _read_frame(fields, _read_member(archive, directory / f"{number}.jpg"))
            for number, fields in enumerate(index["pictures"], 1)
        ]
        if len({frozenset(frame.position.game.board.cells) for frame in frames}) > 1:
            raise ValueError("its pictures are of different boards")
        return {
            _strip_control_characters(name): _strip_control_characters(number)
            for name, number in index["versions"].items()
        }, frames


@contextmanager
def _open_archive(path: Path) -> Iterator[ZipFile]:
    try:
        archive = ZipFile(path)
    except OSError as error:
        raise BadInput(f"{path} cannot be opened: {error.strerror}. {_ADVICE}") from None
    except (*_ZIP_ERRORS, ValueError):
        raise BadInput(f"{path} is not a whole zip file. {_ADVICE}") from None
    try:
        with archive:
            yield archive
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    except (*_ZIP_ERRORS, *_CONTENT_ERRORS, IllegalRecord) as error:
        raise BadInput(f"{path} is damaged ({_strip_control_characters(error)}). {_ADVICE}") from None


def _read_member(archive: ZipFile, name: PurePosixPath) -> bytes:
    member = archive.getinfo(str(name))
    if member.file_size > MAX_MEMBER_BYTES:
        raise BadInput(f"Its {name.name} unpacks to more than {MAX_MEMBER_BYTES >> 20} MB. {_ADVICE}")
    # Python holds only these two methods to the size asked for, whatever the zip claims.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadInput(f"Its {name.name} is packed in an unusual way. {_ADVICE}")
    with archive.open(member) as file:
        return file.read(MAX_MEMBER_BYTES)


def _serialize_frame(frame: LoggedFrame) -> Json:
    return {
        **asdict(frame.summary),
        "record": write_record(frame.position),
        "corners": frame.corners,
        "turn": frame.seating.turn,
        "mirrored": frame.seating.mirrored,
        "confirmed": frame.confirmed and _serialize_table(frame.confirmed),
        "told": list(map(_serialize_table, frame.told)),
        "ahead": frame.ahead,
        "stand_ins": frame.stand_ins,
        "reading": frame.reading and asdict(frame.reading),
    }


def _serialize_table(table: Table) -> Json:
    return {cell: list(map(asdict, stacks)) for cell, stacks in table.items()}


def _read_frame(fields: Json, jpeg: bytes) -> LoggedFrame:
    with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
        check_size(image.width, image.height, "this report")
        image.load()
    position, confirmed = read_record(fields["record"]), fields["confirmed"]
    board = position.game.board
    told = fields.get("told", [])[-MOST_TOLD:]
    cells = set(confirmed or ()).union(*told)
    if Orientation(board, fields["turn"]) not in orientations(board) or not cells <= board.cells.keys():
        raise ValueError("its table does not fit its game's board")
    return LoggedFrame(
        jpeg,
        read_corners(fields["corners"]) if fields["corners"] else None,
        position,
        Orientation(board, int(fields["turn"]), bool(fields["mirrored"])),
        None if confirmed is None else _parse_table(confirmed),
        summary=ReadingSummary(
            list(map(_strip_control_characters, fields["read"])), list(map(_strip_control_characters, fields["ruled"]))
        ),
        told=list(map(_parse_table, told)),
        ahead=max(int(fields.get("ahead", 0)), 0),
        stand_ins=bool(fields.get("stand_ins")),
    )


def _parse_table(cells: Json) -> Table:
    return {cell: tuple(map(_parse_stack, stacks)) for cell, stacks in cells.items()}


def _parse_stack(fields: Json) -> Stack:
    if not fields["pieces"]:
        raise ValueError("a stack has no pieces")
    pieces = tuple(Piece(Size(piece["size"]), Colour(piece["colour"])) for piece in fields["pieces"])
    return Stack(pieces, Pose(fields["pose"]), fields.get("points", ""))


def _strip_control_characters(text: object) -> str:
    """Return `text` without unprintable characters, so that an untrusted file cannot control the terminal."""
    return "".join(filter(str.isprintable, str(text)))
