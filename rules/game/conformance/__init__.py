"""The test that every game must pass. It needs no test library, and knows a game only by what the game declares."""

from random import Random

from rules.game import AnyGame
from rules.game.conformance.camera import check_refereed, check_seated
from rules.game.conformance.faults import Nonconforming
from rules.game.conformance.invariants import (
    check_actions,
    check_options,
    check_position,
    check_rearranged,
    check_stored,
)
from rules.game.conformance.playouts import generate_random_actions, play_to_the_end, rearrange_randomly
from rules.games import GAMES
from rules.position import Position

__all__ = ["Nonconforming", "check_game", "generate_random_actions", "rearrange_randomly"]

_OPENING_ACTION_COUNT, _ENDING_ACTION_COUNT = 120, 20
"""Of a long game, the referee follows so many actions at its start, and so many at its end."""


def check_game(kind: type[AnyGame], players: int | None = None, seed: int = 0) -> None:
    """Play the game `kind` to its end for `players`, or for each player count, and check it.

    Raises Nonconforming. The game is added to `rules.games.GAMES` if it is not there, since its records must find it.
    """
    GAMES.add(kind)
    for count in [players] if players else kind.about.player_counts:
        rng, start = Random(seed + count), Position.start(kind(kind.usual_players(count)))
        check_options(start.game)
        if laid_out := start.game.shuffled(start.state, rng):
            start = start.after(laid_out)
        played = play_to_the_end(start, rng)
        for position, _ in played:
            check_position(position)
        opening, ending = played[:_OPENING_ACTION_COUNT], played[_OPENING_ACTION_COUNT:][-_ENDING_ACTION_COUNT:]
        # An odd stride, or a game of roll and move would be checked only before its rolls.
        for position in [start, *(position for position, _ in (opening + ending)[::11])]:
            check_actions(position, rng)
        check_refereed(opening)
        check_refereed(ending)
        check_stored(played[-1].position)
        check_seated([start, *(played[len(played) * part // 4].position for part in (0, 1, 2, 3))])
        check_rearranged(start, rng)
