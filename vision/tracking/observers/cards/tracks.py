"""Converts the networks' detections to tracks: each card or domino in millimetres, with its possible names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rules.pieces import Cell
from rules.reading import FACE_DOWN
from vision.board.pose import BoardPose
from vision.cards.answers import COVERED
from vision.cards.card_eye import SeenDomino, Spread
from vision.cards.frames import contains, size_of
from vision.cards.names import CARDS
from vision.cards.own_deck import KNOWN, OwnDeck, face_of
from vision.cutouts import cut_out
from vision.pictures import Array, Picture
from vision.tracking.observers.cards.region_monitor import RegionChange
from vision.tracking.observers.cards.regions import to_board_frame, to_image_frame

CONFIDENT_PROBABILITY = 0.8
_BLANK_RATIO, _FILLED_FRACTION = 0.82, 0.87
_CELL_FRACTIONS = (0.88, 0.92), (0.68, 0.75), (1.35, 0.6)
"""A card, the part that it surely covers, and a band that only something wider fills, such as a coaster."""
_MIN_DETECTION_PROBABILITY, _MIN_NAME_PROBABILITY = 0.5, 0.02
_INDEX_MM, _CARD_MM, _TILE_MM = (3, 22), (24, 62), (10, 26)
"""What `size_of` a frame may be. A card that is held up to the camera is larger."""


@dataclass(eq=False)
class CardTrack:
    names: dict[str, float]
    """Likeliest first. There are none for a face that cannot be read."""

    frame: Array
    """The whole thing's, or else an index's."""

    indices: Sequence[Array] = ()
    face: Picture | None = None
    """Upright, if all of it shows."""

    serial: int = 0
    batch: int = 0
    cell: Cell | None = None
    is_counted: bool = False
    """The game has taken it in, or passed it over."""

    is_whole: bool = True

    is_back: bool = False
    """It has no name, and seems to be face down."""

    @property
    def name(self) -> str:
        return next(iter(self.names), "")

    @property
    def probability(self) -> float:
        return self.names.get(self.name, 0.0)

    @property
    def centre(self) -> Array:
        return self.frame[:, 2]

    def merge_observation(self, newer: CardTrack) -> None:
        """Take the position of `newer` and the more confident names, so that a covered card is remembered."""
        self.indices = newer.indices
        if newer.is_whole or not self.is_whole:
            self.frame, self.is_whole = newer.frame, newer.is_whole
        if not self.is_counted and newer.probability > self.probability:
            self.names = newer.names


def extract_discards(spread: Spread, image: Picture, pose: BoardPose, deck: OwnDeck) -> list[CardTrack]:
    """Return the faces and backs in `spread`. A face with no index passes for a back, so `deck` is asked too."""
    faces = extract_faces(spread, image, pose, deck)
    backs = extract_faces(Spread(unread=spread.face_down), image, pose, deck)
    return [*faces, *(replace(each, is_back=not each.names) for each in backs)]


def extract_faces(
    spread: Spread, image: Picture, pose: BoardPose, deck: OwnDeck, covers: Sequence[Array] = ()
) -> list[CardTrack]:
    """Return the face-up cards. A face in `deck` outweighs an index. `covers` are pyramids' boxes, in pixels."""
    found = []
    for card in (card for card in spread.cards if card.real > _MIN_DETECTION_PROBABILITY):
        indices = [to_board_frame(index.frame, pose) for index in card.indices]
        if _has_size(indices[0], _INDEX_MM):
            names = _rank_names(zip(CARDS, (card.chances * card.real).tolist(), strict=True))
            if card.frame is None:
                found.append(CardTrack(names, indices[0], indices, is_whole=False))
            else:
                face = face_of(image, card.frame, covers)
                found.append(CardTrack(names, to_board_frame(card.frame, pose), indices, face))
    for unread in spread.unread:
        found.append(CardTrack({}, to_board_frame(unread.frame, pose), face=face_of(image, unread.frame, covers)))
    for each in found:
        by_look = deck.names_of(each.face) if each.face is not None and each.probability < KNOWN else {}
        if max(by_look.values(), default=0) > each.probability:
            each.names = by_look
    taught = [each for each in found if each.probability == KNOWN]
    return [
        each
        for each in found
        if (
            _has_size(each.frame, _CARD_MM)
            if each.is_whole
            else not any(contains(t.frame, each.centre) for t in taught)
        )
    ]


def extract_backs(spread: Spread, image: Picture, pose: BoardPose) -> list[CardTrack]:
    backs = (
        CardTrack({FACE_DOWN: back.real * float(back.first[1])}, to_board_frame(back.frame, pose))
        for back in spread.face_down
        if not _is_blank(image, back.frame)
    )
    return [back for back in backs if _has_size(back.frame, _CARD_MM)]


def extract_dominoes(spread: Spread, pose: BoardPose) -> list[CardTrack]:
    tiles = (
        CardTrack(_list_pip_names(tile), to_board_frame(tile.frame, pose))
        for tile in spread.dominoes
        if tile.real > _MIN_DETECTION_PROBABILITY
    )
    return [tile for tile in tiles if _has_size(tile.frame, _TILE_MM)]


def find_backs_by_shape(
    cells: Iterable[Cell], image: Picture, pose: BoardPose, change: RegionChange
) -> list[CardTrack]:
    """Return a back for each of `cells` where print has arrived in a card's shape. The networks miss some backs."""
    found = []
    for cell in cells:
        room = np.ptp(pose.board.cells[cell], axis=0) / 2
        card, inside, band = (np.column_stack([np.diag(room * s), pose.board.centre(cell)]) for s in _CELL_FRACTIONS)
        fits = change.measure_fraction(inside) > _FILLED_FRACTION and change.measure_fraction(band) < _FILLED_FRACTION
        if fits and not _is_blank(image, to_image_frame(card, pose)):
            found.append(CardTrack({FACE_DOWN: _MIN_DETECTION_PROBABILITY}, card))
    return found


def _is_blank(image: Picture, frame: Array) -> bool:
    """Return whether `frame` has no print, as an empty outline on a mat has none."""
    dark, light = np.percentile(cut_out(image, frame, (24, 32), (1.2, 1.2)), (20, 90), axis=(0, 1))
    return bool((dark > _BLANK_RATIO * light).all())


def _list_pip_names(tile: SeenDomino) -> dict[str, float]:
    """Return the tile's possible names with their probabilities. A covered end may have any number."""
    upper, lower = (end[:COVERED] + end[COVERED] / COVERED for end in tile.ends)
    both = np.outer(upper, lower) * tile.real
    either_way = both + np.triu(both, 1).T
    return _rank_names(
        (f"{high}:{low}", float(either_way[high, low])) for high in range(COVERED) for low in range(high + 1)
    )


def _rank_names(probabilities: Iterable[tuple[str, float]]) -> dict[str, float]:
    return {
        name: probability
        for name, probability in sorted(probabilities, key=lambda pair: -pair[1])
        if probability >= _MIN_NAME_PROBABILITY
    }


def _has_size(frame: Array, sizes: tuple[float, float]) -> bool:
    return bool(sizes[0] < size_of(frame) < sizes[1])
