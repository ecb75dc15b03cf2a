"""The record line `virtual ACTION`: an action whose cards were dealt by the computer, and never lay on the table."""

from collections.abc import Hashable
from dataclasses import dataclass

from rules.errors import Illegal
from rules.game import Action, AnyGame

PREFIX = "virtual "


@dataclass(frozen=True, kw_only=True)
class VirtualPlay(Action):
    action: Action
    """The same action, played with real cards."""


def make_virtual(game: AnyGame, state: Hashable, action: Action) -> Action:
    """Return `action` as a `VirtualPlay`, or unchanged if it plays no card from a secret hand."""
    if set(game.unseen_cards(state)).isdisjoint(action.notation.split()):
        return action
    return VirtualPlay(PREFIX + action.notation, action.words, action.cells, action.also, action=action)


def read_virtual_play(game: AnyGame, state: Hashable, text: str) -> Action | None:
    """Return the action that normalized `text` names, or None if it lacks `PREFIX`. Raises Unreadable or Illegal."""
    if not text.startswith(PREFIX):
        return None
    action = make_virtual(game, state, game.read(state, text.removeprefix(PREFIX)))
    if not isinstance(action, VirtualPlay):
        raise Illegal('Only a card from a hand can be virtual. Leave out "virtual".')
    return action
