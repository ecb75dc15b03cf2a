"""The description of a game that the lobby, the rules sheet and records use."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rules.lesson import Lesson
from rules.pieces import Size


@dataclass(frozen=True)
class Option:
    """A setting of a game. `key` is its name in a record, and `label` its name on the page."""

    key: str
    label: str
    values: tuple[str, ...]
    """The allowed values. The first is the default."""

    advanced: bool = False
    """Whether the page collapses the option, and a record omits it while it has its default value."""

    free: bool = False
    """Whether the option also accepts values outside `values`, which the game itself validates."""

    words: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The display text of each value that is not self-explanatory."""


@dataclass(frozen=True)
class Rule:
    """One item of a rules sheet."""

    text: str
    house: bool = False
    """Whether this is a house rule and not the designer's. It must be shown as such."""


@dataclass(frozen=True)
class OwnMap:
    """The prompts for entering a custom board's map by tapping. See `Game.tapped_map`."""

    option: str
    """The key of the option that stores the map."""

    places: str
    """The prompt for the cells that belong to no group."""

    groups: str
    """The prompt for the cells of one group."""

    group: str
    """The display name of a group."""


@dataclass(frozen=True)
class Figure:
    """A piece that is no pyramid, such as a chessman, as diagrams show it."""

    name: str

    letter: str
    """For text diagrams, in upper case."""

    outline: str
    """An SVG path that fits in a square of 50 about the origin, with y downwards."""


@dataclass(frozen=True)
class About:
    """A game's metadata: its names, player counts, options, set-up steps and rules sheet."""

    id: str
    title: str
    credit: str
    summary: str
    equipment: str
    player_counts: tuple[int, ...]
    sheet: tuple[Rule, ...]
    options: tuple[Option, ...] = ()

    setup: tuple[str, ...] = ()
    """How to lay the table, step by step."""

    own_map: OwnMap | None = None

    piece_names: Mapping[Size, str] = field(default_factory=lambda: {size: size.word for size in Size})

    figures: Mapping[str, Figure] = field(default_factory=dict)
    """What diagrams show in place of stacks, by each stack's sizes from the bottom up, such as "LS"."""

    needs: str = ""
    """The equipment besides pyramids, in a few words."""

    minutes: str = ""
    """How long a game may be expected to take, such as "10-20"."""

    lesson: Lesson | None = None

    printed_deck: str = ""
    """The id by which `pyramids print` makes its cards, if no ordinary deck has them all."""

    published: bool = False
    """It is in print. The lobby lists such games first."""

    trios_by_colour: Mapping[str, int] = field(default_factory=dict)
    """The trios that it needs of particular colours, where those are nobody's. "black+white" takes either."""
