"""Playing with checkers, chessmen or other tokens in place of pyramids."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from rules.errors import BadInput
from rules.game import AnyGame
from rules.layout import Bags, Side
from rules.observation import Observation
from rules.pieces import Cell, Colour, Table
from rules.position import Position
from rules.reading import CellHypothesis, Reading
from rules.seating.orientation import orientations
from rules.text.sides import parse_colours

DEFAULT_PLAYERS = ("white", "black")
"""The lighter and the darker side."""


def find_stand_in_objection(game: AnyGame) -> str:
    """Return why the camera cannot follow `game` with stand-ins, or an empty string if it can."""
    layout = game.layout(game.start())
    objections = {
        "its pieces stack, and the camera cannot count a stack of other tokens": not game.allows_stand_ins,
        "the way that a pyramid points counts": game.pointing,
        "its pieces share the table with cards, which the camera would take for pieces": bool(game.card_places),
        "the camera learns the pieces from a start with one to a square": not layout
        or any(piles[1:] for piles in layout.values()),
    }
    cause = next((cause for cause, applies in objections.items() if applies), "")
    return cause and f"{game.about.title} needs real pyramids: {cause}."


def find_stand_in_options(game: AnyGame) -> dict[str, str] | None:
    """Return the change of options, if any is needed, with which `game` allows stand-ins; None if none does."""
    changes = ({option.key: value} for option in game.about.options for value in option.values[1:])
    for change in ({}, *changes):
        with suppress(BadInput):  # It may not go with the other options.
            if not find_stand_in_objection(game.with_options(change)):
                return change
    return None


def check_stand_ins(game: AnyGame) -> None:
    """Raise BadInput unless `game` can be played with stand-ins. It names any option that would allow them."""
    if objection := find_stand_in_objection(game):
        options = [f"{key}={value}" for key, value in (find_stand_in_options(game) or {}).items()]
        fix = f"Stand-ins will do with the option {options[0]}." if options else "Play it by tapping instead."
        raise BadInput(f"{objection} {fix}")


@lru_cache(maxsize=1)
def list_start_tables(position: Position) -> tuple[Table, ...]:
    """Return the table of `position` in the tracker's cell names, once for each orientation of the board."""
    game = position.game
    table = Observation(Reading({}), game).paint(game.layout(position.state), {})
    return tuple(orientation.for_tracker(table) for orientation in orientations(game.board, mirrors=game.mirrors))


def get_colour_aliases(game: AnyGame) -> dict[Colour, Colour]:
    """Return the first colour of its side for each further colour, as in `red+yellow`."""
    sides = map(parse_colours, game.players if game.owned_by_colour else ())
    return {colour: first for first, *others in sides for colour in others}


def resolve_kinds(position: Position, reading: Reading) -> Reading:
    """Return `reading` with the kinds of piece that the game gives to a table whose sides it shows.

    The camera sees only which side holds a cell, and traces kinds from move to move. That cannot follow a promotion,
    or tell two pieces apart that moved together. If several legal actions fit, their kinds are equally likely.
    """
    game = position.game
    observed = Observation(reading, game)
    sides = _get_sides(observed.over(position.bags))
    changed = frozenset(cell for cell, _ in sides.items() ^ _get_sides(position.bags).items())
    actions = game.actions_near(position.state, changed) if changed and not position.outcome else ()
    successors = [position.after(action) for action in actions] if changed else [position]
    layouts = [game.layout(each.state) for each in successors if _get_sides(each.bags) == sides]
    tables = [observed.paint(layout, reading.table) for layout in layouts]
    cells = dict(reading.cells)
    for cell in (sides.keys() & cells.keys()) - reading.hidden if tables else ():
        others = [each for each in cells[cell] if _get_sides({cell: observed.bag(each.stacks)}) != {cell: sides[cell]}]
        probability = (1 - sum(each.chance for each in others)) / len(tables)
        kinds = (CellHypothesis(stacks, probability * n) for stacks, n in Counter(it[cell] for it in tables).items())
        cells[cell] = tuple(sorted([*kinds, *others], key=lambda each: -each.chance))
    return replace(reading, cells=cells)


def _get_sides(bags: Bags) -> dict[Cell, Side]:
    return {cell: bag[0].side for cell, bag in bags.items() if bag}
