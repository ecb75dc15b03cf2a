"""What to take off the board once a player has withdrawn."""

from rules.actions.withdrawal import Withdrawal
from rules.pieces import Cell
from rules.position import Position


def find_vacated_cells(position: Position) -> list[Cell]:
    """Return the cells that lost a pyramid or a tile, if the latest chosen action was a withdrawal."""
    after = next((it for it in position.back() if it.last and not it.last.action.implied), None)
    if position.outcome or not (after and after.before and after.last and isinstance(after.last.action, Withdrawal)):
        return []
    before, game = after.before, position.game
    emptied = {cell for cell, bag in before.bags.items() if len(after.bags.get(cell, ())) < len(bag)}
    return sorted(emptied | (game.captions(before.state).keys() - game.captions(after.state).keys()))


def describe_removal(position: Position) -> str:
    """Return the instruction to clear the cells of `find_vacated_cells`, or "" if there are none."""
    if not (cells := find_vacated_cells(position)):
        return ""
    side = next(it.last.side for it in position.back() if it.last and isinstance(it.last.action, Withdrawal))
    return f"Take {position.game.name(side)}'s pieces off the board: {', '.join(cells)}."
