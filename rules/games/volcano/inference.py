"""Infers a turn from the table that it leaves. Quiet steps are too fast to see, and too many to enumerate."""

import heapq
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from rules.game import Action
from rules.games.volcano import notation
from rules.games.volcano.eruptions import (
    SQUARES,
    Caps,
    State,
    apply_power_play,
    apply_step,
    compute_lines,
    generate_steps,
    would_erupt,
)
from rules.games.volcano.tops import CAP_COUNT, create_token, find_caps
from rules.layout import Bags
from rules.parts.squares import compute_offset
from rules.pieces import Cell, Piece

Step = tuple[Cell, Cell]

_MAX_QUIET_STEPS, _MAX_QUIET_STEPS_WITH_MISMATCH, _MAX_EXPANDED_NODES = 10, 3, 250
_MAX_MISMATCHES, _MAX_ENDINGS = 2, 6


def infer_turns(state: State, seen: Bags) -> Iterator[list[Action]]:
    """Yield complete or partial turns that put the caps where `seen` has them, and nearly match its other tops."""
    caps = find_caps(seen)
    if len(caps) != CAP_COUNT:
        return
    endings: list[tuple[int, tuple[Piece, Cell] | None, Step | None]]
    endings = [(mismatch_count, None, step) for mismatch_count, step in _generate_endings(state, caps, seen)]
    endings += [
        (mismatch_count, play, step)
        for play in (
            _generate_power_plays(state, caps, seen) if all(mismatch_count for mismatch_count, _, _ in endings) else ()
        )
        for mismatch_count, step in _generate_endings(apply_power_play(state, *play), caps, seen)
    ]
    for mismatch_count, play, step in sorted(endings, key=lambda ending: (ending[0], bool(ending[1])))[:_MAX_ENDINGS]:
        if not (play or step) and _is_about_to_erupt(state, caps):
            continue
        # With steps enough, nearly any foul could pass for a turn that is not quite finished.
        if turn := _build_turn(
            state, caps, play, step, _MAX_QUIET_STEPS_WITH_MISMATCH if mismatch_count else _MAX_QUIET_STEPS
        ):
            yield turn


def find_quiet_path(state: State, goal: Caps, max_steps: int) -> list[Step] | None:
    """Return the fewest quiet steps that bring the caps to `goal`, by A*, or None if they exceed `max_steps`."""
    queue: list[tuple[int, int, list[Step], Caps]] = [(0, 0, [], state.caps)]
    visited = {state.caps}
    for _ in range(_MAX_EXPANDED_NODES):
        if not queue:
            break
        *_, path, caps = heapq.heappop(queue)
        if caps == goal:
            return path
        for source, target in generate_steps(caps):
            moved = caps - {source} | {target}
            if moved not in visited and not would_erupt(state, caps, source, target):
                visited.add(moved)
                estimate, longer = _estimate_steps(moved, goal), [*path, (source, target)]
                if len(longer) + estimate <= max_steps:
                    heapq.heappush(queue, (len(longer) + estimate, estimate, longer, moved))
    return None


def count_mismatched_tops(state: State, seen: Bags) -> int:
    """Return the number of uncapped squares whose top differs between `state` and `seen`."""
    return sum(
        tuple(map(create_token, stack[-1:])) != seen.get(cell, ())
        for cell, stack in zip(SQUARES, state.stacks, strict=True)
        if cell not in state.caps
    )


def _is_about_to_erupt(state: State, caps: Caps) -> bool:
    """Return whether `caps` differs from `state` by one erupting step, in which case the flow is probably still to
    come.
    """
    if len(caps - state.caps) != 1:
        return False
    (source,), (target,) = state.caps - caps, caps - state.caps
    return target in compute_lines(source) and would_erupt(state, state.caps, source, target)


def _generate_endings(state: State, caps: Caps, seen: Bags) -> Iterator[tuple[int, Step | None]]:
    """Return the mismatch count of ending with no eruption, and with each eruption that could have placed one of
    `caps`.
    """
    ends: list[tuple[State, Step | None]] = [(replace(state, caps=caps), None)]
    for target, source in generate_steps(caps):
        before = caps - {target} | {source}
        if would_erupt(state, before, source, target):
            ends.append((apply_step(replace(state, caps=before), source, target), (source, target)))
    return (
        (mismatch_count, step)
        for end, step in ends
        if (mismatch_count := count_mismatched_tops(end, seen)) <= _MAX_MISMATCHES
    )


def _generate_power_plays(state: State, caps: Caps, seen: Bags) -> Iterator[tuple[Piece, Cell]]:
    changed = [cell for cell in SQUARES if tuple(map(create_token, state.get_stack(cell)[-1:])) != seen.get(cell, ())]
    changed = [cell for cell in changed if cell not in caps]
    shown = {seen.get(cell) for cell in changed}
    held = () if state.has_placed else dict.fromkeys(state.captured[state.turn])
    return product((piece for piece in held if (create_token(piece),) in shown), changed)


def _build_turn(
    state: State, caps: Caps, play: tuple[Piece, Cell] | None, step: Step | None, max_steps: int
) -> list[Action] | None:
    """Return the actions of a turn, or None.

    A power play comes first if its square is free then, and otherwise after the quiet steps.
    """
    goal = caps - {step[1]} | {step[0]} if step else caps
    is_play_first = play is not None and play[1] not in state.caps
    placed = apply_power_play(state, *play) if play else state
    path = find_quiet_path(placed if is_play_first else state, goal, max_steps)
    if path is None or (play and not is_play_first and play[1] in goal):
        return None
    quiet, power = (
        [notation.create_quiet_step(*quiet_step) for quiet_step in path],
        [notation.create_power_play(*play)] if play else [],
    )
    eruption = [notation.create_step(replace(placed, caps=goal), *step)] if step else []
    return [*power, *quiet, *eruption] if is_play_first else [*quiet, *power, *eruption]


def _estimate_steps(caps: Caps, goal: Caps) -> int:
    return sum(min(max(map(abs, compute_offset(cap, free))) for free in goal - caps) for cap in caps - goal)
