"""`pyramids print`: writes a board or a deck as a PDF."""

from argparse import Namespace
from pathlib import Path

from companion_web.printing import create_printout
from rules.errors import BadInput
from rules.files import check_replaceable, write_atomically


def run(arguments: Namespace) -> int:
    name, pdf, count, both_sides = create_printout(arguments.id, arguments.paper)
    path: Path = arguments.out or Path(f"{name}.pdf")
    if not arguments.force:
        check_replaceable(path, b"/Author (Pyramid Companion)", "a PDF that this command wrote")
    try:
        write_atomically(path, pdf)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}. Name another file with --out.") from error
    how = "Print at actual size, on both sides." if both_sides else "Print at actual size."
    print(f"Wrote {path}: {count} {arguments.paper.title()} sheet{'s' * (count > 1)}. {how}")
    return 0
