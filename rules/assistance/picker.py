"""Lets players select an action one button at a time, such as a card by its suit and then its rank."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rules.game import Action
from rules.position import Position


@dataclass(frozen=True)
class Offer:
    """A button for selecting an action."""

    label: str

    notation: str | None
    """The action to play if this button completes one. If None, append `label` to the picks and ask again."""


def list_offers(position: Position, picked: Sequence[str] = (), among: Iterable[Action] | None = None) -> list[Offer]:
    """Return the buttons that follow `picked`, for the actions `among` or else those of `position`."""
    groups: dict[str, list[Action]] = defaultdict(list)
    for action in position.actions_to_offer(picked) if among is None else among:
        if extends_picks(action, picked):
            groups[action.picks[len(picked)]].append(action)
    # Only an action's last button plays it, so that nothing is recorded that was not named.
    return [
        Offer(label, first.notation if not others and len(first.picks) == len(picked) + 1 else None)
        for label, (first, *others) in groups.items()
    ]


def extends_picks(action: Action, picked: Sequence[str]) -> bool:
    """Return whether `picked` is a proper prefix of `action.picks`."""
    return len(action.picks) > len(picked) and action.picks[: len(picked)] == tuple(picked)
