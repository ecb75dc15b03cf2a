"""Commands that end a player's game. They name the game and no moment, since they hold in any position."""

from companion_web.play.session import Session
from companion_web.runtime.companion import Companion
from companion_web.runtime.game_service import StaleCommand
from companion_web.web.commands.base import Command
from rules.actions.withdrawal import create_withdrawal
from rules.errors import BadInput
from rules.position import DRAW
from rules.referee import Tapped


class _EndingCommand(Command, frozen=True):
    game: str
    """The id of the game that the page showed."""

    def get_session(self, companion: Companion) -> Session:
        """Return the current session. Raise StaleTap if it is not that of `game`, or if the game is over."""
        session = companion.games.get_session()
        if session.id != self.game or session.position.outcome:
            raise StaleCommand("The game ended before that tap, so nothing was done.")
        return session


class Resign(_EndingCommand, frozen=True):
    seat: str
    """The player's colour, or their name in the record."""

    def run(self, companion: Companion) -> None:
        session = self.get_session(companion)
        game = session.position.game
        if self.seat not in game.players:
            raise BadInput(f'No seat is called "{self.seat}". The seats are {", ".join(game.players)}.')
        session.on_tap(Tapped(create_withdrawal(game, game.players.index(self.seat)).notation))


class AgreeDraw(_EndingCommand, frozen=True):
    def run(self, companion: Companion) -> None:
        self.get_session(companion).on_tap(Tapped(DRAW.notation))
