"""Adds timestamps to the comments of a game that is read from a video."""

from collections.abc import Sequence
from dataclasses import replace

from companion_web.play.session import Session
from rules.records import Comment
from rules.referee import Kind, Verdict
from rules.text.names import sanitize_text


class VideoComments:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._timed = set(session.notes.comments)
        self._foul: tuple[str, float] | None = None
        """The reason and the time of the last foul, until a comment tells of it."""

    def add_timestamps(self, verdicts: Sequence[Verdict], seconds: float) -> None:
        """Prefix each new comment with its time. Call it with the `verdicts` of each frame, which is at `seconds`."""
        notes = self._session.notes
        if not self._timed.issuperset(notes.comments):
            comments = tuple(it if it in self._timed else self._add_time(it, seconds) for it in notes.comments)
            self._session.notes, self._timed = replace(notes, comments=comments), set(comments)
        for verdict in verdicts:
            if verdict.kind is Kind.ILLEGAL:
                self._foul = sanitize_text(verdict.reason), seconds

    def _add_time(self, comment: Comment, seconds: float) -> Comment:
        """A foul's comment is written when it is put back or let stand, but has the time at which it was made."""
        if self._foul and self._foul[0] in comment.text:
            seconds, self._foul = self._foul[1], None
        return comment._replace(text=f"At {format_video_time(seconds)}: {comment.text}")

    def add_question_comments(self, verdicts: Sequence[Verdict]) -> None:
        """Add a comment for each question or loss of track in `verdicts`. Call it before `add_timestamps`."""
        session = self._session
        for verdict in verdicts:
            if verdict.kind in (Kind.UNSURE, Kind.LOST) and not session.setting_up:
                choices = " / ".join(choice.words for choice in verdict.choices)
                words = f"{verdict.reason} ({choices})" if verdict.kind is Kind.UNSURE else verdict.reason
                session.notes = session.notes.with_comment(session.position.length, words)


def format_video_time(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
