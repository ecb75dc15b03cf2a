"""Reads each public region when it has changed, and keeps the list of the cards and dominoes that lie there."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

import cv2
import numpy as np

from rules.boards import Board
from rules.pieces import Size
from rules.reading import FACE_DOWN, Card, CardPlaces
from vision.cards.card_eye import CardEye
from vision.cards.frames import SQUARE, box_round, contains, to_pixels, to_square
from vision.cards.own_deck import OwnDeck
from vision.detection.boxes import enclosing
from vision.pictures import Array
from vision.tracking.config import TrackerConfig
from vision.tracking.observers.cards import regions
from vision.tracking.observers.cards.cells import merge_cards, merge_dominoes
from vision.tracking.observers.cards.novelty import Photo
from vision.tracking.observers.cards.pile import Pile
from vision.tracking.observers.cards.region_monitor import MARGIN_MM, RegionChange, RegionMonitor
from vision.tracking.observers.cards.tracks import (
    CONFIDENT_PROBABILITY,
    CardTrack,
    extract_backs,
    extract_discards,
    extract_dominoes,
    extract_faces,
    find_backs_by_shape,
)
from vision.tracking.observers.cells import CellObserver
from vision.tracking.scene import Scene
from vision.tracking.scheduler import InferenceScheduler
from vision.tracking.stack_outlines import project_stacks
from vision.view import CardInView, StackInView, View

_MAX_CARRIED_DISTANCE = 1.6
"""From a domino's centre to the foot of a pyramid on it, in half-sides of the domino."""


class CardObserver:
    def __init__(
        self,
        config: TrackerConfig,
        board: Board,
        places: CardPlaces,
        deck: OwnDeck | None,
        scheduler: InferenceScheduler,
        cells: CellObserver,
    ) -> None:
        self._places, self._deck, self._cells = places, deck or OwnDeck(), cells
        self._recognizer = CardEye()
        has_board_cards = places.cards or places.dominoes
        self._board = RegionMonitor(config, scheduler, regions.get_board_region(board)) if has_board_cards else None
        discard_regions = regions.list_discard_regions(board) if places.discards else []
        self._piles = {RegionMonitor(config, scheduler, region): Pile() for region in discard_regions}
        self._chosen_pile: RegionMonitor | None = None
        """The first card that is played chooses among the piles, until that pile is taken away."""
        self._unread_piles = set(self._piles)
        self._board_cards: list[CardTrack] = []
        self._serials, self._batches = count(1), count(1)

    def update(self, scene: Scene) -> None:
        open_piles = [] if scene.locator.is_lost else self._list_open_piles(scene)
        for monitor in self._piles:
            if monitor not in open_piles:
                monitor.schedule.finish()
            elif scene.time >= monitor.schedule.due_time:
                if (scene.find_arms() & monitor.schedule.mask).any():
                    monitor.schedule.postpone(scene.time)
                elif change := monitor.take_change(scene):
                    self._read_pile(scene, monitor, change)
        if self._board and self._is_board_due(scene, self._board) and (change := self._board.take_change(scene)):
            self._read_board(scene, self._board, change)

    def is_pile_settling(self, scene: Scene) -> bool:
        return any(monitor.schedule.is_pending for monitor in self._list_open_piles(scene))

    def list_cards(self, scene: Scene) -> tuple[Card, ...]:
        carried = self._find_carried_sizes(scene) if self._places.dominoes else {}
        return tuple(
            Card(track.serial, _list_names(track), track.cell, track.batch, carried.get(track))
            for track in sorted(self._tracks, key=lambda track: track.serial)
            if track.serial
        )

    def assign_names(self, names: Mapping[int, str]) -> None:
        """Record what the game made of each serial, where no name is no play. An uncertain card's face is learned."""
        for track in (track for track in self._tracks if track.serial in names):
            name = names[track.serial]
            if name and name != FACE_DOWN and track.face is not None and track.probability < CONFIDENT_PROBABILITY:
                self._deck.learn(name, track.face)
            track.names, track.is_counted = {name: 1.0} if name else track.names, True
            if name and not track.cell and not self._chosen_pile:
                self._chosen_pile = next(monitor for monitor, pile in self._piles.items() if track in pile.cards)

    def extend_view(self, view: View, scene: Scene) -> View:
        """Return `view` with the cards, the discard regions, advice about them, and what may be shown."""
        pose, piles = scene.pose, [monitor.region for monitor in self._list_open_piles(scene)]
        discards = (
            card for it in self._active_piles for card in self._piles[it].visible if card.names or not card.is_back
        )
        cards = tuple(
            CardInView(track.name, tuple(box_round(regions.to_image_frame(track.frame, pose)).tolist()))
            for track in (*self._board_cards, *discards)
        )
        read = [*piles, *([regions.get_board_region(pose.board)] if self._places.cards else [])]
        is_coarse = bool(read) and all(regions.is_too_coarse(region, pose) for region in read)
        advice = [regions.TOO_COARSE] * is_coarse + [regions.NO_ROOM] * (self._places.discards and not piles)
        dice = (regions.expand_box(die.box) for die in view.dice)
        surroundings = (regions.project_outline(pile * (1.3, 1.3, 1), pose) for pile in piles)
        public = (
            None if self._cells.evidence.confirmed is None else (*regions.list_public_parts(pose), *surroundings, *dice)
        )
        outlines = tuple(regions.project_outline(pile, pose) for pile in piles)
        return replace(view, cards=cards, discards=outlines, public=public, advice=(*view.advice, *advice))

    @property
    def _active_piles(self) -> list[RegionMonitor]:
        return [self._chosen_pile] if self._chosen_pile else list(self._piles)

    @property
    def _tracks(self) -> list[CardTrack]:
        return [*self._board_cards, *(card for monitor in self._active_piles for card in self._piles[monitor].cards)]

    def _list_open_piles(self, scene: Scene) -> list[RegionMonitor]:
        return [monitor for monitor in self._active_piles if regions.is_in_view(monitor.region, scene.pose)]

    def _is_board_due(self, scene: Scene, monitor: RegionMonitor) -> bool:
        """The pyramids are read first, since they say which tiles are covered. A swaying head delays neither."""
        is_due, cells = scene.time >= monitor.schedule.due_time, self._cells
        if scene.locator.is_lost or scene.occlusion.has_hand or cells.is_retrying:
            if is_due:
                monitor.schedule.postpone(scene.time)
            return False
        has_moved = cells.result is not None and (
            scene.occlusion.has_obstacle or cells.result.table != cells.reported.table
        )
        return is_due or (
            monitor.schedule.is_pending and (has_moved or cells.evidence.confirmed is None) and bool(cells.result)
        )

    def _read_pile(self, scene: Scene, monitor: RegionMonitor, change: RegionChange) -> None:
        photo, pile = _take_photo(scene), self._piles[monitor]
        spread = self._recognizer.look(photo.image, _compute_crop(monitor.region, photo), dominoes=False)
        found = extract_discards(spread, photo.image, photo.pose, self._deck)
        new = pile.add_cards([card for card in found if contains(monitor.region, card.centre, 1.2)], change, photo)
        self._assign_serials(new)
        if monitor in self._unread_piles:
            self._unread_piles.remove(monitor)
            for card in new:
                card.serial, card.is_counted = 0, True  # It lay there before the camera came.
        if not pile.cards and self._chosen_pile:
            self._chosen_pile, self._unread_piles = None, set(self._piles) - {monitor}
            for other in self._unread_piles:
                other.schedule.postpone(scene.time)

    def _read_board(self, scene: Scene, monitor: RegionMonitor, change: RegionChange) -> None:
        photo, board = _take_photo(scene), scene.cell_map.board
        image, pose, stacks = photo.image, photo.pose, self._project_stacks(photo)
        spread = self._recognizer.look(image, _compute_crop(monitor.region, photo), dominoes=self._places.dominoes)
        if self._places.dominoes:
            found, merge_tracks = extract_dominoes(spread, pose), merge_dominoes
        else:
            faces = extract_faces(spread, image, pose, self._deck, [np.array(stack.box) for stack in stacks])
            found, merge_tracks = [*faces, *extract_backs(spread, image, pose)], merge_cards
            occupied = {board.cell_at(tuple(it.centre)) for it in found} | {it.cell for it in self._board_cards}
            found += find_backs_by_shape(sorted(board.cells.keys() - occupied), image, pose, change)
        for track in found:
            track.cell = board.cell_at(tuple(track.centre))
        feet = [pose.to_board(np.array(stack.foot)) for stack in stacks]
        hidden = scene.find_occluded_cells().union(self._cells.hidden_since)
        self._board_cards = merge_tracks(self._board_cards, [it for it in found if it.cell], change, feet, hidden)
        self._assign_serials([track for track in self._board_cards if not track.serial])

    def _project_stacks(self, photo: Photo) -> tuple[StackInView, ...]:
        reading = self._cells.result or self._cells.reported
        return project_stacks(reading.table, self._cells.evidence.recognition.feet, photo.pose)

    def _assign_serials(self, tracks: Sequence[CardTrack]) -> None:
        batch = next(self._batches)
        for track in tracks:
            track.serial, track.batch = next(self._serials), batch

    def _find_carried_sizes(self, scene: Scene) -> dict[CardTrack, Size]:
        sizes = {}
        for stack in self._project_stacks(Photo(scene.image, scene.pose)):
            foot = scene.pose.to_board(np.array(stack.foot))
            tiles = (tile for tile in self._board_cards if tile.cell == stack.cell)
            distances = {tile: float(np.abs(to_square(tile.frame, foot)).max()) for tile in tiles}
            if distances and min(distances.values()) < _MAX_CARRIED_DISTANCE:
                sizes[min(distances, key=distances.__getitem__)] = stack.stack.pieces[0].size
        return sizes


def _take_photo(scene: Scene) -> Photo:
    """Return the newest image, flipped back if it is mirrored: in a mirror a 6 passes for an 8."""
    if scene.pose.is_mirrored:
        return Photo(cv2.flip(scene.image, 1), scene.pose.flipped)
    return Photo(scene.image, scene.pose)


def _compute_crop(region: Array, photo: Photo) -> Array:
    """Return the image box of `region`, with room for a card that sticks out."""
    scale = 1 + MARGIN_MM / np.linalg.norm(region[:, :2], axis=0)
    return enclosing(photo.pose.to_pixels(to_pixels(region, SQUARE * scale)))


def _list_names(track: CardTrack) -> tuple[tuple[str, float], ...]:
    return ((FACE_DOWN, 1.0),) if track.is_back and not track.names else tuple(track.names.items())
