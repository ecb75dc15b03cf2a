"""Groups the dice that come to rest into throws, and tells a throw from dice that were only moved."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from vision.tracking.config import TrackerConfig
from vision.tracking.observers.dice.track import DieTrack


@dataclass(frozen=True)
class Throw:
    thrown: tuple[DieTrack, ...]
    """Empty if dice were only moved or taken away."""
    lying: tuple[DieTrack, ...]
    """These and every die that lay on the table with them, even if picked up since."""
    rest_time: float
    has_same_faces: bool = False
    """They lie quite differently, but show the faces that they did and were not seen to tumble."""


@dataclass(frozen=True)
class MotionSummary:
    """The motion that may yet add a die to the open throw."""

    is_rolling: bool
    """A die is still moving, or has only just stopped."""
    is_nearby: bool
    """Something moves near the dice."""
    is_anywhere: bool
    """Something moves, or a hand is in view."""


class ThrowAssembler:
    def __init__(self, config: TrackerConfig) -> None:
        self.lying: list[DieTrack] = []
        """The dice from before the open throw, including those that have gone missing since the last one."""
        self.open: list[DieTrack] = []
        """The dice of the throw that is not yet over."""
        self._config = config
        self._long_missing: list[DieTrack] = []
        """Missing during the last throw, perhaps only under the arm that threw."""
        self._throw_sizes: Counter[int] = Counter()

    @property
    def tracks(self) -> list[DieTrack]:
        return [*self.open, *self.lying, *self._long_missing]

    @property
    def rest_time(self) -> float:
        return max(die.rest_time for die in self.open)

    def add_die(self, die: DieTrack, covered: Collection[DieTrack]) -> Throw | None:
        """Add a die that has come to rest. Return the throw before it, if that has been picked up."""
        time, previous = die.visible_time, None
        missing = [old for old in self.open if old.visible_time < time]
        if old := _find_nearest(die, (it for it in missing if self._was_hit(it, die, is_covered=it in covered))):
            self.open.remove(old)
            die.has_tumbled, die.is_nudged = (
                die.has_tumbled or old.has_tumbled,
                old.is_nudged and old.may_match_face(die),
            )
        else:
            previous = self.close_throw(time) if 2 * len(missing) > len(self.open) else None
            if old := _find_nearest(
                die, (it for it in self.lying if it.visible_time < time and self._was_nudged(it, die))
            ):
                self.lying.remove(old)
                die.is_nudged = True
        self.open.append(die)
        return previous

    def is_complete(self, time: float, motion: MotionSummary) -> bool:
        config, waited = self._config, time - self.rest_time
        missing = [die for die in self.open if die.visible_time < time - config.die_rest_seconds]
        is_scooped, is_lifted = 2 * len(missing) > len(self.open), any(die.is_lifted for die in missing)
        # As many dice usually land as were picked up, or as in most throws. What then moves is probably a head.
        picked_count, landed_count = self._count_picked_up(time), sum(not die.is_nudged for die in self.open)
        has_timed_out = waited > config.hidden_die_timeout_seconds
        if has_timed_out and (
            landed_count >= picked_count > 0 or landed_count in dict(self._throw_sizes.most_common(1))
        ):
            return True
        if motion.is_rolling:
            return (is_scooped and is_lifted and len(missing) > 1) or waited > config.roll_timeout_seconds
        if is_scooped or is_lifted:
            return True
        if not has_timed_out and any(die.is_uncertain for die in self.open):
            return False  # It may be in a passing shadow, or spinning so fast that it looks still.
        if any(die.has_tumbled for die in self.open) and landed_count >= picked_count:
            return bool(picked_count) or not motion.is_nearby or has_timed_out
        expects_more = motion.is_nearby or (motion.is_anywhere and landed_count < picked_count)
        return not expects_more or waited > config.next_die_timeout_seconds

    def may_lack_die(self, time: float) -> bool:
        """Return whether fewer have landed than expected, or one is so uncertain that it may be two."""
        expected_count = max([self._count_picked_up(time), *dict(self._throw_sizes.most_common(1))])
        return len(self.open) < expected_count or any(die.is_uncertain for die in self.open)

    def close_throw(self, time: float) -> Throw:
        start_time, rest_time = min(die.rest_time for die in self.open), self.rest_time
        missing = [die for die in self.lying if die.visible_time < time]
        thrown = self._select_thrown(missing)
        has_same_faces = not thrown and self._are_scattered(missing)
        thrown = self.open if has_same_faces else thrown
        self._throw_sizes.update([len(thrown)] if thrown[1:] else [])
        older = [*self.lying, *self._long_missing]
        lying = (*(die for die in older if die.visible_time > start_time), *self.open)
        if any(not die.is_nudged for die in self.open):
            self.lying, self._long_missing = [die for die in older if die.visible_time == time], missing
        self.lying, self.open = [*self.lying, *self.open], []
        return Throw(tuple(thrown), lying, rest_time, has_same_faces)

    def restore_die(self, die: DieTrack) -> None:
        """Record that a known die is visible in its position."""
        if die in self._long_missing:
            self._long_missing.remove(die)
            self.lying.append(die)

    def _count_picked_up(self, time: float) -> int:
        return sum(die.visible_time < time for die in self.lying)

    def _was_hit(self, old: DieTrack, new: DieTrack, *, is_covered: bool) -> bool:
        """Return whether `old`, of this throw, had stopped and was then hit or fell over to become `new`."""
        config = self._config
        max_distance = config.same_position_widths if is_covered else config.collision_widths
        return (
            new.rest_time - old.visible_time < config.collision_seconds
            and new.measure_distance(old.foot) < max_distance
        )

    def _was_nudged(self, old: DieTrack, new: DieTrack) -> bool:
        config, distance = self._config, new.measure_distance(old.foot)
        was_just_there = new.rest_time - old.visible_time < config.collision_seconds
        if old.is_lifted and not was_just_there:
            return False
        if distance < config.same_position_widths:
            return old.may_match_face(new)
        return distance < config.nudge_widths and old.face == new.face and (was_just_there or not new.has_tumbled)

    def _select_thrown(self, missing: Sequence[DieTrack]) -> Sequence[DieTrack]:
        new = [die for die in self.open if not die.is_nudged]
        if any(die.has_tumbled for die in new):
            return new
        # Dice that keep their faces and were not seen to tumble were carried. An illegible one has no face to keep.
        is_legible = all(die.detection.top_face()[1] > self._config.die_probability for die in new)
        if is_legible and Counter(die.face for die in new) <= Counter(die.face for die in missing):
            return ()
        # Under a cup, a die can land by chance where one with the same face lay.
        return self.open if len(new) > len(self.open) / 2 else new

    def _are_scattered(self, missing: Sequence[DieTrack]) -> bool:
        """Return whether the distances between dice that kept their faces have changed, unlike in a slide."""
        new = [die for die in self.open if not die.is_nudged]
        if 2 * len(new) <= len(self.open) or len(new) != len(missing):
            return False
        before, after = (
            sorted(a.measure_distance(b.foot) for a, b in combinations(dice, 2)) for dice in (missing, new)
        )
        has_changed = any(abs(a - b) > self._config.scatter_widths for a, b in zip(before, after, strict=True))
        return len(self.open) == 1 or len(new) < len(self.open) or has_changed


def _find_nearest(die: DieTrack, others: Iterable[DieTrack]) -> DieTrack | None:
    return min(others, key=lambda other: die.measure_distance(other.foot), default=None)
