"""Puts cards and dominoes under some of a scene's pyramids, as the games that use them do."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from vision.cards.answers import ORDINARY_RANKS
from vision.pictures import Picture
from vision.synthetic.camera import Pinhole
from vision.synthetic.cards.decks import Art, DrawnDeck
from vision.synthetic.cards.dominoes import DominoSet
from vision.synthetic.cards.laying import Table
from vision.synthetic.solids import shift
from vision.synthetic.things import Thing

_MOST_CARDS = 6


def perched(rng: Generator, surface: Picture, camera: Pinhole, things: Sequence[Thing]) -> list[Thing]:
    """Draws on the surface, and gives the things with those on tiles raised."""
    table, detail = Table(surface, camera, rng.uniform(0.1, 0.7)), 2.5
    if rng.random() < 0.35:
        deck = DrawnDeck(rng, Art())
        for thing in things[-_MOST_CARDS:]:
            rank = int(rng.integers(len(ORDINARY_RANKS) - 3 if rng.random() < 0.5 else 0, len(ORDINARY_RANKS)))
            table.lay(deck.face(rank, int(rng.integers(4)), detail), rng.normal(thing.foot[:2], 8), rng.uniform(0, 7))
        return list(things)
    tiles, raised = DominoSet(rng), []
    for thing in things:
        if thing.stack and rng.random() < 0.6:
            tile, angle = tiles.tile(int(rng.integers(7)), int(rng.integers(7)), detail), rng.uniform(0, 7)
            along = np.array([np.sin(angle), -np.cos(angle)]) * tile.size[1] * rng.choice([-0.25, 0, 0.25])
            table.lay(tile, thing.foot[:2] + along, angle)
            thing = thing.moved(shift(z=tile.thickness))
        raised.append(thing)
    return raised
