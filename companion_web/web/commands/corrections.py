"""Commands that overrule the referee. Some return their options when sent without a choice."""

from typing import ClassVar

from companion_web.json_types import Json
from companion_web.play import corrections, editing
from companion_web.play.session import Session
from companion_web.play.starting import start_from_table
from companion_web.runtime.companion import Companion
from companion_web.runtime.game_service import StaleCommand
from companion_web.storage.settings import Setting
from companion_web.views.game import compute_moment
from companion_web.web.commands.base import Command, MomentCommand
from rules.errors import BadInput
from rules.referee import Standing


class TakeBack(MomentCommand, frozen=True):
    number: int

    def apply(self, session: Session) -> None:
        session.overrule(corrections.take_back(session.position, self.number))


class Redo(MomentCommand, frozen=True):
    def apply(self, session: Session) -> None:
        session.redo()


class SetStrictMode(Command, frozen=True):
    """Sets whether a foul must be undone even when play goes on, for this game and later ones."""

    strict: bool

    def run(self, companion: Companion) -> None:
        companion.store.settings.set(Setting.STRICT, "yes" if self.strict else "no")
        if session := companion.games.current:
            session.match.strict = self.strict


class StartFromTable(MomentCommand, frozen=True):
    def apply(self, session: Session) -> Json:
        start_from_table(session)
        return {"started": not session.setting_up}


class Correct(MomentCommand, frozen=True):
    number: int
    notation: str | None = None
    sure: bool = False
    """Whether the players agree to drop the later moves that become illegal."""

    def apply(self, session: Session) -> Json | None:
        if self.notation is None:
            return {"options": list(corrections.list_alternatives(session.position, self.number).items())}
        overruling, lost = corrections.correct_action(session.position, self.number, self.notation)
        if lost and not self.sure:
            return {"lost": lost}
        session.overrule(overruling)
        return None


class Misread(MomentCommand, frozen=True):
    notation: str | None = None
    words: str | None = None

    def apply(self, session: Session) -> Json | None:
        if self.notation is None:
            return _apply_or_list_options(
                session, self.words, corrections.list_misread_options(_get_referee_state(session))
            )
        session.overrule(corrections.correct_misread(_get_referee_state(session), self.notation))
        return None


class FollowTable(MomentCommand, frozen=True):
    words: str | None = None

    def apply(self, session: Session) -> Json | None:
        return _apply_or_list_options(session, self.words, corrections.list_ways_to_follow(_get_referee_state(session)))


class Allow(MomentCommand, frozen=True):
    notation: str

    def apply(self, session: Session) -> None:
        action = editing.find_allow_action(session)
        if not action or action.notation != self.notation:
            raise StaleCommand("The table has changed since that was offered. Look again.")
        session.overrule(editing.create_overruling(session.position, action))


class Edit(MomentCommand, frozen=True):
    """Applies `pieces` as an edit.

    Without them, returns a draft of the position or, if `seen`, of the camera's table.
    """

    error_messages: ClassVar[dict[str, str]] = {"pieces": editing.INVALID_PIECE_MESSAGE}

    pieces: tuple[editing.DraftPiece, ...] | None = None
    turn: int | None = None
    seen: bool = False

    def run(self, companion: Companion) -> Json | None:
        games = companion.games
        if games.preview is None or compute_moment(games.preview) != self.moment:
            return super().run(companion)
        # First on a copy, so that pieces that are refused leave the game in hand alone.
        if draft := self.apply(Session(games.preview.position)):
            return draft
        games.play_by_tapping(games.preview)
        games.preview = None
        return self.apply(games.get_session())

    def apply(self, session: Session) -> Json | None:
        if self.pieces is None:
            return editing.create_draft(session, seen=self.seen)
        if action := editing.create_edit_action(session.position, self.pieces, self.turn):
            session.overrule(editing.create_overruling(session.position, action))
        return None


def _apply_or_list_options(session: Session, words: str | None, options: corrections.Corrections) -> Json | None:
    if words is None:
        return {"options": list(options)}
    if words not in options:
        raise StaleCommand("The table has changed since that was offered. Close this and look again.")
    session.overrule(options[words])
    return None


def _get_referee_state(session: Session) -> Standing:
    if not session.following:
        raise BadInput("The camera is not following the game now. Tap a move in the list to correct it.")
    return session.standing
