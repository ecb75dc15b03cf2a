"""Volcano's state, and the effect of a cap's step on it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from rules.boards import FIVE_BY_FIVE
from rules.boards.compass import STEPS
from rules.layout import Side
from rules.parts.squares import beyond
from rules.pieces import Cell, Piece, Size

SQUARES = tuple(FIVE_BY_FIVE.cells)
"""From a1 to e1, then rank 2, and so on."""

INDEX = {cell: index for index, cell in enumerate(SQUARES)}

Pieces = tuple[Piece, ...]
Caps = frozenset[Cell]


@dataclass(frozen=True)
class State:
    captured: tuple[Pieces, ...]
    """Each side's captured pieces, sorted."""

    stacks: tuple[Pieces, ...] = ()
    """For each of `SQUARES`, from the bottom up and without its cap. Empty until the nests are laid out."""

    caps: Caps = frozenset()
    turn: Side = 0

    has_placed: bool = False
    """Whether this turn's power play has been made."""

    out: frozenset[Side] = frozenset()

    def __hash__(self) -> int:
        """Hash the stacks' heights and not their pieces, which would take most of a search's time."""
        return hash((self.caps, self.turn, *map(len, self.stacks)))

    def get_stack(self, cell: Cell) -> Pieces:
        return self.stacks[INDEX[cell]]


@cache
def compute_lines(source: Cell) -> dict[Cell, tuple[Cell, ...]]:
    """Return each neighbour of `source`, with the squares beyond it in the same direction."""
    lines = (
        [cell for distance in range(1, 5) if (cell := beyond(source, files * distance, ranks * distance)) in INDEX]
        for files, ranks in STEPS.values()
    )
    return {line[0]: tuple(line[1:]) for line in lines if line}


def generate_steps(caps: Caps) -> Iterator[tuple[Cell, Cell]]:
    return ((source, target) for source in sorted(caps) for target in compute_lines(source) if target not in caps)


def would_erupt(state: State, caps: Caps, source: Cell, target: Cell) -> bool:
    """Return whether the step from `source` to `target` would erupt, with the caps on `caps`."""
    further = compute_lines(source)[target]
    return bool(state.get_stack(source) and further) and further[0] not in caps


def generate_flow(state: State, source: Cell, target: Cell) -> Iterator[tuple[Piece, Cell, bool]]:
    """Yield each piece that the step from `source` to `target` throws, its landing square, and whether it is captured
    there.
    """
    for piece, cell in zip(reversed(state.get_stack(source)), compute_lines(source)[target], strict=False):
        if cell in state.caps:
            return
        below = state.get_stack(cell)
        yield piece, cell, bool(below) and below[-1].size == piece.size


def apply_step(state: State, source: Cell, target: Cell) -> State:
    """Return `state` after a cap steps from `source` to `target`, with the same side due."""
    stacks, captured_pieces = list(state.stacks), []
    for piece, cell, captured in generate_flow(state, source, target):
        stacks[INDEX[source]] = stacks[INDEX[source]][:-1]
        if captured:
            captured_pieces.append(piece)
        else:
            stacks[INDEX[cell]] += (piece,)
    after = replace(state, stacks=tuple(stacks), caps=state.caps - {source} | {target})
    return (
        replace_captured(after, state.turn, (*state.captured[state.turn], *captured_pieces))
        if captured_pieces
        else after
    )


def apply_power_play(state: State, piece: Piece, cell: Cell) -> State:
    held = list(state.captured[state.turn])
    held.remove(piece)
    stacks = tuple(
        (*stack, piece) if square == cell else stack for square, stack in zip(SQUARES, state.stacks, strict=True)
    )
    return replace_captured(replace(state, stacks=stacks, has_placed=True), state.turn, tuple(held))


def replace_captured(state: State, side: Side, pieces: Pieces) -> State:
    return replace(state, captured=(*state.captured[:side], tuple(sorted(pieces)), *state.captured[side + 1 :]))


def count_trios(pieces: Pieces) -> int:
    sizes = Counter(piece.size for piece in pieces)
    return min(sizes[size] for size in Size)


def count_one_colour_trios(pieces: Pieces) -> int:
    colours = {piece.colour for piece in pieces}
    return sum(count_trios(tuple(piece for piece in pieces if piece.colour == colour)) for colour in colours)
