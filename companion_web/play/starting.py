"""Choices before the first move: the board, the first player, and starting from the table as it stands."""

from collections.abc import Mapping
from dataclasses import replace

from companion_web.play.session import Session
from rules.errors import BadInput
from rules.game import AnyGame
from rules.position import Position
from rules.referee import Verdict
from rules.seating import PutFirst
from rules.seating.renaming import with_first_player


def restart_with_options(session: Session, options: Mapping[str, str]) -> Session:
    """Return a new session for the same players with `options` changed. Raises BadInput once play has begun."""
    game = session.position.game
    if session.position.length:
        raise BadInput("The board cannot be changed once play has begun. Start a new game.")
    players = game.players if session.seats.named else ()
    return Session.start(
        type(game), players, {**game.options, **options}, len(game.players), game.names, stand_ins=session.stand_ins
    )


def may_roll_off(session: Session) -> bool:
    """Return whether no move has been made and the players' colours are known."""
    known = session.seats.named or session.camera is None or bool(session.position.bags)
    return known and session.position.length == 0 and not session.setting_up


def rotate_seats(game: AnyGame, side: int) -> AnyGame:
    """Return `game` with `side` first in the turn order. Each player keeps their name and their place on the board."""
    return with_first_player(Position.start(game), side).game.with_options(game.rotate_options(side))


def set_first_player(session: Session, side: int) -> None:
    """Make `side` the first player, as after a roll-off. Raises BadInput unless `may_roll_off`."""
    if not may_roll_off(session):
        raise BadInput("Who starts is settled once the table is set up, and before the first move.")
    if session.anyone_may_start and (names := session.position.game.names) and all(names):
        session.name_players(names[side:] + names[:side])  # Their colours are not known until one of them moves.
    else:
        game = rotate_seats(session.position.game, side)
        session.seat(PutFirst(side))
        session.match.restart(Position.start(game))
    session.match.refused_tap = None
    session.rejudge_last_reading()


def start_from_table(session: Session) -> list[Verdict]:
    """Start a game that has no moves from the camera's table, if the game can hold it. Return the verdicts."""
    if session.position.length or not (session.setting_up and session.camera and session.camera.reading):
        raise BadInput("The camera has not read the table yet. Bring the whole board into view.")
    if session.stand_ins:
        raise BadInput("The camera cannot tell what a stand-in stands for. Set the position with Edit instead.")
    session.seats = replace(session.seats, from_table=True)
    verdicts = session.set_up(session.camera.reading)
    session.seats = replace(session.seats, from_table=False)
    return verdicts
