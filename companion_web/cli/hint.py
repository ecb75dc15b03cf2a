"""`pyramids hint`: suggests the next move of a written game."""

import json
from argparse import Namespace

from companion_web.api import IllegalRecord, load_record
from companion_web.cli.check import print_illegal_record
from rules.opponent import LEVELS, compute_hint


def run(arguments: Namespace) -> int:
    try:
        position = load_record(arguments.record)
    except IllegalRecord as error:
        return print_illegal_record(arguments.record, error, arguments.json)
    advice = compute_hint(position, LEVELS[arguments.level], arguments.seed)
    action = advice.action
    if arguments.json:
        print(json.dumps({"move": action and action.notation, "reason": advice.reason, "roll": advice.roll}))
    else:
        print(f"{action.notation}  {action.words}. {advice.reason}" if action else advice.reason)
    return 0
