"""A game in progress: a state, and the actions that led to it."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from rules.actions.rearranging import Rearrangement, apply_rearrangement, read_rearrangement
from rules.actions.unread_rolls import UnreadRoll, generate_unread_rolls, is_unread_roll
from rules.actions.virtual_cards import VirtualPlay, read_virtual_play
from rules.actions.withdrawal import Withdrawal, read_withdrawal
from rules.errors import Illegal, Unreadable
from rules.game import Action, AnyGame, Contest, Outcome, Roll, Score, Step
from rules.game.diagram import format_state
from rules.layout import Bags, Side, get_bags
from rules.pieces import Face
from rules.text.names import check_colour_references
from rules.text.notation import normalize_notation

RESIGN = Action("resign", "Resigns")
DRAW = Action("draw", "A draw is agreed")

MAX_UNREAD_ROLL_AGE = 8
"""The number of actions for which an unread die may still be given another face."""


@dataclass(frozen=True)
class Played:
    side: Side
    action: Action

    inferred: bool = field(default=False, compare=False)
    """The referee worked the action out from later evidence, and did not see it."""


@dataclass(frozen=True, eq=False)
class Position:
    """An immutable game state with its history.

    Positions share their ancestors, so each action takes constant memory.
    """

    game: AnyGame
    state: Hashable
    last: Played | None = None
    before: Position | None = field(default=None, repr=False)
    length: int = 0
    """How many actions have been played."""

    header: Mapping[str, str] | None = field(default=None, repr=False)
    """At the start of a game that `read_record` gave: the record's title, date and other notes."""

    comments: tuple[str, ...] = field(default=(), repr=False)
    """In a game that `read_record` gave: the record's comments on `last`."""

    @classmethod
    def start(cls, game: AnyGame) -> Position:
        return cls(game, game.start())

    def __str__(self) -> str:
        return format_state(self.game, self.state, self.last.action if self.last else None, self.outcome)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the history as a flat list, since recursing through `before` could overflow the stack."""
        return _link_positions, (
            self.game,
            [(ancestor.state, ancestor.last, ancestor.header, ancestor.comments) for ancestor in self.back()],
        )

    @property
    def turn(self) -> Side:
        return self.game.turn(self.state)

    @property
    def actions(self) -> tuple[Action, ...]:
        """The legal next actions, except rolls, `resign` and `draw`."""
        return () if self.outcome else tuple(self.game.actions(self.state))

    @property
    def roll(self) -> Roll | None:
        return None if self.outcome else self.game.roll(self.state)

    @property
    def score(self) -> Score:
        return self.game.score(self.state)

    @property
    def contests(self) -> tuple[Contest, ...]:
        return self.game.contests(self.state)

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.game.steps(self.state)

    @cached_property
    def outcome(self) -> Outcome | None:
        """The game's outcome, or None until it is over."""
        if self.last and self.last.action == RESIGN:
            return Outcome(self._get_opponents(self.turn), f"{self.game.name(self.turn)} resigned.")
        if self.last and isinstance(self.last.action, Withdrawal) and self.before and self.state is self.before.state:
            return Outcome(self._get_opponents(self.last.side), f"{self.game.name(self.last.side)} resigned.")
        if self.last and self.last.action == DRAW:
            return Outcome((), "The players agreed a draw.")
        return self.game.outcome(self.state)

    @cached_property
    def bags(self) -> Bags:
        return get_bags(self.game.layout(self.state))

    @property
    def was_roll(self) -> bool:
        """Whether the last action was a roll: one was due, and it was none of the other things that may be played."""
        if not (self.last and self.before and self.before.roll):
            return False
        action = self.last.action
        return not isinstance(action, Rearrangement | Withdrawal | VirtualPlay) and action not in (
            RESIGN,
            DRAW,
            *self.before.actions,
        )

    @property
    def history(self) -> tuple[Played, ...]:
        return self.since(0)

    @property
    def result(self) -> dict[str, object]:
        """`over`, `winners` and `score` as plain data, by the players' names."""
        players = self.game.players
        winners = sorted(self.outcome.winners) if self.outcome else []
        return {
            "over": self.outcome is not None,
            "winners": [players[side] for side in winners],
            "score": {
                name: {tally.label: tally.value for tally in row} for name, row in zip(players, self.score, strict=True)
            },
        }

    def actions_to_offer(self, picked: Sequence[str] = ()) -> Iterable[Action]:
        """Return enough of `actions` to lay out the buttons that follow `picked`."""
        return () if self.outcome else self.game.actions_to_offer(self.state, picked)

    def play(self, text: str) -> Position:
        """Return the position after the written action `text`. Raises Unreadable or Illegal."""
        try:
            return self._play_exactly(text)
        except Illegal:
            for variant in self.generate_roll_variants():
                with suppress(Illegal, Unreadable):
                    return variant._play_exactly(text)
            raise

    def generate_roll_variants(self) -> Iterator[Position]:
        """Yield the same record with each other legal set of faces for its latest unread roll, if that is recent."""
        for rolled in islice(self.back(), MAX_UNREAD_ROLL_AGE):
            if rolled.before and rolled.last and isinstance(unread := rolled.last.action, UnreadRoll):
                break
        else:
            return
        for roll in generate_unread_rolls(self.game, rolled.before.state, unread.notation):
            if roll.assumed != unread.assumed:
                with suppress(Illegal, Unreadable):
                    variant = rolled.before.apply_legal(roll).mark_inferred(rolled.last.inferred)
                    # A record does not say who acted, and another face may change whose turn it was.
                    for played in self.since(rolled.length):
                        variant = variant._play_exactly(played.action.notation).mark_inferred(played.inferred)
                    yield variant

    def replay(self, actions: Iterable[Played]) -> Position:
        """Return the position after `actions`, each by its own side. Raises Unreadable or Illegal."""
        position = self
        for played in actions:
            if not isinstance(played.action, Rearrangement | Withdrawal):
                self.game.check_turn(position.state, played.side)
            position = position._play_exactly(played.action.notation).mark_inferred(played.inferred)
        return position

    def mark_inferred(self, inferred: bool = True) -> Position:
        """Return this position with its last action marked as inferred, if `inferred`."""
        return replace(self, last=replace(self.last, inferred=True)) if inferred and self.last else self

    def _play_exactly(self, text: str) -> Position:
        if self.outcome:
            raise Illegal(f"The game is over. {self.outcome.reason}")
        check_colour_references(text, self.game.names, self.game.players)
        text = normalize_notation(text)
        for ending in (RESIGN, DRAW):
            if text == ending.notation:
                return self.apply_legal(ending)
        if is_unread_roll(text):
            return self.apply_legal(next(generate_unread_rolls(self.game, self.state, text)))
        common = read_withdrawal(self.game, text) or read_rearrangement(self.game, self.state, text)
        return self.apply_legal(
            common or read_virtual_play(self.game, self.state, text) or self.game.read(self.state, text)
        )

    def after_roll(self, faces: Sequence[Face]) -> Position:
        """Return the position after a roll of `faces`. Raises Unreadable or Illegal."""
        return self.play(self.game.write_roll(self.state, faces))

    def after(self, action: Action) -> Position:
        """Return the position after `action`, checked as a record's line is. Raises Unreadable or Illegal."""
        if isinstance(action, UnreadRoll):
            self._play_exactly(action.assumed.notation)  # Its own notation does not say which faces are assumed.
        if isinstance(action, Rearrangement | Withdrawal | UnreadRoll) and not self.outcome:
            return self.apply_legal(action)
        return self._play_exactly(action.notation)

    def apply_legal(self, action: Action) -> Position:
        """Return the position after `action` without reading it again, which is faster than `after` in a search.

        The game must not be over, and must have given `action` for this `state`. `RESIGN`, `DRAW`, a withdrawal and a
        rearrangement are accepted too; the last two may raise Illegal.
        """
        if isinstance(action, VirtualPlay):
            played_state = self.game.apply(self.state, action.action)
            side, state = self.turn, self.game.mark_discards_virtual(self.state, played_state)
        elif isinstance(action, Rearrangement):
            side, state = apply_rearrangement(self.game, self.state, action)
        elif isinstance(action, Withdrawal):
            side, state = action.side, self._withdraw_side(action.side)
        elif isinstance(action, UnreadRoll):
            side, state = self.turn, self.game.apply(self.state, action.assumed)
        elif action.notation in (RESIGN.notation, DRAW.notation):
            side, state = self.turn, self.state
        else:
            side, state = self.turn, self.game.apply(self.state, action)
        return Position(self.game, state, Played(side, action), self, self.length + 1)

    def goes_on_without(self, side: Side) -> bool:
        """Return whether at least two teams would remain if `side` withdrew."""
        return len({frozenset(self.game.team(other)) for other in self._get_opponents(side)}) > 1

    def back(self) -> Iterator[Position]:
        """Yield this position and each ancestor, newest first."""
        position: Position | None = self
        while position:
            yield position
            position = position.before

    def shared_length(self, other: Position) -> int:
        """Return the number of actions that this position's history has in common with that of `other`."""
        one = self
        while one is not other:
            one, other = sorted((one, other), key=lambda position: -position.length)
            if one.before is None:
                break
            one = one.before
        return one.length

    def since(self, length: int) -> tuple[Played, ...]:
        """Return the actions played after the first `length`."""
        newest_first = zip(range(self.length - length), self.back(), strict=False)
        return tuple(position.last for _, position in newest_first if position.last)[::-1]

    def _get_opponents(self, side: Side) -> tuple[Side, ...]:
        return tuple(other for other in self.game.still_in(self.state) if other not in self.game.team(side))

    def _withdraw_side(self, side: Side) -> Hashable:
        """Return the state after `side` withdraws.

        If only one team remains, the same object is returned, which marks a resignation.
        """
        if side not in self.game.still_in(self.state):
            raise Illegal(f"{self.game.name(side)} is out already.")
        return self.game.withdrawn(self.state, side) if self.goes_on_without(side) else self.state


def _link_positions(
    game: AnyGame, newest_first: Sequence[tuple[Hashable, Played | None, Mapping[str, str] | None, tuple[str, ...]]]
) -> Position | None:
    position = None
    for length, (state, last, header, comments) in enumerate(reversed(newest_first)):
        position = Position(game, state, last, position, length, header, comments)
    return position
