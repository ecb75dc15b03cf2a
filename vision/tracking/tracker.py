"""Runs the scene and the observers on each frame, and gives a `Reading` whenever the table differs from the last."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rules.boards import Board, Point
from rules.pieces import Colour, Table
from rules.reading import CardPlaces, Die, Reading
from vision.board.pose import BoardPose
from vision.board.template import BoardTemplate
from vision.detection.eye import Eye
from vision.labelled.labels import Labels
from vision.pictures import Picture
from vision.tracking.appearance import AppearanceModel
from vision.tracking.config import TrackerConfig
from vision.tracking.observers import Observer
from vision.tracking.observers.cells import CellObserver
from vision.tracking.observers.cells.conservation import PieceSupply
from vision.tracking.observers.cells.evidence import TableEvidence
from vision.tracking.observers.dice.observer import DiceObserver
from vision.tracking.observers.dice.throws import Throw
from vision.tracking.observers.dice.track import DieTrack
from vision.tracking.observers.reserve import ReserveObserver
from vision.tracking.scene import Scene
from vision.tracking.scene.flicker import FlickerFilter
from vision.tracking.scene.motion_gate import MotionGate
from vision.tracking.scheduler import InferenceScheduler
from vision.tracking.stack_outlines import build_labels, project_stacks
from vision.tracking.view_builder import build_view
from vision.veil import veiled
from vision.view import View

if TYPE_CHECKING:
    from vision.cards.own_deck import OwnDeck
    from vision.tracking.observers.cards.observer import CardObserver


class Tracker:
    """Every reading is computed afresh from the last confirmed table, so one misread cannot lead to the next."""

    def __init__(
        self,
        board: Board,
        recognizer: Eye,
        config: TrackerConfig | None = None,
        *,
        dice: bool = False,
        stacks: bool = False,
        pointing: bool = False,
        heaps: bool = False,
        stand_ins: bool = False,
        cards: CardPlaces | None = None,
        deck: OwnDeck | None = None,
    ) -> None:
        """The flags say what the game has. With `stand_ins`, call `expect_start` before the first frame."""
        self._config = config = config or TrackerConfig()
        self._recognizer, self._flicker, self._gate = recognizer, FlickerFilter(config), MotionGate(config)
        has_reserve = stacks and not heaps
        whole_view = dice or has_reserve or bool(cards and cards.discards)
        self.scene = scene = Scene(config, board, whole_view=whole_view, stand_ins=stand_ins)
        self._scheduler = scheduler = InferenceScheduler(config, scene)
        appearance = None if stacks or pointing or cards else AppearanceModel(config, scene.cell_map)
        supply = PieceSupply(stacks, is_rigid=stand_ins, pointing=pointing, heaps=heaps)
        evidence = TableEvidence(config, recognizer, supply, appearance)
        self._cells = cells = CellObserver(config, scene, scheduler, evidence)
        self._dice = DiceObserver(config, recognizer, scheduler) if dice else None
        reserve = (
            ReserveObserver(config, recognizer, scheduler, cells, self._list_resting_dice) if has_reserve else None
        )
        self._cards: CardObserver | None = None
        if cards:
            from vision.tracking.observers.cards import observer  # Games with no cards need not load it.

            self._cards = observer.CardObserver(config, board, cards, deck, scheduler, cells)
        self._observers: list[Observer] = [each for each in (self._dice, cells, reserve, self._cards) if each]
        self._has_board_cards = bool(cards and cards.cards)
        self._time = self._visible_time = self._unseen_seconds = 0.0
        self._reported_departure_count = 0
        self._is_reading_forced = self._captures_images = False
        self._last_reading: Reading | None = None
        self._delayed: tuple[Reading, float] | None = None
        """A reading that waits for a card, and since when."""
        self._newest_image: tuple[Picture, BoardPose] | None = None
        self._confirmed_image: tuple[Picture, BoardPose] | None = None

    def process_frame(self, image: Picture, time: float) -> Reading | None:
        """Return a reading if this frame completes one that differs from the last."""
        scene, self._time = self.scene, time
        is_due = not scene.has_pose or time >= self._scheduler.due_time
        image = self._flicker.remove_bands(image, time)
        is_admitted = self._gate.admit_frame(image, time)
        if not (is_admitted or is_due) or not scene.update(image, time):
            return None
        self._scheduler.update()
        for observer in self._observers:
            observer.update(scene)
        self._measure_unseen_time()
        reading = self._add_cards(self._merge_dice(self._cells.result))
        if self._delayed or (self._dice and self._dice.throws):
            self._scheduler.request_frame(time, urgent=True)
        if reading is None:
            return None
        # With no hand seen, one may have been too dim or too quick, so the count is unknown.
        visit_count = self._scheduler.board.departure_count - self._reported_departure_count or None
        self._last_reading = replace(reading, visit_count=visit_count, unseen_seconds=self._unseen_seconds)
        self._reported_departure_count, self._unseen_seconds = self._scheduler.board.departure_count, 0.0
        return self._last_reading

    def confirm(self, table: Table) -> None:
        """Record that `table` stands on the board. The first call ends set-up.

        Cells that were read otherwise are verified with the next move.
        """
        table = {cell: tuple(sorted(stacks)) for cell, stacks in table.items()}
        if table != self._cells.evidence.confirmed:
            self._confirmed_image, self._newest_image = self._newest_image, None
        self.scene.locator.is_provisional = False
        self._cells.confirm(table, self.scene)

    def expect_start(self, tables: Sequence[Table], colour_aliases: Mapping[Colour, Colour] | None = None) -> None:
        """For stand-ins: give the position that the players have set up, once for each orientation of the board.

        `colour_aliases` maps the other colours of a side to the one that it has in `tables`.
        """
        self._cells.evidence.recognition.colour_aliases = colour_aliases or {}
        if tables != self._cells.evidence.start_tables:
            self._cells.evidence.start_tables = tables
            self._cells.restart()

    def assign_card_names(self, names: Mapping[int, str]) -> None:
        """Record what the game took each card for, by its serial."""
        if self._cards:
            self._cards.assign_names(names)

    def request_reading(self) -> None:
        """Read the whole table afresh once it is still, and give a reading even if nothing is new."""
        self._cells.restart()
        self._is_reading_forced = True

    def enable_image_capture(self) -> None:
        """Start to hold images for `take_labelled_image`. Each takes megabytes."""
        self._captures_images = True

    def take_labelled_image(self, name: str, game: str) -> tuple[Picture, Labels] | None:
        """Return the image of the last confirmed table with its labels: once, and only if the whole board showed."""
        captured, self._confirmed_image, evidence = self._confirmed_image, None, self._cells.evidence
        if captured is None or evidence.confirmed is None or evidence.start_tables:
            return None
        image, pose = captured
        stacks = project_stacks(evidence.confirmed, evidence.recognition.feet, pose)
        return veiled(image, self.view), build_labels(stacks, pose, name, game)

    def set_corners(self, corners: Sequence[Point]) -> None:
        """Use the board corners that the players marked in the newest frame."""
        self.scene.set_corners(corners)
        self._cells.restart()

    def set_template(self, template: BoardTemplate) -> None:
        """Find the board by `template` wherever neither markers nor squares show."""
        self.scene.locator.template = template

    @property
    def next_frame_time(self) -> float:
        """No frame is needed before this time. Processing one does no harm."""
        return self._scheduler.compute_next_frame_time(self._time, self._gate.change_time)

    @property
    def view(self) -> View:
        scene, is_busy = self.scene, self._scheduler.board.is_busy
        view = build_view(
            self._config, scene, self._cells, self._list_resting_dice(), self._wait_reason, is_busy=is_busy
        )
        return self._cards.extend_view(view, scene) if self._cards and scene.epoch else view

    @property
    def _wait_reason(self) -> str:
        reasons = {
            "a second look is due": self._cells.is_retrying,
            "looking for the board": not self.scene.has_pose or self.scene.locator.is_lost,
            "a hand is at work": self.scene.occlusion.has_hand,
            "something moves": self._scheduler.board.is_busy,
            "dice are coming to rest": bool(self._dice and self._dice.has_open_throw),
        }
        return next((reason for reason, applies in reasons.items() if applies), "")

    def _list_resting_dice(self) -> Sequence[DieTrack]:
        return self._dice.resting_dice if self._dice else ()

    def _measure_unseen_time(self) -> None:
        """Track the longest time for which a cell was hidden, the board was lost, or no frame came."""
        since = min(self._cells.hidden_since.values(), default=self._time)
        if self._last_reading and self._time - self._visible_time > 2 * self._config.max_sleep_seconds:
            since = min(since, self._visible_time)
        self._unseen_seconds = max(self._unseen_seconds, self._time - since)
        self._visible_time = self._visible_time if self.scene.locator.is_lost else self._time

    def _merge_dice(self, cell_reading: Reading | None) -> Reading | None:
        """Return the newest cells and dice as one reading, if that is news. Each throw gets a reading of its own."""
        cells, last = self._cells, self._cells.reported
        if cell_reading is None:
            if not self._has_due_throw():
                return None
            cells.reported = self._add_throw(last)
            return cells.reported
        reading = self._add_throw(cell_reading)
        is_news = bool(
            cells.evidence.confirmed is None or self._is_reading_forced or reading.throw or reading.scattered
        )
        is_news, self._is_reading_forced = (
            is_news or self._summarize_reading(reading) != self._summarize_reading(last),
            False,
        )
        if not is_news and reading.hidden - last.hidden and not self._scheduler.board.is_resting:
            return None  # A hand is only passing.
        cells.reported = reading
        self._newest_image = (
            (self.scene.image, self.scene.pose) if self._captures_images and not reading.hidden else None
        )
        return reading if is_news or reading.hidden != last.hidden else None

    def _has_due_throw(self) -> bool:
        """Return whether to report a throw with the table as it last was, as the board is hidden or being read."""
        if self._dice is None:
            return False
        max_rest_time, throws = self._time, self._dice.throws
        if self._cells.is_retrying:
            max_rest_time -= self._config.throw_priority_seconds
            self._dice.force_completion(max_rest_time)
        if self._cells.evidence.confirmed is None:
            throws.clear()
        return len(throws) > 1 or (bool(throws) and throws[0].rest_time <= max_rest_time)

    def _add_throw(self, reading: Reading) -> Reading:
        has_throw = self._dice is not None and self._dice.throws
        throw = (
            self._dice.throws.popleft() if self._dice and has_throw else Throw((), tuple(self._list_resting_dice()), 0)
        )
        tracks = list(dict.fromkeys((*throw.lying, *throw.thrown)))
        detections, dice = [track.detection for track in tracks], {}
        for track, detection in zip(
            tracks, self._recognizer.together(detections) if tracks[1:] else detections, strict=True
        ):
            face, probability = detection.top_face()
            # The networks are confident of whatever pips show of a cropped die.
            probability = min(probability, self._config.die_probability) if track.is_cropped else probability
            dice[track] = Die(face, probability * float(detection.real), track.cell)
        thrown = tuple(dice[track] for track in throw.thrown)
        if self._has_board_cards:  # A card that is turned up can pass for an illegible die.
            thrown = tuple(die for die in thrown if not die.cell or die.chance > self._config.confident_die_probability)
        reading = replace(reading, dice=tuple(dice[track] for track in throw.lying), throw=(), scattered=())
        return replace(reading, scattered=thrown) if throw.has_same_faces else replace(reading, throw=thrown)

    def _summarize_reading(self, reading: Reading) -> object:
        uncertain = {
            cell for cell, each in reading.cells.items() if each[0].chance < self._config.confident_probability
        }
        return reading.table, uncertain, Counter((die.face, die.cell) for die in reading.dice)

    def _add_cards(self, reading: Reading | None) -> Reading | None:
        """Return `reading` with the cards, or a reading for cards alone. A move waits for a card laid with it."""
        if self._cards is None:
            return reading
        delayed, since = self._delayed or (None, self._time)
        reading, self._delayed, last = reading or delayed, None, self._last_reading
        may_wait = last is not None and self._time < since + self._config.card_timeout_seconds
        if reading and may_wait and not reading.throw and self._cards.is_pile_settling(self.scene):
            self._delayed = reading, since
            return None
        cards = self._cards.list_cards(self.scene)
        if reading is None:
            if last is None or self._cells.is_retrying:
                return None
            old = {card.serial: card for card in last.cards or ()}
            # A name that the game itself gave is no news.
            if old.keys() == {card.serial for card in cards} and all(
                c == old[c.serial] or c.chance == 1 for c in cards
            ):
                return None
            reading = replace(self._cells.reported, throw=(), scattered=())
        return replace(reading, cards=cards)
