"""What was really carried, where comparing two tables cell by cell would mislead."""

from collections.abc import Iterable, Sequence

from rules.layout import Bag, Bags, Heap, Pile, Shift, compute_shifts, find_differing_cells
from rules.observation import Observation
from rules.pieces import Cell, Colour, Table
from rules.position import Played, Position

MIN_COLOUR_PROBABILITY = 0.85


def compute_visible_shifts(position: Position, seen: Bags) -> list[Shift]:
    """A piece that has only been uncovered has not moved, and nor has one that is now covered."""
    if not position.game.hides_pieces:
        return compute_shifts(position.game.board, position.bags, seen)
    layout, cells = position.game.layout(position.state), find_differing_cells(position.bags, seen)
    before = {cell: _get_heap_tokens(layout.get(cell, ())) for cell in cells}
    after = {cell: _infer_heap(before[cell], seen.get(cell, ())) for cell in cells}
    return compute_shifts(position.game.board, before, after)


def add_hidden_captures(changes: Iterable[Shift], table: Table, observed: Observation) -> list[Shift]:
    """Where colour means nothing, a piece that seems lifted may have taken the place of its like in another colour."""
    found = []
    for shift in changes:
        lifted = None if shift.target or not _is_colour_blind(observed) else shift.source
        alike = (cell for cell, stacks in table.items() if observed.bag(stacks) == shift.tokens)
        if lifted and (landing := next((c for c in alike if _has_colour_of(lifted, c, table, observed)), None)):
            found += [Shift(shift.tokens, lifted, landing), Shift(shift.tokens, landing, None)]
        else:
            found.append(shift)
    return found


def colours_agree(actions: Sequence[Played], end: Position, table: Table, observed: Observation) -> bool:
    """False if `actions` capture a piece of the mover's size, and the colours show that piece still standing."""
    if not _is_colour_blind(observed) or not actions:
        return True
    came_from = {cell: cell for cell in table}
    for played in actions:
        if len(played.action.cells) == 2 and played.action.cells[0] in came_from:
            came_from[played.action.cells[1]] = came_from.pop(played.action.cells[0])
    return not any(
        _get_top_colour(table, source) != _get_top_colour(table, cell)
        and _get_colour_probability(observed, cell, _get_top_colour(table, cell)) >= MIN_COLOUR_PROBABILITY
        for cell, source in came_from.items()
        if cell != source and cell in table and observed.bag(table[cell]) == end.bags.get(cell)
    )


def leaves_no_trace_of_landing(after: Position, table: Table, observed: Observation) -> bool:
    """A piece takes its like in size and colour, which looks just as if it had been lifted, or been overlooked."""
    before = after.before
    if not (_is_colour_blind(observed) and before and after.last):
        return False
    cells = after.last.action.cells
    return (
        len(find_differing_cells(before.bags, after.bags)) == 1
        and len({_get_top_colour(table, cell) for cell in cells}) == 1
    )


def _is_colour_blind(observed: Observation) -> bool:
    return not (observed.game.owned_by_colour or observed.game.hides_pieces)


def _get_heap_tokens(piles: tuple[Pile, ...]) -> Bag:
    return piles[0].tokens if piles and isinstance(piles[0], Heap) else ()


def _infer_heap(heap: Bag, top: Bag) -> Bag:
    if len(top) == 1 and top[0] in heap:
        return heap[: len(heap) - heap[::-1].index(top[0])]
    return heap + top if top else ()


def _has_colour_of(source: Cell, cell: Cell, table: Table, observed: Observation) -> bool:
    colour = _get_top_colour(table, source) if source in table else None
    return (
        colour is not None
        and colour != _get_top_colour(table, cell)
        and _get_colour_probability(observed, cell, colour) >= MIN_COLOUR_PROBABILITY
    )


def _get_top_colour(table: Table, cell: Cell) -> Colour:
    return table[cell][0].pieces[-1].colour


def _get_colour_probability(observed: Observation, cell: Cell, colour: Colour) -> float:
    guesses = () if cell in observed.hidden else observed.reading.cells.get(cell, ())
    return sum(guess.chance for guess in guesses if guess.stacks and guess.stacks[0].pieces[-1].colour == colour)
