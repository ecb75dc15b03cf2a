"""The referee's questions about an imported video, which are stored for the players to settle later."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.assistance.corrections import get_position_before, replay_actions
from rules.errors import Illegal, Unreadable
from rules.position import Position
from rules.referee import Choice


@dataclass(frozen=True)
class Option:
    words: str
    notations: tuple[str, ...]


@dataclass(frozen=True)
class Question:
    number: int
    """The number of the first action in doubt."""

    reason: str
    options: tuple[Option, ...]
    """The possible answers. All have as many actions, so later moves keep their numbers and images."""

    def find_recorded_option(self, position: Position) -> Option | None:
        """Return the option that `position` contains, or None if the game was corrected in another way."""
        played = tuple(each.action.notation for each in position.since(self.number - 1))
        return next((it for it in self.options if played[: len(it.notations)] == it.notations), None)

    def apply_option(self, position: Position, option: Option) -> tuple[Position, int]:
        """Return `position` with `option` in place, and the number of later actions that become illegal."""
        line = get_position_before(position, self.number)
        for notation in option.notations:
            line = line.play(notation)
        return replay_actions(line, position.since(line.length))

    def is_open(self, position: Position) -> bool:
        """Return whether every later action of `position` would also be legal after another option."""
        others = (option for option in self.options if option != self.find_recorded_option(position))
        try:
            return any(not self.apply_option(position, option)[1] for option in others)
        except Illegal, Unreadable:
            return False


def create_question(end: Position, asked_at: Position, reason: str, choices: Sequence[Choice]) -> Question | None:
    """Return the question that was asked at `asked_at`, or None if `end` follows none of `choices`."""
    lines = [(choice.words, choice.position) for choice in choices if choice.position not in (None, asked_at)]
    for _, taken in lines:
        assert taken
        after = min(asked_at.shared_length(taken), taken.length - 1)
        options = {
            tuple(played.action.notation for played in line.since(after)): words
            for words, line in reversed(lines)
            if line and line.length == taken.length and line.shared_length(taken) >= after
        }
        question = Question(after + 1, reason, tuple(Option(words, key) for key, words in reversed(options.items())))
        if after >= 0 and question.find_recorded_option(end):
            return question
    return None
