"""`pyramids check`: checks that records are legal."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from companion_web.api import BadInput, IllegalRecord, load_record
from companion_web.cli.results import describe_result


def run(arguments: Namespace) -> int:
    return max([_check_record(path, arguments.json) for path in arguments.records])


def print_illegal_record(path: Path, error: IllegalRecord, as_json: bool) -> int:
    print(json.dumps({"ok": False, "line": error.line, "reason": error.reason}) if as_json else f"{path}: {error}")
    return 1


def _check_record(path: Path, as_json: bool) -> int:
    try:
        position = load_record(path)
    except IllegalRecord as error:
        return print_illegal_record(path, error, as_json)
    except BadInput as error:
        print(error, file=sys.stderr)
        if as_json:  # so that the lines still pair up with the records
            print(json.dumps({"ok": False, "line": None, "reason": str(error)}))
        return 2
    print(json.dumps({"ok": True, **position.result}) if as_json else f"{path}: legal. {describe_result(position)}")
    return 0
