"""Computes corrections to a recorded game: take-backs, replaced actions, and actions that the camera missed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations, islice, product, takewhile
from math import dist

from rules.actions.rearranging import Rearrangement
from rules.actions.withdrawal import Withdrawal
from rules.errors import BadInput, Illegal, Unreadable
from rules.layout import Bags, Shift, find_differing_cells
from rules.pieces import Cell
from rules.position import Played, Position
from rules.referee import generate_successors, play_forced_passes

_MAX_SUGGESTIONS = 6


def find_last_choice(position: Position) -> Position | None:
    """Return the position just after the last action that was not forced, or None."""
    return next((ancestor for ancestor in position.back() if ancestor.last and not was_forced(ancestor)), None)


def was_forced(position: Position) -> bool:
    """Return whether the last action of `position` was an implied one with no alternative."""
    before, last = position.before, position.last
    if not (before and last and last.action.implied) or before.roll:
        return False
    return len(list(islice(before.game.actions(before.state), 2))) == 1


def find_recent_allowed_foul(position: Position) -> int | None:
    """Return the number of the action that allowed a foul in the last two turns, or None."""
    sides: list[int] = []
    for ancestor in position.back():
        if ancestor.last and isinstance(ancestor.last.action, Rearrangement):
            return ancestor.length if ancestor.last.action.turn is None else None
        if ancestor.last and ancestor.last.side not in sides[-1:]:
            sides.append(ancestor.last.side)
        if len(sides) > 2:
            break
    return None


def get_position_before(position: Position, number: int) -> Position:
    """Return the position before action `number`, counted from 1. Raises BadInput if there is no such action."""
    if not 1 <= number <= position.length:
        raise BadInput(f"This game has no move {number}. Choose one from the list of moves.")
    return next(ancestor for ancestor in position.back() if ancestor.length == number - 1)


def replace_action(position: Position, number: int, notation: str) -> tuple[Position, int]:
    """Replace action `number` with `notation`, and return what `replay_actions` gives for the later ones.

    Raises Unreadable or Illegal.
    """
    return replay_actions(
        play_forced_passes(get_position_before(position, number).play(notation)), position.since(number)
    )


def replay_actions(line: Position, later_actions: Sequence[Played]) -> tuple[Position, int]:
    """Play `later_actions` from `line` while they are legal.

    Return the last position, and the number of actions dropped.
    """
    for index, played in enumerate(later_actions):
        try:
            if not isinstance(played.action, Rearrangement | Withdrawal):
                line.game.check_turn(line.state, played.side)
            line = play_forced_passes(line.play(played.action.notation))
        except Illegal, Unreadable:
            # A pass may have been made already, or be needed no more.
            if not played.action.implied:
                return line, len(later_actions) - index
    return line, 0


def find_first_invalidated_length(old: Position, new: Position) -> int | None:
    """Return the length of the first position of `old` whose table `new` contradicts, or None."""
    shared = old.shared_length(new)
    new_positions = list(takewhile(lambda ancestor: ancestor.length >= shared, new.back()))
    tables = {ancestor.length: ancestor.bags for ancestor in new_positions}
    dropped = takewhile(lambda ancestor: ancestor.length > shared, old.back())
    invalidated_lengths = [ancestor.length for ancestor in dropped if tables.get(ancestor.length) != ancestor.bags]
    for ancestor in new_positions[:-1]:
        if ancestor.last and isinstance(ancestor.last.action, Rearrangement) and ancestor.last.action.turn is not None:
            invalidated_lengths += _list_invalidated_lengths(
                ancestor, {shift.source or shift.target for shift in ancestor.last.action.changes}
            )
    return min(invalidated_lengths, default=None)


def _list_invalidated_lengths(edited: Position, cells: set[Cell | None]) -> list[int]:
    """Return the lengths of the positions before `edited` in which one of `cells` already had the content that the edit
    replaced.

    The edit may correct an old misread, so those positions are unreliable.
    """
    _, *earlier = edited.back()
    cells, lengths = cells & find_differing_cells(earlier[0].bags, edited.bags), []
    for ancestor in earlier:
        if not (cells := cells - find_differing_cells(earlier[0].bags, ancestor.bags)):
            break
        lengths.append(ancestor.length)
    return lengths


def suggest_actions(position: Position, observed: Bags, besides: Position | None = None) -> list[Position]:
    """Return the positions after the next actions whose tables are closest to `observed`, omitting `besides`.

    For a roll of one die, every face is returned.
    """
    changed = find_differing_cells(position.bags, observed)

    def distance(after: Position) -> tuple[int, float]:
        """Return the sort key of `after`: its number of mismatched cells, then how far apart they are."""
        centres = [position.game.board.centre(cell) for cell in find_differing_cells(after.bags, observed)]
        return len(centres), sum(dist(*pair) for pair in combinations(centres, 2))

    nearest = sorted(generate_successors(position, changed), key=distance)
    simple_positions = (position.after(action) for action in position.actions_to_offer() if not action.picks)
    candidates = nearest or _list_single_die_rolls(position) or list(islice(simple_positions, _MAX_SUGGESTIONS + 1))
    return [after for after in candidates if not besides or after.last != besides.last][:_MAX_SUGGESTIONS]


def find_ancestor_with_table(position: Position, observed: Bags) -> Position | None:
    """Return the newest earlier position whose bags equal `observed`, or None if there is none or `position` itself
    does.
    """
    ancestor = next((ancestor for ancestor in position.back() if ancestor.bags == observed), None)
    return None if ancestor is position else ancestor


def infer_shifts(position: Position, source: Cell, target: Cell) -> list[Shift]:
    """Return the shifts that tapping `source` and then `target` means, legal or not: the move, then any capture."""
    game, bag = position.game, position.bags[source]
    # Of several pieces in a cell, a player most likely means their own, and the top one.
    top = min(bag, key=lambda token: (token.side != position.turn, token.size))
    tokens = tuple(token for token in bag if token.side == top.side) if game.whole_stacks else (top,)
    mover = game.owner(position.state, source, top)
    occupants = position.bags.get(target, ()) if game.captures else ()
    victims = tuple(token for token in occupants if game.owner(position.state, target, token) != mover)
    return [Shift(tokens, source, target), *[Shift(victims, target, None)] * bool(victims)]


def infer_shifts_from_notation(position: Position, notation: str) -> list[Shift]:
    """Return the shifts of the refused action `notation`, or [] unless it ends with a source and a target."""
    for source, target in product(position.bags, position.game.board.cells):
        changes = infer_shifts(position, source, target)
        attempt = position.game.attempt(position.state, changes[0])
        if source != target and attempt and _parse_endpoints(attempt) == _parse_endpoints(notation):
            return changes
    return []


def _parse_endpoints(notation: str) -> list[str]:
    return re.split("[-x ]", notation.lower())[-2:]


def _list_single_die_rolls(position: Position) -> list[Position]:
    rolls = []
    for faces in position.game.possible_rolls(position.state) if position.roll and position.roll.count == 1 else ():
        with suppress(Illegal, Unreadable):
            rolls.append(position.after_roll(faces))
    return rolls
