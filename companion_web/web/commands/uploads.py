"""Commands for an uploaded video or photo."""

from dataclasses import replace
from typing import Annotated

import msgspec

from companion_web.json_types import Json
from companion_web.play.editing import serialize_pieces
from companion_web.play.photo import infer_table
from companion_web.play.session import Session
from companion_web.runtime.companion import Companion
from companion_web.storage.board_templates import find_saved_template
from companion_web.views.film_questions import VIDEO_QUESTIONS_KEY, load_open_questions
from companion_web.views.game import describe_game
from companion_web.web.commands.base import Command
from rules.errors import BadInput
from rules.games import find_game
from rules.records import Record
from vision.pictures import read_picture


class _UploadCommand(Command, frozen=True):
    upload: str
    game: str
    players: str = ""
    count: Annotated[int, msgspec.Meta(ge=0)] = 0
    options: dict[str, str] = msgspec.field(default_factory=dict)

    def create_session(self) -> Session:
        kind = find_game(self.game)
        return Session.start(kind, kind.read_players(self.players), self.options, self.count)


class OpenPhoto(_UploadCommand, frozen=True):
    """Creates a game with the colours in a photo, and returns its pieces as a draft, since one may be misread."""

    needs_shown_game = True

    preview: bool = False
    """Leave the game in hand alone until an `edit` at the new game's moment confirms the pieces."""

    def run(self, companion: Companion) -> Json:
        from vision.detection.single_image import read_single_image  # A game by tapping need not load ONNX Runtime.

        game, upload = self.create_session().position.game, companion.uploads.take(self.upload)
        template = find_saved_template(companion.cameras.saved_boards, game)
        with upload.consume_file() as path:
            labels, advice = read_single_image(
                companion.cameras.load_eye(), read_picture(path), upload.name, game.board, template
            )
        start, bags = infer_table(labels, game, named=bool(self.players))
        session = Session(start)
        if self.preview:
            companion.games.preview = session
        else:
            companion.games.play_by_tapping(session)
        notice = " ".join([f"This was read from {upload.name}. Check each piece, and whose turn it is.", *advice])
        pieces = serialize_pieces(session.position, bags)
        return {"gameId": session.id, "game": describe_game(session, ""), "pieces": pieces, "notice": notice}


class ImportVideo(_UploadCommand, frozen=True):
    underway: bool = False
    """Whether the video starts in mid-game."""

    def run(self, companion: Companion) -> None:
        session, cameras = self.create_session(), companion.cameras
        session.seats = replace(session.seats, from_table=self.underway)
        camera = session.use_camera(cameras.make_tracker(session))
        camera.use_template(find_saved_template(cameras.saved_boards, session.position.game))
        companion.video_imports.start_import(companion.uploads.take(self.upload), session)


class CancelImport(Command, frozen=True):
    def run(self, companion: Companion) -> None:
        companion.video_imports.cancel()


class SettleQuestion(Command, frozen=True):
    game: str
    number: int
    words: str
    sure: bool = False
    """Whether the players agree to drop the later moves that become illegal."""

    def run(self, companion: Companion) -> Json | None:
        store = companion.store
        if companion.games.game_id == self.game:
            raise BadInput("This game is being played. Close this, and tap the move in its list to correct it.")
        (position, notes), questions = store.games.load_record(self.game), load_open_questions(store, self.game)
        asked = [(it, option) for it in questions for option in it.options if (it.number, option.words) == self._answer]
        if not asked:
            raise BadInput("That question has been settled already. Open the game again.")
        question, option = asked[0]
        after, lost = question.apply_option(position, option)
        if lost and not self.sure:
            return {"lost": lost}
        store.games.rewrite(self.game, Record(after, notes.follow_correction(position, after)))
        store.pictures.delete(self.game, after=after.length)
        store.extras.set(
            self.game, VIDEO_QUESTIONS_KEY, msgspec.to_builtins([it for it in questions if it != question])
        )
        return None

    @property
    def _answer(self) -> tuple[int, str]:
        return self.number, self.words
