"""Queries on a position's history and its next actions. None of them looks at a reading."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from rules.actions.unread_rolls import UnreadRoll
from rules.errors import Illegal, Unreadable
from rules.layout import Bags, find_differing_cells
from rules.pieces import Cell
from rules.position import Played, Position

MAX_SUCCESSOR_COUNT = 300


def find_last_move(position: Position) -> Position | None:
    """Return the position just after the move that may still be changed: only passes followed, and it used no card."""
    for earlier in position.back():
        if earlier.last and not earlier.last.action.implied:
            moved = earlier.before and find_differing_cells(earlier.before.bags, earlier.bags)
            action = earlier.last.action
            return earlier if moved and action.cells + action.also and not action.picks else None
    return None


def get_last_move_cells(position: Position) -> frozenset[Cell]:
    """Return the cells that the move of `find_last_move` changed."""
    moved = find_last_move(position)
    return find_differing_cells(moved.before.bags, moved.bags) if moved and moved.before else frozenset()


def play_forced_passes(position: Position) -> Position:
    """Return the position after the passes that nobody has a choice about."""
    while not (position.roll or position.outcome):
        actions = list(islice(position.game.actions(position.state), 2))
        if len(actions) != 1 or not actions[0].implied:
            break
        position = position.apply_legal(actions[0])
    return position


def list_silent_successors(position: Position) -> list[Position]:
    """Return the position after each action that a player may take without a word, such as declining a roll."""
    actions = () if position.outcome else position.game.actions_near(position.state, frozenset())
    return [position.apply_legal(action) for action in actions if action.implied]


def generate_successors(position: Position, cells: frozenset[Cell]) -> Iterator[Position]:
    """Yield the position after each action that touches one of `cells`."""
    actions = () if position.outcome or not cells else position.game.actions_near(position.state, cells)
    return map(position.apply_legal, islice(actions, MAX_SUCCESSOR_COUNT))


def try_replay(position: Position, actions: Sequence[Played]) -> Position | None:
    """Return the position after `actions`, or None if one of them is illegal there."""
    with suppress(Illegal, Unreadable):
        return position.replay(actions)
    return None


def mark_inferred_since(position: Position, length: int) -> Position:
    """Return the same history with every action after the first `length` marked as inferred, except passes."""
    marked, *later = reversed(list(islice(position.back(), max(position.length - length, 0) + 1)))
    for at in later:
        marked = replace(at, before=marked).mark_inferred(not (at.last and at.last.action.implied))
    return marked


def resolve_unread_roll(position: Position) -> Position:
    """Return the history with its latest `?` written out, if another legal face would leave another table."""
    if all(
        (variant.bags, variant.score) == (position.bags, position.score)
        for variant in position.generate_roll_variants()
    ):
        return position
    for at in position.back():
        if at.before and at.last and isinstance(roll := at.last.action, UnreadRoll):
            return at.before.apply_legal(roll.assumed).mark_inferred().replay(position.since(at.length))
    return position


def list_longer_forms(position: Position, bags: Bags) -> list[Position]:
    """Return longer forms of the last move that leave `bags`, as when a raid looks like the victim's own move."""
    moved = find_last_move(position)
    if not (moved and moved.before and moved.last):
        return []
    cells = moved.last.action.cells
    actions = moved.before.game.actions_near(moved.before.state, frozenset(cells))
    longer = (moved.before.apply_legal(action) for action in actions if action.also and action.cells == cells)
    return [after for after in longer if after.bags == bags and after.state != moved.state]


def find_finished_turn(position: Position) -> Position | None:
    """Return the same table with the turn finished, if one recorded action may have been several made at once."""
    if position.roll:
        return position
    for at in position.back():
        if not at.before or at.before.roll:
            break
        later = position.since(at.length)
        # The two halves come before the later actions, or after them if the dice need that.
        splits = [try_replay(split, later) for split in _generate_action_pairs(at.before, at.bags)]
        if later and (reordered := try_replay(at.before, later)):
            splits += _generate_action_pairs(reordered, position.bags)
        for longer in splits:
            if longer and longer.bags == position.bags and (finished := find_finished_turn(longer)):
                return finished
    return None


def _generate_action_pairs(start: Position, bags: Bags) -> Iterator[Position]:
    for half in generate_successors(start, find_differing_cells(start.bags, bags)):
        cells = find_differing_cells(half.bags, bags)
        actions = () if half.outcome else half.game.actions_near(half.state, cells)
        ends = (half.apply_legal(action) for action in actions if cells == {*action.cells, *action.also})
        yield from (end for end in ends if end.bags == bags)
