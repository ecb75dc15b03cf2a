"""Video of a game in which the hand also lays, turns and takes up cards and dominoes."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial

import numpy as np

from rules.pieces import Piece, Stack, Table
from vision.pictures import Array
from vision.synthetic.cards.flat import Flat
from vision.synthetic.cards.laying import Table as Surface
from vision.synthetic.film import Film, Shot
from vision.synthetic.solids import shift
from vision.synthetic.studio import Studio
from vision.synthetic.things import Thing

Deed = tuple[Array, Callable[[], object]]
"""A place on the table that the hand goes to, and what it does there."""


class CardFilm(Film):
    def __init__(
        self,
        studio: Studio,
        table: Table,
        spares: Iterable[Piece] | None,
        fps: int,
        *,
        sleeves: bool,
        keep_clear: Sequence[Thing],
    ) -> None:
        super().__init__(studio, table, spares, fps, sleeves=sleeves, keep_clear=keep_clear)
        self.flats: dict[Hashable, tuple[Flat, Array, float]] = {}
        """From the bottom up, each with its middle and its angle."""
        self._bare = studio.surface.copy()
        self._perched: dict[Hashable, Thing] = {}

    def do(self, deeds: Sequence[Deed], side: int = 0, linger: float = 0.2) -> Shot:
        """All in one visit of the hand."""
        return self._visit(deeds, side, linger)

    def laying(self, key: Hashable, flat: Flat, middle: Array, angle: float) -> Deed:
        """It goes on top, unless it takes the place of another with this key."""
        return middle, partial(self._change, key, (flat, middle, angle))

    def lifting(self, key: Hashable) -> Deed:
        return self.flats[key][1], partial(self._change, key, None)

    def perching(self, key: Hashable, piece: Piece | None) -> Deed:
        """Stands a pyramid on one end of a tile, in place of any that is there."""
        flat, middle, angle = self.flats[key]
        rng = self.studio.rng
        spot = middle + np.array([np.sin(angle), -np.cos(angle)]) * flat.size[1] * rng.choice([-0.25, 0, 0.25])

        def perch() -> None:
            self._perched.pop(key, None)
            if piece:
                thing = self.studio.pyramids.build(Stack((piece,))).set_down(spot[0], spot[1], rng.uniform(0, 7))
                self._perched[key] = thing.moved(shift(0, 0, flat.thickness))
            self._laid = list(self._perched.values())

        return spot, perch

    def _change(self, key: Hashable, placed: tuple[Flat, Array, float] | None) -> None:
        changed = [each for each in (self.flats.get(key), placed) if each]
        if placed:
            self.flats[key] = placed
        else:
            del self.flats[key]
        surface = Surface(self._bare.copy(), self.studio.camera)
        for each in self.flats.values():
            surface.lay(*each)
        self.studio.surface = surface.picture
        reach = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        corners = np.vstack([middle + reach * np.hypot(*flat.size) / 2 for flat, middle, _ in changed])
        self.picture = self.studio.retake(self.picture, self._shown, np.pad(corners, ((0, 0), (0, 1))))
