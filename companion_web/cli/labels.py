"""`pyramids labels`: reviews a labelled image set, or takes it to an editor and back."""

import json
import time
import webbrowser
from argparse import Namespace
from contextlib import closing, suppress
from dataclasses import asdict

from rules.errors import BadInput
from rules.games import GAMES
from vision.labelled.files import find_labels_files
from vision.labelled.labels import LABELS_FILE
from vision.labelled.reviewing import mark_reviewed
from vision.labelled.yolo_export import export_yolo
from vision.labelled.yolo_import import import_yolo

Result = tuple[dict[str, int], str]
"""The counts for `--json`, and the message for a terminal."""


def run(arguments: Namespace) -> int:
    GAMES.load_plugins()  # A set may name their boards.
    if arguments.action == "edit":
        return _serve_editor(arguments)
    counts, message = {"review": _review_set, "export": _export_set, "import": _import_set}[arguments.action](arguments)
    print(json.dumps(counts) if arguments.json else message)
    return 0


def _serve_editor(arguments: Namespace) -> int:
    """Serve the label editor on a free local port until interrupted."""
    from companion_web.web.app import create_editor_app  # The other actions need no server.
    from companion_web.web.http_server import HttpServer

    if not find_labels_files(arguments.set):
        raise BadInput(
            f"There is no {LABELS_FILE} in {arguments.set}. Give a set's folder; import a YOLO folder first."
        )
    with closing(HttpServer(create_editor_app(arguments.set), "127.0.0.1", 0)) as server, suppress(KeyboardInterrupt):
        print(f"The editor is at {server.origin}/labels (Ctrl-C stops it)", flush=True)
        if not arguments.no_browser:
            webbrowser.open(f"{server.origin}/labels")
        while True:
            time.sleep(1)
    return 0


def _review_set(arguments: Namespace) -> Result:
    count = mark_reviewed(arguments.set, arguments.pictures, not arguments.undo)
    return {"marked": count}, f"Pictures marked as {'unreviewed' if arguments.undo else 'reviewed'}: {count}."


def _export_set(arguments: Namespace) -> Result:
    is_zip = arguments.yolo.suffix.lower() == ".zip"
    if not is_zip and arguments.yolo.resolve().is_relative_to(arguments.set.resolve()):
        raise BadInput(f"In {arguments.set}, the copies would be taken for new pictures. Give a folder outside it.")
    data_file = (arguments.yolo.with_suffix("") if is_zip else arguments.yolo) / "data.yaml"
    count = export_yolo(arguments.set, arguments.yolo, arguments.classes)
    return {"exported": count}, (
        f"Pictures written to {arguments.yolo}: {count}.\n"
        f'To train on them: yolo train data="{data_file}"\n'
        "To bring an editor's corrections back, export as YOLO there, and run:\n"
        f'  pyramids labels import FOLDER "{arguments.set}"\n'
        f'  pyramids labels review "{arguments.set}"'
    )


def _import_set(arguments: Namespace) -> Result:
    counts = import_yolo(arguments.yolo, arguments.set, arguments.classes, force=arguments.force)
    message = f"Pictures of {arguments.set}: {counts.changed} changed, {counts.unchanged} not, {counts.added} added."
    if counts.kept:
        message += f" {counts.kept} keep corrections that were made after this export; --force would undo them."
    return asdict(counts), message + " The old labels are beside the new, in a .bak file." * bool(counts.changed)
