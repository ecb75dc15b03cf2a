"""Commands that start, pause and end games."""

from typing import Annotated

import msgspec

from companion_web.json_types import Json
from companion_web.play.dice import roll_off
from companion_web.play.session import Session
from companion_web.play.starting import set_first_player
from companion_web.runtime.companion import Companion
from companion_web.web.commands.base import Command, MomentCommand
from rules.games import find_game


class Start(Command, frozen=True):
    needs_shown_game = True

    game: str
    players: str = ""
    names: tuple[str, ...] = ()
    count: Annotated[int, msgspec.Meta(ge=0)] = 0
    options: dict[str, str] = msgspec.field(default_factory=dict)
    camera: str | None = ""
    """None is the one used last."""
    stand_ins: bool = msgspec.field(default=False, name="standIns")

    def prepare(self, companion: Companion) -> None:
        companion.cameras.preopen_stream(self.camera)

    def run(self, companion: Companion) -> None:
        players = find_game(self.game).read_players(self.players)
        companion.games.start(
            self.game, players, self.options, self.camera, self.count, self.names, stand_ins=self.stand_ins
        )
        companion.store.settings.set_lobby_choice(companion.games.get_session().position.game, named=bool(players))


class PlayDemo(Command, frozen=True):
    needs_shown_game = True

    def run(self, companion: Companion) -> None:
        companion.games.play_demo()


class Rematch(Command, frozen=True):
    needs_shown_game = True

    def run(self, companion: Companion) -> None:
        companion.games.rematch()


class Resume(Command, frozen=True):
    needs_shown_game = True

    game: str = ""

    def run(self, companion: Companion) -> None:
        companion.games.resume(self.game)


class NamePlayers(Command, frozen=True):
    game: str
    names: tuple[str, ...]

    def run(self, companion: Companion) -> None:
        companion.games.name_players(self.game, self.names)
        if companion.games.game_id == self.game:
            companion.store.settings.remember_names(companion.games.get_session().position.game.names)


class Delete(Command, frozen=True):
    for_guests = False

    game: str

    def run(self, companion: Companion) -> None:
        companion.games.delete(self.game)


class Leave(Command, frozen=True):
    needs_shown_game = True

    def run(self, companion: Companion) -> None:
        companion.games.leave()


class Pause(Command, frozen=True):
    needs_shown_game = True

    paused: bool

    def run(self, companion: Companion) -> None:
        companion.games.get_session().pause(self.paused)


class UseRealDice(Command, frozen=True):
    real: bool

    def run(self, companion: Companion) -> None:
        companion.computer.use_real_dice(self.real)


class AcceptSetup(MomentCommand, frozen=True):
    def apply(self, session: Session) -> None:
        session.start_anyway()


class RollOff(MomentCommand, frozen=True):
    def apply(self, session: Session) -> Json:
        game = session.position.game
        faces = roll_off(len(game.players))
        winner = faces.index(max(faces))
        set_first_player(session, winner)
        return {"rolls": [{"name": game.name(side), "face": face} for side, face in enumerate(faces)], "winner": winner}
