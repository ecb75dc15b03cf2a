"""Reads users' text files, and writes files atomically."""

import mmap
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from rules.errors import BadInput


def read_text(path: Path, max_length: int) -> str:
    """Return the UTF-8 text of `path`, without any byte-order mark.

    Raises BadInput if it is unreadable or exceeds `max_length` characters.
    """
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(max_length + 1)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8 and try again.") from None
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the name and the folder.") from None
    if len(text) > max_length:
        raise BadInput(
            f"{path} is longer than the limit of {max_length:,} characters. Check that it is the right file."
        )
    return text


def check_replaceable(path: Path, signature: bytes, description: str) -> None:
    """Raise BadInput if `path` is a file with content, unless that contains `signature`.

    `signature` marks a command's own kind of output, which `description` names, as in "a trace".
    """
    try:
        if not (path.is_file() and path.stat().st_size):
            return
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            if content.rfind(signature) >= 0:
                return
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}. Name another file.") from None
    raise BadInput(f"{path} exists, and is not {description}. Name another file, or add --force to replace it.")


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path with the suffix of `path`, which replaces `path` if the block ends without an exception.

    `path` therefore holds either its old content or all of the new. It keeps its permissions, and a symbolic link
    stays one. A device or a pipe cannot be replaced, so it is yielded itself. Raises OSError.
    """
    if path.exists() and not path.is_file():
        yield path
        return
    target = path.resolve()
    if target.exists():
        target.open("ab").close()  # Renaming would bypass a read-only file's permissions.
    temporary_path = target.with_name(f".{uuid4().hex}{path.suffix}")
    try:
        yield temporary_path
        with temporary_path.open("r+b") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, temporary_path)
        temporary_path.replace(target)
    finally:
        temporary_path.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` with `content`, as `replace_atomically` does. Text is encoded as UTF-8. Raises OSError."""
    with replace_atomically(path) as temporary_path:
        if isinstance(content, str):
            temporary_path.write_text(content, encoding="utf-8")
        else:
            temporary_path.write_bytes(content)
