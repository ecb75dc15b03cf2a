"""Follows each die from frame to frame, and runs the networks only where something has just come to rest."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from vision.detection.eye import Eye
from vision.pictures import Array
from vision.tracking.config import TrackerConfig
from vision.tracking.observers.dice.corners import compute_corner_strength
from vision.tracking.observers.dice.detection import detect_in_mask, select_dice
from vision.tracking.observers.dice.search import DiceSearch, MovingBlob
from vision.tracking.observers.dice.throws import MotionSummary, Throw, ThrowAssembler
from vision.tracking.observers.dice.track import DieTrack
from vision.tracking.scene import Scene
from vision.tracking.scheduler import InferenceScheduler

_ZOOMS, _CLOSE_ZOOM = (1, 1.3, 0.8), 1.7
"""The detector can miss a die at one zoom, and be confident of it at another."""
_TUMBLE_SECONDS, _LAST_TURN_SECONDS = 2, 0.4
_FAINTEST_CORNER_FRACTION = 0.35
# Distances in widths of a die.
_TOUCHING, _HANDFUL, _NEARBY, _MAX_ROLL, _MAX_TUMBLE, _MIN_TUMBLE = 2, 6, 8, 25, 6, 0.7


class DiceObserver:
    _scene: Scene
    _search: DiceSearch

    def __init__(self, config: TrackerConfig, recognizer: Eye, scheduler: InferenceScheduler) -> None:
        self.throws: deque[Throw] = deque()
        """Completed throws that the tracker has yet to report."""
        self._config, self._recognizer, self._scheduler = config, recognizer, scheduler
        self._assembler = ThrowAssembler(config)
        self._settling: list[DieTrack] = []
        """Detected, but not yet still for long enough, or not known to lie on the table."""
        self._blobs: list[MovingBlob] = []
        self._absent: set[DieTrack] = set()
        self._reported: list[DieTrack] = []
        self._arms: Array | None = None
        self._retry_count, self._time = 0, -np.inf

    @property
    def resting_dice(self) -> list[DieTrack]:
        """Those that are in no open throw. One that a hand is passing over stays listed."""
        return [die for die in self._assembler.lying if die not in self._absent]

    @property
    def has_open_throw(self) -> bool:
        return bool(self._assembler.open)

    def update(self, scene: Scene) -> None:
        if self._time == -np.inf:
            self._start_epoch(scene)
        elif scene.epoch != self._search.epoch:
            self._search = DiceSearch(self._config, scene)
            for die in self._assembler.tracks:
                self._search.request_search(die.get_window(scene.rectifier))
        elif not self._is_idle or scene.time >= self._time + self._config.die_search_seconds:
            self._process_frame(scene)
        if self._is_busy:
            next_time = self._time + self._config.die_search_seconds * self._is_idle
            self._scheduler.request_frame(next_time, urgent=self._is_active)

    def force_completion(self, max_rest_time: float) -> None:
        """Wait for no more dice if the open throw came to rest before `max_rest_time`."""
        if self._assembler.open and self._assembler.rest_time < max_rest_time:
            self._queue_throw(self._assembler.close_throw(self._time))

    @property
    def _tracks(self) -> list[DieTrack]:
        return [*self._settling, *self._assembler.tracks]

    @property
    def _is_busy(self) -> bool:
        return bool(
            self._search.is_pending or self._settling or self.has_open_throw or self.resting_dice != self._reported
        )

    @property
    def _is_active(self) -> bool:
        """A die may be rolling or coming to rest, so that every frame counts."""
        is_rolling = any(blob.time > self._time - _LAST_TURN_SECONDS and not blob.is_near_arm for blob in self._blobs)
        return bool(is_rolling or self._settling or self.has_open_throw or self._retry_count)

    @property
    def _is_idle(self) -> bool:
        """The dice lie untouched and nothing rolls. Dice that are all on cells may be a part of the board."""
        lying = self._assembler.lying
        is_untouched = all(die.visible_time == self._time for die in lying) and not self._is_active
        return is_untouched and any(die.cell is None for die in lying)

    def _start_epoch(self, scene: Scene) -> None:
        self._scene, self._search, self._time = scene, DiceSearch(self._config, scene), scene.time
        detections = self._recognizer.look(scene.image, scene.pose, only_dice=True)
        self._assembler.lying = select_dice(self._config, scene, detections)
        self._search.update()
        self._search.take_stopped_mask(np.inf, -1)  # The whole view has just been searched.
        self._reported = self.resting_dice

    def _process_frame(self, scene: Scene) -> None:
        previous_time, self._time, self._arms = self._time, scene.time, None
        assembler, was_throwing = self._assembler, self.has_open_throw
        self._search.update()
        is_busy = self._is_busy
        self._follow_tracks(previous_time, assume_still=not is_busy)
        if is_busy:
            self._search_stopped_regions()
            self._arms = None  # Dice that were just found are no part of a hand.
            self._blobs = [blob for blob in self._blobs if blob.time > scene.time - _TUMBLE_SECONDS]
            self._blobs += self._search.find_moving_blobs(self._get_arms)
        self._mark_absent_dice()
        self._settle_dice()
        if assembler.open and assembler.is_complete(scene.time, self._summarize_motion()):
            if assembler.may_lack_die(scene.time):
                self._search_closely()
                self._settle_dice()
            self.force_completion(np.inf)
        is_quiet = self._search.activity_times.max() < scene.time - self._config.die_search_seconds
        if not assembler.open and is_quiet and self.resting_dice != self._reported:
            self._queue_throw(Throw((), tuple(self.resting_dice), scene.time))
        if self.has_open_throw and not was_throwing:  # A move that came before the throw is reported before it.
            self._scheduler.board.request(scene.time)

    def _queue_throw(self, throw: Throw) -> None:
        self.throws += [throw] if throw.thrown else []
        self._reported = self.resting_dice
        self._scheduler.board.request(self._time)

    def _get_arms(self) -> Array:
        if self._arms is None:
            self._arms = self._scene.find_arms(self._draw_dice(0.25))
        return self._arms

    def _draw_dice(self, margin_widths: float, extra: Sequence[DieTrack] = ()) -> Array:
        """Return the coarse mask of the visible dice and of `extra`."""
        mask = np.zeros_like(self._scene.visible)
        for die in (die for die in (*self._tracks, *extra) if die.visible_time == self._time):
            mask[die.get_window(self._scene.rectifier, margin_widths)] = True
        return mask

    def _follow_tracks(self, previous_time: float, *, assume_still: bool) -> None:
        """Find which dice are still in their positions. One that was occluded must match more closely."""
        config, scene = self._config, self._scene
        for die in self._tracks:
            was_visible, window = die.visible_time == previous_time, die.get_window(scene.rectifier)
            correlation = float(was_visible) if assume_still else die.match_template(scene)
            if correlation > (config.unmoved_correlation if was_visible else config.reappeared_correlation):
                die.visible_time, die.is_lifted = scene.time, False
                self._assembler.restore_die(die)
                if die.is_uncertain and not assume_still and die.has_sharpened(scene):
                    self._search.request_search(window)
            elif was_visible:
                die.visible_time = max(previous_time, scene.time - config.idle_interval_seconds)
                scene.motion.times[window] = scene.time  # A die that spins in place moves too little for the scene.
                self._search.request_search(window)
            elif correlation > config.unmoved_correlation:
                self._search.request_search_if_moved(window)
        self._settling = [die for die in self._settling if die.visible_time == scene.time]

    def _search_stopped_regions(self) -> None:
        """Detect dice where something has just stopped, and plan a retry if one may have been missed."""
        config, scene = self._config, self._scene
        # Dice as bright as the table have faint corners, and the known ones say how faint.
        faintest = _FAINTEST_CORNER_FRACTION * min((die.corner_strength for die in self._assembler.tracks), default=0)
        threshold = float(np.clip(faintest, config.min_die_corner_log / 2, config.min_die_corner_log))
        wait = config.idle_die_search_seconds if self._is_idle else config.die_search_seconds
        if self._search.has_stopped(wait) and scene.is_blurred():
            return
        if not (stopped := self._search.take_stopped_mask(threshold, wait)).any():
            self._retry_count = 0
            return
        detections = detect_in_mask(self._recognizer, scene, stopped, _ZOOMS[self._retry_count % len(_ZOOMS)])
        dice = select_dice(config, scene, detections)
        rejected = {each for each in detections if each.is_die} - {die.detection for die in dice}
        if dice:  # A heap of them is as wide as a palm.
            self._arms = scene.find_arms(self._draw_dice(0.25, dice))
        for die in dice:
            self._associate_die(die)
        strengths = [die.corner_strength for die in (*self._settling, *self._assembler.open)]
        strengths = strengths or [
            b.corner_strength for b in self._blobs if b.time > scene.time - config.collision_seconds
        ]
        unexplained = np.zeros_like(stopped)
        if strengths:
            unexplained = compute_corner_strength(scene.frame) > max(strengths) / 2
            unexplained &= ~(self._get_arms() | self._draw_dice(0))
        for detection in rejected:
            unexplained[DieTrack(config, detection, scene).get_window(scene.rectifier)] = True
        self._retry_count = self._retry_count + 1 if self._search.request_retry(stopped & unexplained) else 0

    def _search_closely(self) -> None:
        """Zoom in on the open throw, since two dice that touch can pass for one, or for a domino."""
        config, scene, open_dice = self._config, self._scene, self._assembler.open
        mask, visible = np.zeros_like(scene.visible), [die for die in open_dice if die.visible_time == scene.time]
        for die in visible:
            window = die.get_window(scene.rectifier, _HANDFUL)
            has_moved = self._search.activity_times[window] > die.rest_time - config.collision_seconds
            mask[window] |= has_moved & (compute_corner_strength(scene.frame)[window] > die.corner_strength / 2)
        found = select_dice(config, scene, detect_in_mask(self._recognizer, scene, mask, _CLOSE_ZOOM))
        confident = [die for die in found if not die.is_uncertain]
        for die in visible:
            if die.is_uncertain and sum(other.overlaps(die) for other in confident) > 1:
                open_dice.remove(die)
        for new in confident:
            if not any(new.overlaps(die) for die in visible if die in open_dice):
                self._associate_die(new, is_thrown=any(die.measure_distance(new.foot) < _TOUCHING for die in visible))

    def _associate_die(self, new: DieTrack, *, is_thrown: bool = False) -> None:
        """Merge `new` into the track that it continues, or else start to follow it."""
        config, scene, is_replacement = self._config, self._scene, False
        for old in self._tracks:
            distance, is_visible = new.measure_distance(old.foot), old.visible_time == scene.time
            has_stayed = old.visible_time > new.rest_time
            if distance < config.same_position_widths:
                is_alike = old.may_match_face(new) and old.match_template(scene) > config.unmoved_correlation
                if is_visible or is_alike or (has_stayed and old.face == new.face):
                    old.add_detection(new.detection, scene)
                    self._assembler.restore_die(old)
                    return
            is_replacement |= new.overlaps(old)
            is_part = new.overlaps(old) and not old.is_lifted
            if is_part and (is_visible or has_stayed or (self._is_held(new) and old not in self._settling)):
                return  # It is the part of that die that shows.
        if new.rest_time > scene.time - config.die_search_seconds / 2:
            return  # It is in the crop only because a neighbour has stopped.
        if not (is_thrown or is_replacement or self._search.is_new(new.get_window(scene.rectifier))):
            self._assembler.lying.append(new)  # It lay there all along, and was overlooked.
            return
        new.has_tumbled = self._has_tumbled(new)
        self._settling.append(new)

    def _mark_absent_dice(self) -> None:
        scene, missing = self._scene, [die for die in self._assembler.tracks if die.visible_time < self._time]
        self._absent.intersection_update(missing)
        for die in missing:
            motion_time = scene.motion.times[scene.rectifier.get_window(die.centre, 0)].item()
            if max(motion_time, die.visible_time) < scene.time - self._config.die_search_seconds:
                self._absent.add(die)
                die.is_lifted = die.is_lifted or not self._is_held(die)

    def _settle_dice(self) -> None:
        """Add the dice that have lain still to the throw. A handful waits, unless it stopped with one that tumbled."""
        config, scene, open_dice = self._config, self._scene, self._assembler.open
        if not (still := [die for die in self._settling if die.rest_time <= scene.time - config.die_rest_seconds]):
            return
        held = [die for die in self._settling if self._is_held(die)]
        is_spread = any(die.measure_distance(other.foot) > _HANDFUL for die in held for other in self._settling)
        is_handful = 2 * len(held) >= len(self._settling) and not is_spread
        landings = [die.rest_time for die in (*self._settling, *open_dice) if die.has_tumbled or not is_handful]
        covered = [die for die in open_dice if self._get_arms()[scene.rectifier.get_window(die.centre, 0)].item()]
        for die in still:
            has_landed = any(abs(die.rest_time - time) < config.die_rest_seconds for time in landings)
            if has_landed or die.rest_time < scene.time - config.held_timeout_seconds:
                self._settling.remove(die)
                if previous := self._assembler.add_die(die, covered):
                    self._queue_throw(previous)

    def _summarize_motion(self) -> MotionSummary:
        dice, activity, recent = (
            self._assembler.open,
            self._search.activity_times,
            self._time - self._config.die_rest_seconds,
        )
        visible = [die for die in self._assembler.tracks if die.visible_time == self._time]
        blobs = [blob for blob in self._blobs if blob.time > recent and not blob.is_near_arm]
        blobs = [blob for blob in blobs if all(die.measure_distance(blob.position) > 1 for die in visible)]
        is_rolling = any(self._select_blobs(die, blobs, _MAX_ROLL) for die in dice)
        is_stopping = self._retry_count > 0 or any(die.rest_time > recent for die in self._settling)
        is_nearby = any(activity[die.get_window(self._scene.rectifier, _NEARBY)].max() > recent for die in dice)
        is_anywhere = bool(activity.max() > recent or self._get_arms().any())
        return MotionSummary(is_rolling or is_stopping, is_nearby or bool(self._settling), is_anywhere)

    def _select_blobs(self, die: DieTrack, blobs: list[MovingBlob], max_distance: float) -> list[MovingBlob]:
        """Return the `blobs` near `die` that could be such a die in motion. Knuckles and shadows are fainter."""
        threshold = self._config.rolling_corner_fraction * die.corner_strength
        return [b for b in blobs if b.corner_strength > threshold and die.measure_distance(b.position) < max_distance]

    def _is_held(self, die: DieTrack) -> bool:
        """Return whether a hand covers much of the table just round `die`, between the dice."""
        table, ring = ~self._draw_dice(0.25), die.get_window(self._scene.rectifier, 0.75)
        table[die.get_window(self._scene.rectifier, 0.25)] = False
        return bool((self._get_arms()[ring] & table[ring]).sum() > self._config.held_fraction * table[ring].sum())

    def _has_tumbled(self, die: DieTrack) -> bool:
        """Return whether something like `die` travelled to it with no hand on it, or arrived where no arm has been."""
        blobs = self._select_blobs(die, self._blobs, _MAX_TUMBLE)
        times = {blob.time for blob in blobs if blob.time <= die.rest_time}
        if len(times) < 2 or sorted(times)[-2] <= die.rest_time - 2 * _LAST_TURN_SECONDS:
            return False
        is_assisted = any(blob.is_near_arm for blob in blobs) or self._search.was_swept(
            die.get_window(self._scene.rectifier, 1)
        )
        return not is_assisted or bool(np.ptp([die.measure_distance(blob.position) for blob in blobs]) > _MIN_TUMBLE)
