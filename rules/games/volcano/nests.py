"""The set-up line that starts a Volcano record: the colour of the nest on each square."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from math import log
from random import Random

from rules.errors import Illegal, Unreadable
from rules.game import Action
from rules.games.volcano.eruptions import SQUARES, State
from rules.parts.squares import compute_offset
from rules.pieces import Cell, Colour, Piece, Size
from rules.reading import Reading

COLOURS = tuple(map(Colour, ("red", "orange", "yellow", "green", "cyan", "blue", "purple", "clear")))
CAPPED = COLOURS[:2]
CAP_COLOURS = (Colour.BLACK, Colour.WHITE)

_NEST_SQUARES = tuple(cell for cell in SQUARES if cell != "c3")
_NESTS_PER_COLOUR = 3
_NEIGHBOURS = [pair for pair in combinations(_NEST_SQUARES, 2) if sum(map(abs, compute_offset(*pair))) == 1]
_MIN_PROBABILITY = 1e-3

Nests = dict[Cell, Colour]


def read_nests(words: Sequence[str]) -> Action:
    """Parse the colours `words` as a set-up action. Raises Unreadable or Illegal."""
    if unknown := [word for word in words if word not in COLOURS]:
        raise Unreadable(f'"{unknown[0]}" is not the colour of a nest. They are {", ".join(COLOURS)}.')
    if len(words) != len(_NEST_SQUARES):
        raise Illegal(f"The board has 24 nests, not {len(words)}. List them from a1 to e5, leaving out c3.")
    colour, count = Counter(words).most_common(1)[0]
    if count > _NESTS_PER_COLOUR:
        raise Illegal(f"There are three nests of each colour, and this board has {count} {colour} ones.")
    return Action(" ".join(["board", *words]), "Lays out the nests")


def apply_nests(state: State, action: Action) -> State:
    nests = dict(zip(_NEST_SQUARES, map(Colour, action.notation.split()[1:]), strict=True))
    stacks = tuple(tuple(Piece(size, nests[cell]) for size in Size if cell in nests) for cell in SQUARES)
    return replace(state, stacks=stacks, caps=frozenset(cell for cell in nests if nests[cell] in CAPPED))


def shuffle_nests(rng: Random) -> Action:
    while True:
        nests = dict(zip(_NEST_SQUARES, rng.sample(COLOURS * _NESTS_PER_COLOUR, len(_NEST_SQUARES)), strict=True))
        if all(nests[one] != nests[other] for one, other in _NEIGHBOURS):
            return read_nests(list(nests.values()))


def infer_nests(reading: Reading) -> Action:
    """Return the set-up that best fits `reading`, given that there are three nests of each colour and six caps."""
    fit = {
        (cell, colour): log(_compute_probability(reading, cell, colour) + _MIN_PROBABILITY)
        for cell in _NEST_SQUARES
        for colour in COLOURS
    }
    start = dict(zip(_NEST_SQUARES, map(Colour, shuffle_nests(Random(0)).notation.split()[1:]), strict=True))
    return read_nests(list(_optimize_by_swaps(start, lambda cell, colour: fit[cell, colour]).values()))


def _compute_probability(reading: Reading, cell: Cell, colour: Colour) -> float:
    """Return the probability of a nest of `colour` on `cell`.

    A cap is evidence even where the nest under it was misread.
    """
    total = 0.0
    for hypothesis in reading.cells.get(cell, ()):
        pieces = [piece for stack in hypothesis.stacks for piece in stack.pieces]
        if pieces and (pieces[-1].size == Size.SMALL and pieces[-1].colour in CAP_COLOURS) == (colour in CAPPED):
            total += hypothesis.chance * (1 if pieces[0].colour == colour else 10 * _MIN_PROBABILITY)
    return total


def _optimize_by_swaps(nests: Nests, fit: Callable[[Cell, Colour], float]) -> Nests:
    """Return `nests` after hill climbing on `fit`, by swaps of two nests and rotations of three."""
    cycles = [
        *combinations(_NEST_SQUARES, 2),
        *(r for a, b, c in combinations(_NEST_SQUARES, 3) for r in ((a, b, c), (a, c, b))),
    ]
    improved = True
    while improved:
        improved = False
        for cycle in cycles:
            rotated = dict(zip(cycle, [nests[cell] for cell in (*cycle[1:], cycle[0])], strict=True))
            if sum(fit(cell, rotated[cell]) - fit(cell, nests[cell]) for cell in cycle) > 1e-9:
                nests, improved = nests | rotated, True
    return nests
