"""The deck and the dominoes of one rendered video, and their positions on its table."""

from pathlib import Path

import numpy as np

from rules.game import AnyGame
from rules.pieces import Cell
from rules.reading import FACE_DOWN
from scripts.films.printouts import cut_deck
from vision.cards.answers import JOKER, RANKS, SUITS
from vision.cards.frames import to_pixels
from vision.cards.names import ORDINARY_CARDS
from vision.pictures import Array
from vision.synthetic.cards.decks import Art, DrawnDeck
from vision.synthetic.cards.dominoes import DominoSet
from vision.synthetic.cards.flat import Flat
from vision.synthetic.cards.packaged import PackagedDeck
from vision.synthetic.chance import any_of
from vision.synthetic.solids import Material, column
from vision.synthetic.studio import Studio
from vision.synthetic.things import Thing
from vision.tracking.observers.cards.regions import list_discard_regions

_PITCH_MM = 34


class CardAssets:
    def __init__(self, game: AnyGame, studio: Studio, art_directory: Path | None) -> None:
        """Use our printed deck, or else one drawn in Pillow's default font.

        With `art_directory`, use one of its held-out decks, and our print only for the cards that it lacks.
        """
        self._studio, self.rng = studio, np.random.default_rng([2, studio.rig.seed, 2])
        self._middle = np.array([game.board.width, game.board.height]) / 2
        self._scale = 1.2 * studio.camera.pixels_per_mm(np.array([*self._middle, 0]))
        art, self._joker_deck = _load_held_out_art(art_directory), DrawnDeck(self.rng, Art())
        self._deck: DrawnDeck | PackagedDeck = any_of(self.rng, art.decks) if art.decks else DrawnDeck(self.rng, art)
        printed = cut_deck(game.about.printed_deck, self._scale) if game.about.printed_deck else {}
        replaced = (*ORDINARY_CARDS, FACE_DOWN) if art.decks else ()
        self._sets = {cell: DominoSet(self.rng) for cell in game.board.cells}
        self._flats: dict[tuple[str, Cell | None], Flat] = {
            (name, None): printed[name] for name in printed if name not in replaced
        }
        regions = sorted(list_discard_regions(game.board), key=lambda region: self._get_image_x(region[:, 2]))
        region = regions[0 if self.rng.random() < 0.5 else -1]
        self.pile = to_pixels(region, np.array([0, -0.05]))
        self.hand = self._middle + (to_pixels(region, np.array([2.1, 0.1])) - self._middle) * -1
        """Where a player's cards lie face up, in view and away from every public place."""

    @property
    def reserved_areas(self) -> list[Thing]:
        blocks = ((self.pile, 105), (self.hand, 65))
        return [Thing((column(Material(np.zeros(3)), size, size, 1),)).set_down(x, y) for (x, y), size in blocks]

    def flat(self, name: str, cell: Cell | None = None) -> Flat:
        """Return the cached image of the card or tile `name`."""
        key = name, cell if ":" in name else None
        if key not in self._flats:
            self._flats[key] = self._draw_card(*key)
        return self._flats[key]

    def slots(self, cell: Cell) -> list[Array]:
        """Return positions in `cell` for tiles that lie end to end, in rows from its center outwards."""
        length = self._sets[cell].size[1] + 0.5
        steps = [(x * length, y * _PITCH_MM) for y in (0.5, -0.5, 1.5, -1.5) for x in (0, 1, -1)]
        return [self._studio.centre(cell) + step for step in np.array(steps)]

    def _draw_card(self, name: str, cell: Cell | None) -> Flat:
        scale = self._scale
        if cell:
            return self._sets[cell].tile(int(name[0]), int(name[2]), scale)
        if name == FACE_DOWN:
            return self._deck.back(scale)
        if name == JOKER:
            return self._joker_deck.face(RANKS.index(JOKER), 1, scale)
        return self._deck.face(RANKS.index(name[:-1]), SUITS.index(name[-1]), scale)

    def _get_image_x(self, point: Array) -> float:
        return float(self._studio.camera.project_flat(point[None])[0, 0])


def _load_held_out_art(directory: Path | None) -> Art:
    if directory is None:
        return Art()
    from vision.training.cards.scenes import Materials  # It needs the packages for training.

    return Materials.found_in(directory, held_out=True).art
