"""The positions that take a table as it stands, though no legal move led there."""

from collections.abc import Sequence
from contextlib import suppress

from rules.actions.rearranging import Rearrangement, create_rearrangement
from rules.errors import Illegal, Unreadable
from rules.layout import Bags, Shift, compute_shifts
from rules.position import Position


def allowing(position: Position, changes: Sequence[Shift]) -> Position | None:
    """The position once the foul that made these changes stands, if the game can hold it."""
    with suppress(Illegal, Unreadable):
        return position.play(create_rearrangement(position.game, changes, None).notation) if changes else None
    return None


def is_only_edited(position: Position) -> bool:
    """No piece has moved since the last edit."""
    at = next(at for at in position.back() if not at.before or at.bags != at.before.bags or _is_edit(at))
    return _is_edit(at)


def _is_edit(position: Position) -> bool:
    action = position.last and position.last.action
    return isinstance(action, Rearrangement) and action.turn is not None


def as_it_stands(position: Position, seen: Bags) -> list[Position]:
    """The table as an edit, once for each player who could be due. Raises Illegal if the game cannot hold it."""
    game, count = position.game, len(position.game.players)
    changes = compute_shifts(game.board, position.bags, seen)
    found, refusals = [], []
    for side in ((position.turn + later) % count for later in range(count)):
        try:
            edited = changes or side != position.turn
            found.append(position.apply_legal(create_rearrangement(game, changes, side)) if edited else position)
        except Illegal as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    return found
