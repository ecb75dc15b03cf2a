"""Computes a hint: a good action and the reason for it."""

from dataclasses import dataclass

from rules.game import Action
from rules.opponent.player import LEVELS, TOP_LEVEL, Decision, Level, select_choice
from rules.opponent.reasons import explain_action
from rules.opponent.tree import Checkpoint, Choice, group_choices, noop_checkpoint
from rules.position import Position


@dataclass(frozen=True)
class Hint:
    action: Action | None
    """The best of the position's `actions`, if it has any."""

    reason: str

    roll: bool = False
    """To roll is better than that, or is all there is to do."""


def compute_hint(
    position: Position, level: Level = LEVELS[TOP_LEVEL], seed: int = 0, checkpoint: Checkpoint = noop_checkpoint
) -> Hint:
    """Return the action that `level` would take. With secret hands, it may use any card that the player might hold."""
    if position.outcome:
        return Hint(None, f"The game is over. {position.outcome.reason}")
    choices = group_choices(position.game, position.state, position.actions)
    if not choices:
        return Hint(None, "The pieces must be laid out first.")
    decision = select_choice(position, choices, level, seed, checkpoint)
    if decision.action:
        return Hint(decision.action, _explain_decision(position, choices, decision.action, decision))
    if listed := [choice for choice in choices if choice.actions]:
        otherwise = select_choice(position, listed, level, seed, checkpoint).action
        return Hint(otherwise, "Rolling looks better. This is the best move without a roll.", roll=True)
    kept = " ".join(map(str, decision.keep))
    return Hint(None, f"Keep {kept}, and roll the rest." if kept else "Roll: there is nothing to choose yet.", True)


def _explain_decision(position: Position, choices: list[Choice], action: Action, decision: Decision) -> str:
    is_chance_outcome = any(choice.actions[1:] and action in choice.actions for choice in choices)
    if not choices[1:]:
        return "Chance decides this: there is nothing to choose." if is_chance_outcome else "It is the only move."
    if is_chance_outcome:
        reason = "It is the best on average, though chance decides what turns up."
    elif not (reason := explain_action(position, action, decision.continuation)):
        reason = "This level sometimes picks at random." if decision.is_random else "It leaves the best position found."
    return f"{reason} It needs those cards in hand." if position.game.unseen_cards(position.state) else reason
