"""Deals the computer's cards from a seed and the history, so that take-backs and restarts deal the same again."""

from random import Random

from rules.layout import Side
from rules.position import Position


def deal_hand(position: Position, side: Side, seed: int) -> frozenset[str]:
    """Return the hand of `side` at `position`.

    Real hands are unknown, so a dealt card that another player then plays is replaced.
    """
    game, hand = position.game, list[str]()
    if not game.unseen_cards(position.state):
        return frozenset()
    for at in reversed(list(position.back())):
        played = at.last.action.notation.split() if at.last else []
        hand = [card for card in hand if card not in played][: (size := game.hand_size(at.state, side))]
        if len(hand) < size:
            gone = {*hand, *game.get_virtual_discards(at.state)}
            pile = [card for card in game.unseen_cards(at.state) if card not in gone]
            hand += Random(f"deal {seed} {side} {at.length}").sample(pile, min(size - len(hand), len(pile)))
    return frozenset(hand)
