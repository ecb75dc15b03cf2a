"""Chooses which dice to keep in a partial re-roll."""

from itertools import combinations
from random import Random
from statistics import fmean

from rules.opponent.tree import compute_lead
from rules.pieces import Face
from rules.position import Position

_SAMPLE_COUNT = 40


def choose_dice_to_keep(position: Position, seed: int) -> tuple[Face, ...]:
    game, roll = position.game, position.roll
    if not (roll and roll.held):
        return ()
    rng = Random(seed)
    throws = [rng.choices(game.die_kinds[0].faces, k=roll.count) for _ in range(_SAMPLE_COUNT)]

    def estimate_value(kept: tuple[Face, ...]) -> float:
        ends = (position.after_roll([*kept, *throw[len(kept) :]]) for throw in throws)
        return fmean(compute_lead(game.evaluate(end.state), position.turn) for end in ends)

    held = sorted(roll.held, key=str)
    return max(
        dict.fromkeys(kept for count in range(roll.count) for kept in combinations(held, count)), key=estimate_value
    )
