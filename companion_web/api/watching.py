"""Referees a camera, stream or video without the page."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from math import inf
from os import PathLike, fspath
from pathlib import Path

from companion_web.api.games import normalize_options
from companion_web.catalogue import board_named
from companion_web.play import other_games
from companion_web.play.camera_link import create_tracker
from companion_web.play.session import Session
from companion_web.play.table_in_view import describe_covered_cells
from companion_web.play.taps import make_due_taps, read_taps
from companion_web.play.timeouts import MISMATCH_TIMEOUT_SECONDS
from companion_web.play.video_comments import VideoComments
from companion_web.storage.board_templates import find_saved_template
from companion_web.storage.boards import SavedBoard
from companion_web.storage.custom_decks import CustomDeckRepository
from companion_web.storage.set_profile import load_profiled_eye
from companion_web.storage.store import GAMES_FILE_NAME, Store, get_default_data_directory
from companion_web.storage.training_images import TrainingImageWriter
from rules.errors import BadInput
from rules.game import AnyGame
from rules.games import find_game
from rules.position import Position
from rules.records import Notes, load_with_notes, write_record
from rules.referee import Kind, Verdict
from rules.seating.renaming import in_colours, replayed
from rules.text.notation import normalize_text
from vision.board.advice import NO_BOARD
from vision.board.finding import is_findable
from vision.pictures import Picture
from vision.sources import open_source
from vision.sources.mirroring import mirror_frame
from vision.sources.video import VideoFile
from vision.trace import TraceFile

_ADVICE_INTERVAL_SECONDS = 3.0
_CUSTOM_BOARD = "own"
_MARK_BOARD_ADVICE = "Run pyramids, mark your board on the page, and then add --board own, with the same --data if any."


@dataclass(frozen=True)
class TimedVerdict:
    verdict: Verdict

    frame: int
    """The index of the newest frame received, counted from 0."""

    time: float
    """The timestamp of the judged frame, in seconds from the start of the source."""

    position: Position
    """The position after that frame was judged."""

    picture: Picture | None = field(default=None, repr=False, compare=False)
    """The image of the judged frame."""


class Watch:
    """Iterate over it for the verdicts. Its arguments are those of `pyramids watch`, and may raise BadInput."""

    def __init__(
        self,
        source: int | str | PathLike[str],
        game: str = "",
        players: str | Sequence[str] = (),
        options: Mapping[str, str] | None = None,
        *,
        board: str | None = None,
        data: str | PathLike[str] | None = None,
        taps: str | PathLike[str] | None = None,
        keep: str | PathLike[str] | None = None,
        live: bool = False,
        mirror: bool = False,
        stand_ins: bool = False,
        model: str | PathLike[str] | None = None,
        from_record: str | PathLike[str] | None = None,
        from_table: bool = False,
        strict: bool = False,
        trace: str | PathLike[str] | None = None,
        force: bool = False,
        on_warning: Callable[[str], object] = lambda _: None,
        on_progress: Callable[[float, float], object] = lambda _done, _length: None,
    ) -> None:
        own = normalize_text(board or "") == _CUSTOM_BOARD
        # Only when asked for, so that a video is otherwise refereed alike on every computer.
        saved = _load_saved_boards(Path(data) if data else get_default_data_directory()) if own or data else []
        colours = players if isinstance(players, str) else ",".join(players)
        if from_record and from_table:
            raise BadInput("A game starts from a record or from the table, not from both. Leave one out.")
        if stand_ins and from_table:
            raise BadInput("Stand-ins need a known position. Set up the start, or give a record to go on from.")
        if from_record:
            self._session = _resume_session(Path(from_record), game, colours, normalize_options(options))
            if stand_ins:
                self._session.use_stand_ins()
        else:
            self._session = _start_session(
                game, colours, normalize_options(options), None if own else board, saved, stand_ins=stand_ins
            )
            self._session.seats = replace(self._session.seats, from_table=from_table)
        self._session.match.strict = strict
        _check_board(self.position.game, None if own else board)
        self._taps = read_taps(Path(taps)) if taps else deque()
        played = self.position.game
        self._deck = CustomDeckRepository(Path(data), on_warning).load_deck(played) if data else None
        self._template = find_saved_template(saved, played)
        if not self._template and (own or not is_findable(played.board)):
            raise BadInput(f"No board of your own is saved for this game of {played.about.title}. {_MARK_BOARD_ADVICE}")
        self._eye = load_profiled_eye(model, data)
        self._source, self._live = str(source) if isinstance(source, int) else fspath(source), live
        self._mirror = mirror
        self._pictures = TrainingImageWriter(Path(keep)) if keep else None
        if trace and Path(trace).resolve() == Path(self._source).resolve():
            raise BadInput(f"The trace would overwrite {trace}. Give --trace another file.")
        self._trace = TraceFile(Path(trace), force=force) if trace else None
        self._on_warning, self._warned = on_warning, set[str]()
        self._on_progress = on_progress
        self.time = 0.0
        """Seconds of the source that have been judged."""

    @property
    def position(self) -> Position:
        """The game so far."""
        return self._session.position

    @property
    def notes(self) -> Notes:
        """The title, date and comments of `record`."""
        return self._session.notes

    @property
    def record(self) -> str:
        """The game so far as a record, with a timed comment for each foul and each question."""
        return write_record(self.position, self._session.notes)

    def __iter__(self) -> Iterator[TimedVerdict]:
        """The source is open only during the loop. A second loop first waits to see `position` on the table."""
        session, advice_due = self._session, _ADVICE_INTERVAL_SECONDS
        camera = session.use_camera(
            create_tracker(self.position.game, self._eye, self._deck, stand_ins=session.stand_ins)
        )
        camera.use_template(self._template)
        mismatch_due, comments = None, VideoComments(session)
        with open_source(self._source, live=self._live) as source, self._trace or nullcontext():
            length = source.seconds if isinstance(source, VideoFile) else 0.0
            for frame in map(mirror_frame, source.frames()) if self._mirror else source.frames():
                self.time = frame.time
                verdicts = session.on_frame(frame.picture, frame.time) + make_due_taps(self._taps, session, frame.index)
                if self._trace:
                    self._trace.add(frame.picture, frame.time, camera.tracker.view)
                source.rest_until(session.next_frame_time)
                if session.setting_up and (session.setup or session.other_games):
                    mismatch_due = mismatch_due or frame.time + MISMATCH_TIMEOUT_SECONDS
                    if frame.time >= mismatch_due:
                        mismatch_due = inf
                        verdicts.append(Verdict(Kind.LOST, self._explain_setup_failure()))
                comments.add_question_comments(verdicts)
                comments.add_timestamps(verdicts, frame.time)
                for verdict in verdicts:
                    yield TimedVerdict(verdict, source.newest, frame.time, self.position, frame.picture)
                self._on_progress(frame.time, length)
                if self._pictures:
                    self._pictures.save_confirmed_table(session, lambda: self._eye)
                    self._emit_warnings([self._pictures.error_message])
                if frame.time >= advice_due:
                    advice_due = frame.time + _ADVICE_INTERVAL_SECONDS
                    self._emit_warnings([*camera.tracker.view.advice, describe_covered_cells(session)])

    def warn_of_loose_ends(self) -> None:
        """Report to `on_warning` why the game never started, or which taps were never made. Call it after the loop."""
        session = self._session
        if not (session.camera and session.setting_up):
            if self._taps:
                self._emit_warnings([f"The taps from line {self._taps[0].line} on were never due, and were not made."])
        elif session.verdict or session.other_games:
            self._emit_warnings([f"The starting position was never seen. {self._explain_setup_failure()}"])
        elif session.camera.tracker.view.corners:
            self._emit_warnings(
                ["The table never came to rest. Steady the camera, and keep hands off the board for a moment."]
            )
        else:
            self._emit_warnings([NO_BOARD])

    def _explain_setup_failure(self) -> str:
        session = self._session
        if others := session.other_games:
            flags = " or ".join(kind.about.id for kind in others)
            return f"{other_games.describe_mismatch(self.position.game, others)} Use --game {flags}."
        reason = session.verdict.reason if session.verdict else ""
        if session.seats.from_table:
            return f"{reason} Check --game and --players."
        if self.position.length:
            return f"The table is not as the record leaves it. {reason} To start from what stands, use --from-table."
        way = "If the game is under way, add --from-table, or --from and its record."
        return f"This is not the start of {self.position.game.about.title}. {reason} {way}"

    def _emit_warnings(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            if warning and warning not in self._warned:
                self._warned.add(warning)
                self._on_warning(warning)


def _load_saved_boards(directory: Path) -> list[SavedBoard]:
    if not (directory / GAMES_FILE_NAME).is_file():
        raise BadInput(f"No boards are saved in {directory}. {_MARK_BOARD_ADVICE}")
    return Store(directory).boards.list_boards()


def _start_session(
    name: str,
    players: str,
    options: Mapping[str, str],
    board: str | None,
    saved: Sequence[SavedBoard],
    *,
    stand_ins: bool,
) -> Session:
    """Return a new session of the game `name`, on its saved map if it has one and `board` is None."""
    if not name:
        raise BadInput("No game is named. Add --game and its id, such as extinction, or --from and a record.")
    kind = find_game(name)
    own_map = next((own.options for own in saved if own.game == kind.about.id and own.options and not board), {})
    return Session.start(kind, kind.read_players(players), {**own_map, **options}, stand_ins=stand_ins)


def _resume_session(path: Path, name: str, colours: str, options: Mapping[str, str]) -> Session:
    """Return a session at the end of the record in `path`. `colours`, in turn order, replace the record's players."""
    position, notes = load_with_notes(path)
    position, game = in_colours(position), position.game
    players = game.read_players(colours)
    if name and find_game(name) is not type(game):
        raise BadInput(f"{path} is a record of {game.about.title}. Use --game {game.about.id}, or leave it out.")
    if any(game.options.get(key) != value for key, value in options.items()):
        raise BadInput(f"{path} was played with other options. Leave out --option: the record has them.")
    if position.outcome:
        raise BadInput(f"The game in {path} is over. {position.outcome.reason} Give a record of an unfinished game.")
    if players and len(players) != len(game.players):
        raise BadInput(f"{path} has {len(game.players)} players. Give a colour for each, or leave out --players.")
    if players and set(players) != set(game.players):
        position = replayed(position, position.game.with_players(players))
    session = Session(position)
    session.notes = notes
    return session


def _check_board(game: AnyGame, board: str | None) -> None:
    if board and normalize_text(board) != game.about.id and board_named(board).id != game.board.id:
        raise BadInput(f'{game.about.title} is not played on "{board}". Use --board {game.board.id}.')
