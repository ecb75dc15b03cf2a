"""The computer opponent as a value that plays any position."""

from dataclasses import dataclass
from random import Random

from rules.errors import BadInput, Illegal
from rules.game import Action
from rules.opponent import LEVELS, Decision, Level, apply_decision, decide
from rules.position import Position

RANDOM_LEVEL = Level("random", 0, 1)
_LEVELS_BY_NUMBER = {0: RANDOM_LEVEL, **LEVELS}


def find_level(name: str | int) -> Level:
    """Return the level with this name or number, as in "hard", "Hard Bot" or 3. Raises BadInput."""
    key = str(name).lower().strip().removesuffix("bot").strip()
    for number, level in _LEVELS_BY_NUMBER.items():
        if key in (level.name, str(number)):
            return level
    names = ", ".join(level.name for level in _LEVELS_BY_NUMBER.values())
    raise BadInput(f'There is no bot called "{name}". Choose from {names}.')


@dataclass(frozen=True)
class Bot:
    """Acts for whoever is due. The same `level`, `seed` and position always give the same action and dice."""

    level: str = "normal"
    seed: int = 0

    def __post_init__(self) -> None:
        find_level(self.level)

    def choose_action(self, position: Position) -> Action | None:
        """Return the action that the bot would play, or None if it would roll. Raises Illegal if the game is over."""
        return self._compute_decision(position).action

    def play(self, position: Position) -> Position:
        """Return the position after the bot's next action or roll. Raises Illegal if the game is over."""
        return apply_decision(position, self._compute_decision(position), Random(f"dice {self.seed} {position.length}"))

    def _compute_decision(self, position: Position) -> Decision:
        if position.outcome:
            raise Illegal(f"The game is over. {position.outcome.reason}")
        return decide(position, find_level(self.level), self.seed)
