"""Referees a whole video, and records each move's time and image and the open questions."""

from collections.abc import Callable
from dataclasses import dataclass

from companion_web.play import other_games
from companion_web.play.session import Session
from companion_web.play.video_comments import VideoComments, format_video_time
from companion_web.play.video_questions import Question, create_question
from rules.actions.rearranging import Rearrangement
from rules.errors import BadInput
from rules.position import Position
from rules.referee import Answer, Kind, Topic, Verdict
from vision.sources import Frame

_QUESTION_TIMEOUT_SECONDS = 2.0
"""The video time for which a question may stay open before its likeliest answer is taken."""

_OUT_OF_SYNC_KINDS = (Kind.ILLEGAL, Kind.UNSURE, Kind.LOST)


@dataclass(frozen=True)
class TimedImage:
    seconds: float
    jpeg: bytes


@dataclass
class _AskedQuestion:
    position: Position
    verdict: Verdict
    seconds: float
    guessed: bool = False


class VideoImport:
    def __init__(self, session: Session, make_jpeg: Callable[[Frame], bytes]) -> None:
        """`session` must have a camera. `make_jpeg` encodes the frames that are kept."""
        self.session = session
        self.move_images: dict[int, TimedImage] = {}
        """The image of each action, by its number."""
        self.fouls: list[TimedImage] = []
        self._make_jpeg = make_jpeg
        self._comments = VideoComments(session)
        self._last_imaged_position = session.position
        self._questions: list[_AskedQuestion] = []
        self._last_frame: Frame | None = None
        self._followed_until = 0.0
        self._other_games: other_games.Games = ()
        """The games that the table last looked like. By the last frame, their starting position is gone."""

    def on_frame(self, frame: Frame) -> None:
        session, self._last_frame = self.session, frame
        verdicts = session.on_frame(frame.picture, frame.time)
        self._other_games = session.other_games or self._other_games
        if asked := self._track_question(frame.time):
            may_settle_itself = session.verdict and session.verdict.topic in (Topic.DICE, Topic.UNSEEN_ROLL)
            if frame.time - asked.seconds >= _QUESTION_TIMEOUT_SECONDS and not may_settle_itself:
                self._guess_answer(asked)
        self._capture_move_images(frame)
        self._comments.add_timestamps(verdicts, frame.time)
        self.fouls += [TimedImage(frame.time, self._make_jpeg(frame)) for it in verdicts if it.kind is Kind.ILLEGAL]
        if not (session.verdict and session.verdict.kind in _OUT_OF_SYNC_KINDS):
            self._followed_until = frame.time

    def finish(self) -> list[Question]:
        """Return the questions whose answers were guessed, and any others that the rest of the video leaves open."""
        if (last := self._last_frame) and (asked := self._track_question(last.time)):
            self._guess_answer(asked)
            self._capture_move_images(last)
        end, questions = self.session.position, {}
        for asked in self._questions:
            question = create_question(end, asked.position, asked.verdict.reason, asked.verdict.choices)
            if question and (asked.guessed or question.is_open(end)):
                questions[question.number] = question
        return list(questions.values())

    def collect_warnings(self) -> list[str]:
        """Return a warning if the table was out of sync at the end. Raises BadInput if no game was seen."""
        session, verdict = self.session, self.session.verdict
        title = session.position.game.about.title
        if (others := self._other_games) and session.setting_up:
            raise BadInput(
                f"{other_games.describe_mismatch(session.position.game, others)} Send it again as that game."
            )
        if session.setting_up and verdict:
            advice = "Check the game, and whether the film starts in mid-game."
            raise BadInput(f"The start of {title} was never seen on the table. {advice}")
        if session.setting_up and session.camera and session.camera.tracker.view.corners:
            raise BadInput("The table never came to rest. Film it from a stand, and begin before the first move.")
        if session.setting_up:
            raise BadInput(f"No board for {title} was found. Check the game, and that all four corners are in view.")
        if not session.position.length:
            raise BadInput(f"{title} was set up, but no move was seen. Check that this is the whole film.")
        if not (verdict and verdict.kind in _OUT_OF_SYNC_KINDS) or session.position.outcome:
            return []
        since = format_video_time(self._followed_until)
        return [f"From {since} to the end of the film, the table did not match the game. {verdict.reason}"]

    def _track_question(self, seconds: float) -> _AskedQuestion | None:
        position, verdict = self.session.position, self.session.verdict
        if self.session.setting_up or position.outcome or not (verdict and verdict.choices):
            return None
        last = self._questions[-1] if self._questions else None
        if not (last and last.position is position and _list_choice_texts(last.verdict) == _list_choice_texts(verdict)):
            self._questions.append(_AskedQuestion(position, verdict, seconds))
        return self._questions[-1]

    def _guess_answer(self, asked: _AskedQuestion) -> None:
        """Answer `asked` with its first choice, unless that says that nothing happened."""
        if not asked.guessed and asked.verdict.choices[0].position not in (None, asked.position):
            asked.guessed = True
            self.session.on_tap(Answer(0))

    def _capture_move_images(self, frame: Frame) -> None:
        before, position = self._last_imaged_position, self.session.position
        if position is before:
            return
        self._last_imaged_position = position
        kept = _count_common_actions(before, position)
        self.move_images = {number: still for number, still in self.move_images.items() if number <= kept}
        if position.length > kept:
            asked = self._questions[-1] if self._questions else None
            seconds = asked.seconds if asked and asked.guessed and asked.position is before else frame.time
            self.move_images |= dict.fromkeys(
                range(kept + 1, position.length + 1), TimedImage(seconds, self._make_jpeg(frame))
            )
        # A foul joins the record only when the reply shows that it stands.
        for number, played in enumerate(position.since(kept), kept + 1):
            if isinstance(played.action, Rearrangement) and played.action.turn is None and self.fouls:
                self.move_images[number] = self.fouls[-1]


def _list_choice_texts(verdict: Verdict) -> list[str]:
    return [choice.words for choice in verdict.choices]


def _count_common_actions(one: Position, other: Position) -> int:
    """Return how many leading actions have the same notation. Reseating replays a game, so identity cannot be used."""
    pairs = zip(one.history, other.history, strict=False)
    differ = (index for index, (a, b) in enumerate(pairs) if a.action.notation != b.action.notation)
    return next(differ, min(one.length, other.length))
