"""The hooks that map real pyramids to tokens and owners. By default a pyramid's colour gives its owner."""

from collections.abc import Hashable, Iterable, Mapping
from typing import ClassVar

from rules.game.core import Core
from rules.layout import NOBODY, Bag, Shift, Side, Token
from rules.pieces import Cell, Colour, Stack
from rules.text import sides
from rules.text.notation import normalize_text


class Ownership[State: Hashable](Core[State]):
    pointing: ClassVar[bool] = False
    """Whether the direction of a lying pyramid matters, so that the camera must read it."""

    hides_pieces: ClassVar[bool] = False
    """Whether stacks are in any order, so that pyramids can be hidden. See `rules.layout.Heap`."""

    @classmethod
    def usual_players(cls, count: int) -> tuple[str, ...]:
        """Return default names for `count` players."""
        return (
            sides.get_default_players(count) if cls.owned_by_colour else tuple(f"player {n + 1}" for n in range(count))
        )

    @classmethod
    def read_players(cls, text: str) -> tuple[str, ...]:
        """Parse comma-separated names. Raises BadInput if colour gives the owner and they are not colours."""
        return (
            sides.read_players(text)
            if cls.owned_by_colour
            else tuple(filter(None, map(normalize_text, text.split(","))))
        )

    def bag(self, stacks: Iterable[Stack], owners: Mapping[Colour, Side]) -> Bag:
        """Return the tokens for the real `stacks` in a cell. `owners` gives the side of each colour."""
        pieces = (piece for stack in stacks for piece in stack.pieces)
        return tuple(sorted(Token(piece.size, owners.get(piece.colour, NOBODY)) for piece in pieces))

    def owner(self, state: State, cell: Cell | None, token: Token) -> Side:
        """Return the side that may move `token` from `cell`, or from off the board if `cell` is None."""
        return token.side

    def mover(self, state: State, shift: Shift) -> Side:
        """Return the side that may make `shift`."""
        return self.owner(state, shift.source, shift.tokens[0])

    def movers(self, state: State, changes: Iterable[Shift]) -> set[Side]:
        """Return the sides whose pieces arrive in a cell in `changes`."""
        return {self.mover(state, shift) for shift in changes if shift.target}
