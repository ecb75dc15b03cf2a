"""The roll of one die, as an action."""

import re

from rules.errors import Unreadable
from rules.game import Action


def read_roll(text: str) -> Action:
    """Parse `text` as the roll of one pip die. Raises Unreadable."""
    if not (match := re.fullmatch(r"roll ?([1-6])", text)):
        raise Unreadable(f'"{text}" is not a roll. Write one die, from roll 1 to roll 6.')
    return Action(f"roll {match[1]}", f"Rolls {match[1]}")


def get_rolled_face(action: Action) -> int | None:
    """Return the face that `action` rolls, or None if it is not a roll."""
    return int(action.notation[-1]) if action.notation.startswith("roll") else None
