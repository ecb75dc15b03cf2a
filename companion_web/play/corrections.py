"""Builds the corrections that the page offers, each as an `Overruled` event for the referee."""

from rules.actions.rearranging import Rearrangement
from rules.assistance.corrections import (
    find_ancestor_with_table,
    find_last_choice,
    get_position_before,
    replace_action,
    suggest_actions,
)
from rules.errors import BadInput, Illegal
from rules.position import Position
from rules.referee import Kind, Overruled, RefereeView, Standing, find_unseen_runs

Corrections = dict[str, Overruled]
"""Overrulings, by the text of their buttons."""


def take_back(position: Position, number: int) -> Overruled:
    """Return the overruling that removes action `number` and all later ones."""
    before = get_position_before(position, number)
    first, *later = position.since(before.length)
    later_count = sum(not played.action.implied for played in later)
    name = f"move {number}" if isinstance(first.action, Rearrangement) else first.action.notation
    return Overruled(before, f"Took back {name}{f' and {later_count} more' if later_count else ''}.")


def find_undone_move(standing: Standing) -> int | None:
    """Return the number of the first action that the players have undone on the table, if any."""
    if not standing.notice or RefereeView(standing).has_timed_out or standing.notice.kind is Kind.LOST:
        return None
    if RefereeView(standing).is_table_behind or (seen := RefereeView(standing).seen) is None:
        return None
    earlier = find_ancestor_with_table(standing.position, seen)
    return earlier.length + 1 if earlier else None


def correct_action(position: Position, number: int, notation: str) -> tuple[Overruled, int]:
    """Return the overruling that replaces action `number` with `notation`, and how many later actions it drops."""
    try:
        after, dropped_count = replace_action(position, number, notation)
    except Illegal as refusal:
        raise BadInput(f"That was not legal at move {number}. {refusal}") from None
    return Overruled(after, f"Move {number} is now {after.since(number - 1)[0].action.notation}."), dropped_count


def list_alternatives(position: Position, number: int) -> dict[str, str]:
    """Return the likeliest replacements for action `number`, as notation by description."""
    before = get_position_before(position, number)
    played = next(at for at in position.back() if at.length == number)
    others = (after.last.action for after in suggest_actions(before, played.bags, played) if after.last)
    return {action.words: action.notation for action in others}


def is_disputed(standing: Standing) -> bool:
    """Return whether the camera sees a table that differs from the position."""
    return bool(
        RefereeView(standing).observation
        and standing.notice
        and standing.notice.cells
        and not standing.position.outcome
    )


def has_drifted(standing: Standing) -> bool:
    notice = standing.notice
    if standing.shown and standing.shown.kind is Kind.LOST:
        return False  # It offers its own ways back.
    return bool(is_disputed(standing) and notice and (notice.kind is Kind.ILLEGAL or notice.put_back))


def find_misread_position(standing: Standing) -> Position:
    """Return the position before the suspected misread: the current one if disputed, or else before the last action."""
    last = None if is_disputed(standing) else find_last_choice(standing.position)
    return last.before if last and last.before else standing.position


def list_misread_options(standing: Standing) -> Corrections:
    """Return the corrections for what may really be on the table."""
    start = find_misread_position(standing)
    disputed = start is standing.position
    called = None if disputed else find_last_choice(standing.position)
    seen = called.bags if called else RefereeView(standing).seen or {}
    unchanged = "The table is just as in the diagram" if disputed else "Nothing happened"
    options = {_describe_actions(start, after): after for after in suggest_actions(start, seen, called)} | {
        unchanged: start
    }
    return {words: Overruled(position, f"{words}.", misread=True) for words, position in options.items()}


def correct_misread(standing: Standing, notation: str) -> Overruled:
    start = find_misread_position(standing)
    try:
        after = start.play(notation)
    except Illegal as refusal:
        raise BadInput(f"That would not have been legal. {refusal}") from None
    return Overruled(after, f"{_describe_actions(start, after)}.", misread=True)


def list_ways_to_follow(standing: Standing) -> Corrections:
    """Return the corrections that bring the game to the table that the camera sees."""
    position, seen = standing.position, RefereeView(standing).seen
    if seen is None:
        return {}
    runs = {_describe_actions(position, after): after for after in find_unseen_runs(position, seen)}
    options = {words: Overruled(after, f"{words}.") for words, after in runs.items()}
    if earlier := find_ancestor_with_table(position, seen):
        options[f"Go back to before move {earlier.length + 1}"] = take_back(position, earlier.length + 1)
    return options


def _describe_actions(start: Position, end: Position) -> str:
    return ", then ".join(played.action.words for played in end.since(start.length))
