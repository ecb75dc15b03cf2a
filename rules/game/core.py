"""The abstract methods that every game implements, and the values that they return."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from rules.about import About
from rules.boards import Board
from rules.errors import BadInput, Illegal
from rules.layout import NOBODY, Bag, Bags, Layout, Side
from rules.pieces import Cell, Colour, Size
from rules.text.names import find_name_clashes, validate_names


@dataclass(frozen=True)
class Action:
    """One line of a record: a move, a roll, a card played."""

    notation: str

    words: str
    """The description for players, without the actor's name: "Drone f6 takes Pawn d6"."""

    cells: tuple[Cell, ...] = ()
    """The cells to tap, in order. Actions with no cells, or with the same ones, are told apart by their words."""

    also: tuple[Cell, ...] = ()
    """Other cells that it changes, such as those jumped over."""

    implied: bool = False
    """Whether it leaves the table unchanged, like a pass.

    It is played automatically when forced, and otherwise inferred from the next action.
    """

    picks: tuple[str, ...] = ()
    """The labels of the buttons that select it, in order, for an action that a camera cannot read.

    See `rules.assistance.picker`.
    """


@dataclass(frozen=True)
class Outcome:
    """The end of a game. `reason` is a sentence for players."""

    winners: tuple[Side, ...]
    """The winning sides. Empty for a draw."""

    reason: str


@dataclass(frozen=True)
class Tally:
    """One figure of a player's score: `value` out of `goal`, drawn as pyramids if it has a `size`."""

    label: str
    value: int
    goal: int | None = None
    size: Size | None = None

    colours: tuple[Colour, ...] = ()
    """The colour of each pyramid that is counted, in a game where that matters."""


Score = tuple[tuple[Tally, ...], ...]
"""Each player's tallies, in turn order."""


class Core[State: Hashable](ABC):
    """One game's rules, set for one table's players and options. States are frozen values."""

    about: ClassVar[About]
    board: Board

    owned_by_colour: ClassVar[bool] = True
    """Whether colour gives a piece's owner. If not, tokens belong to `NOBODY` and players have plain names."""

    trios: int = 5
    """How many trios each player has."""

    spare_trios: int = 0
    """How many trios may be nobody's."""

    names: tuple[str, ...] = ()
    """The people in the seats, if they gave names. `with_players` sets them, and `name` prefers them."""

    def __init__(self, players: Sequence[str], options: Mapping[str, str] | None = None) -> None:
        """Validate and store `players`, in turn order, and `options`. Raises BadInput."""
        title, counts = self.about.title, self.about.player_counts
        if len(players) not in counts:
            allowed_counts = " or ".join(map(str, counts))
            raise BadInput(
                f"{title} is for {allowed_counts} players, not {len(players)}. Name them like this: red, blue."
            )
        if len(set(players)) < len(players):
            raise BadInput("Two players have the same name. Give each their own.")
        values_by_key = {option.key: option.values for option in self.about.options}
        free_keys = {option.key for option in self.about.options if option.free}
        for key, value in (options or {}).items():
            if key not in values_by_key:
                fix = f"Its options are {', '.join(values_by_key)}." if values_by_key else "Leave it out."
                raise BadInput(f'{title} has no option "{key}". {fix}')
            if value not in values_by_key[key] and key not in free_keys:
                raise BadInput(f'The option {key} cannot be "{value}". Choose from {", ".join(values_by_key[key])}.')
        self.players = tuple(players)
        self.options = {key: values[0] for key, values in values_by_key.items()} | dict(options or {})

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the constructor's arguments, so that an unpickled game uses the shared board and not a copy."""
        return type(self), (self.players, self.options), {"names": self.names}

    def with_players(self, players: Sequence[str], names: Sequence[str] | None = None) -> Self:
        """Return this game for `players`. Each seat keeps its name unless `names` is given. Raises BadInput."""
        game = type(self)(players, self.options)
        game.names = validate_names(self.names[: len(players)] if names is None else names, players)
        return game

    def with_options(self, changes: Mapping[str, str]) -> Self:
        """Return this game with the options `changes` applied. Raises BadInput."""
        game = type(self)(self.players, {**self.options, **changes})
        game.names = self.names
        return game

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def turn(self, state: State) -> Side:
        """Return the side that is due to act."""

    @abstractmethod
    def actions(self, state: State) -> Iterable[Action]:
        """Return the legal actions of an unfinished game, except rolls, `resign` and `draw`."""

    @abstractmethod
    def read(self, state: State, text: str) -> Action:
        """Return the legal action or roll that lower-case `text` names. Raises Unreadable or Illegal."""

    @abstractmethod
    def apply(self, state: State, action: Action) -> State:
        """Return the state after `action`, which `actions` or `read` gave for `state`."""

    @abstractmethod
    def layout(self, state: State) -> Layout: ...

    @abstractmethod
    def score(self, state: State) -> Score: ...

    @abstractmethod
    def outcome(self, state: State) -> Outcome | None:
        """Return the outcome, or None until the game is over."""

    @abstractmethod
    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        """Return `state` with the pieces `bags` and with `turn` due.

        Raises Illegal if no state can hold them. Whatever the pieces do not show is kept from `state`, as is a turn in
        progress if the same side is due.
        """

    def name(self, side: Side) -> str:
        """Return the display name of `side`."""
        if side == NOBODY:
            return "Nobody"
        if self.names and not self.names[side] and side in find_name_clashes(self.names, self.players).values():
            return f"{self.players[side].title()} (unnamed)"
        return (self.names and self.names[side]) or self.players[side].title()

    def describe(self, tokens: Bag) -> str:
        """Return a noun phrase for `tokens`, such as "Red's Pawn"."""
        size, side = largest = max(tokens)
        noun = self.about.piece_names[size] if len(tokens) == 1 else "stack"
        if not self.owned_by_colour:
            return f"the {largest.colour} {noun}" if largest.colour else f"the {noun}"
        return f"a spare {noun}" if side == NOBODY else f"{self.name(side)}'s {noun}"

    def check_turn(self, state: State, side: Side) -> None:
        """Raise Illegal unless `side` is due."""
        if side != self.turn(state):
            raise Illegal(f"It is {self.name(self.turn(state))}'s turn, not {self.name(side)}'s.")
