"""Commands that choose the camera, mark the board, and control which images are stored."""

from typing import ClassVar

from companion_web.play.board_calibration import read_corners, read_tapped_map
from companion_web.runtime.camera_manager import NO_FRAME_MESSAGE
from companion_web.runtime.companion import Companion
from companion_web.web.commands.base import Command
from rules.errors import BadInput

_INVALID_POINT_MESSAGE = "Each mark on the picture needs an x and a y. Reload the page."

_Pixels = tuple[tuple[float, float], ...]


class ChooseCamera(Command, frozen=True):
    needs_shown_game = True

    camera: str | None = None

    def prepare(self, companion: Companion) -> None:
        companion.cameras.preopen_stream(self.camera)

    def run(self, companion: Companion) -> None:
        companion.games.choose_camera(self.camera)


class SetMirrored(Command, frozen=True):
    needs_shown_game = True

    mirrored: bool

    def run(self, companion: Companion) -> None:
        companion.cameras.set_mirrored(companion.games.get_session(), is_mirrored=self.mirrored)


class MarkCorners(Command, frozen=True):
    needs_shown_game = True
    error_messages: ClassVar[dict[str, str]] = {"corners": _INVALID_POINT_MESSAGE}

    corners: _Pixels = ()

    def run(self, companion: Companion) -> None:
        session = companion.games.get_session()
        if session.camera is None:
            raise BadInput(NO_FRAME_MESSAGE)
        companion.cameras.mark_board(session, read_corners(self.corners))


class MarkMap(Command, frozen=True):
    needs_shown_game = True
    error_messages: ClassVar[dict[str, str]] = dict.fromkeys(("corners", "places", "groups"), _INVALID_POINT_MESSAGE)

    corners: _Pixels
    width: int
    height: int
    places: _Pixels
    groups: tuple[_Pixels, ...]

    def run(self, companion: Companion) -> None:
        games, corners = companion.games, read_corners(self.corners)
        size = self.width, self.height
        games.change_map(read_tapped_map(games.get_session().position.game, corners, size, self.places, self.groups))
        companion.cameras.mark_board(games.get_session(), corners)


class ForgetBoard(Command, frozen=True):
    for_guests = False

    board: str

    def run(self, companion: Companion) -> None:
        companion.cameras.delete_board(self.board)


class ForgetDeck(Command, frozen=True):
    for_guests = False

    game: str

    def run(self, companion: Companion) -> None:
        companion.store.decks.delete_deck(self.game)


class KeepTrainingPictures(Command, frozen=True):
    for_guests = False

    consent: bool

    def run(self, companion: Companion) -> None:
        companion.autosave.set_training_image_consent(self.consent)


class KeepMovePictures(Command, frozen=True):
    for_guests = False

    consent: bool

    def run(self, companion: Companion) -> None:
        companion.autosave.set_move_image_consent(self.consent)
