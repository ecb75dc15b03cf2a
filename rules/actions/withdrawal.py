"""The record line `withdraw NAME`, by which any player may leave at any time."""

from dataclasses import dataclass

from rules.errors import Illegal, Unreadable
from rules.game import Action, AnyGame
from rules.layout import Side
from rules.text.notation import normalize_notation


@dataclass(frozen=True)
class Withdrawal(Action):
    side: Side = 0


def create_withdrawal(game: AnyGame, side: Side) -> Withdrawal:
    return Withdrawal(f"withdraw {game.players[side]}", "Withdraws", side=side)


def read_withdrawal(game: AnyGame, text: str) -> Withdrawal | None:
    """Parse normalized `text` as a withdrawal by colour or name, or return None for another kind of action."""
    verb, _, name = text.partition(" ")
    if verb != "withdraw":
        return None
    if not name:
        raise Unreadable(f'Say who withdraws, as in "withdraw {game.players[0]}".')
    sides = {
        normalize_notation(known): side for names in (game.names, game.players) for side, known in enumerate(names)
    }
    if name not in sides:
        raise Illegal(f'Nobody is called "{name}". The players are {", ".join(game.players)}.')
    return create_withdrawal(game, sides[name])
