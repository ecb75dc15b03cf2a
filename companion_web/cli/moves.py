"""`pyramids moves`: lists a written game's legal next actions."""

import json
from argparse import Namespace

from companion_web.api import IllegalRecord, load_record
from companion_web.cli.check import print_illegal_record


def run(arguments: Namespace) -> int:
    try:
        position = load_record(arguments.record)
    except IllegalRecord as error:
        return print_illegal_record(arguments.record, error, arguments.json)
    actions = position.actions
    if arguments.json:
        print(json.dumps({"moves": [action.notation for action in actions]}))
        return 0
    for action in actions:
        print(f"{action.notation:<12} {action.words}")
    if position.roll:
        print(f"{'roll ...':<12} Roll {position.roll.count} {'die' if position.roll.count == 1 else 'dice'}")
    if position.outcome:
        print(f"The game is over. {position.outcome.reason}")
    return 0
