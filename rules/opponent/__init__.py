"""The computer opponent, hints and reviews. One search serves every game, through `rules.game` alone."""

from rules.opponent.hints import Hint, compute_hint
from rules.opponent.player import LEVELS, TOP_LEVEL, Decision, Level, apply_decision, decide
from rules.opponent.reviews import Review, Swing, compute_review
from rules.opponent.seats import BOTS, get_bot_level

__all__ = [
    "BOTS",
    "LEVELS",
    "TOP_LEVEL",
    "Decision",
    "Hint",
    "Level",
    "Review",
    "Swing",
    "apply_decision",
    "compute_hint",
    "compute_review",
    "decide",
    "get_bot_level",
]
