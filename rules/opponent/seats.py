"""Identifies the computer's seats by their names, so records, rematches and standings need no other field."""

import re

from rules.game import AnyGame
from rules.layout import Side
from rules.opponent.player import LEVELS, Level
from rules.text.names import get_person_key

BOTS = {f"{level.name.title()} Bot": level for level in LEVELS.values()}
"""Where two seats have one level, a number follows: "Hard Bot 2"."""

_LEVELS = {get_person_key(name): level for name, level in BOTS.items()}


def get_bot_level(game: AnyGame, side: Side) -> Level | None:
    """Return the level of the bot at `side`, or None for a person."""
    return _LEVELS.get(re.sub(r" \d+$", "", get_person_key(game.name(side))))
