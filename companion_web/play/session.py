"""One game from set-up to its end. It connects the match, the seats and the camera link."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING
from uuid import uuid4

from companion_web.play.camera_link import CameraLink, JudgedReading
from companion_web.play.comments import generate_comments
from companion_web.play.match import Match
from companion_web.play.other_games import Games
from companion_web.play.redo import RedoStack
from companion_web.play.stand_ins import (
    DEFAULT_PLAYERS,
    check_stand_ins,
    get_colour_aliases,
    list_start_tables,
    resolve_kinds,
)
from rules.errors import BadInput
from rules.game import AnyGame
from rules.position import Position
from rules.reading import Reading
from rules.records import Notes, Record
from rules.referee import (
    Answer,
    Choice,
    Event,
    Kind,
    Overruled,
    RefereeView,
    Standing,
    Tapped,
    Verdict,
    Waited,
    begin,
)
from rules.seating import CameraChanged, Orientation, PutFirst, Seats, SetUp, StartAnyway, advance
from rules.seating.renaming import replayed, with_game

if TYPE_CHECKING:
    from vision.pictures import Picture
    from vision.tracking import Tracker


class Session:
    """A game in progress. Moves are entered by tapping until `use_camera` is called."""

    def __init__(self, position: Position, game_id: str = "", *, named: bool = True) -> None:
        """Unless `named`, the table determines the players' colours, and whoever moves first is the first player."""
        self.id = game_id or uuid4().hex
        self.match = Match(position)
        self.notes = Notes()
        self.seats = Seats(named)
        self.camera: CameraLink | None = None
        self.paused = False
        self.stand_ins = False
        """The pieces need not be pyramids, and the start is taken on the players' word."""
        self._judged_from = position
        self.redo_stack = RedoStack()

    @classmethod
    def start(
        cls,
        kind: type[AnyGame],
        players: Sequence[str] | None = None,
        options: Mapping[str, str] | None = None,
        count: int = 0,
        names: Sequence[str] = (),
        *,
        stand_ins: bool = False,
    ) -> Session:
        """Return a session at the start of `kind`. Without `players` there are `count` of them, or else the fewest."""
        usual = kind.usual_players(count or kind.about.player_counts[0])
        if stand_ins and kind.owned_by_colour and len(usual) == len(DEFAULT_PLAYERS):
            usual = DEFAULT_PLAYERS
        game = kind(players or usual, options)
        session = cls(Position.start(game.with_players(game.players, names) if names else game), named=bool(players))
        if stand_ins:
            session.use_stand_ins()
        return session

    @property
    def position(self) -> Position:
        return self.match.position

    @property
    def standing(self) -> Standing:
        return self.match.standing

    @property
    def referee(self) -> RefereeView:
        return RefereeView(self.standing)

    @property
    def setup(self) -> SetUp | None:
        return self.seats.setup

    @property
    def seating(self) -> Orientation:
        return self.setup.seating if self.setup else Orientation(self.position.game.board)

    @property
    def setting_up(self) -> bool:
        """Whether a camera is attached and has not yet seen the position on the table."""
        return self.camera is not None and not self.seats.seated

    @property
    def following(self) -> bool:
        """Whether the camera's readings are being judged."""
        return self.camera is not None and self.seats.seated and not self.paused

    @property
    def anyone_may_start(self) -> bool:
        """Whether the player due will be determined by the first piece that moves."""
        joined = self.referee.is_due_player_unknown
        return self.camera is not None and (joined or self.seats.anyone_may_start(self.position))

    @property
    def verdict(self) -> Verdict | None:
        """The verdict to display now, if any."""
        if self.setting_up:
            return self.setup.verdict if self.setup else None
        if (
            self.camera
            and self.camera.timeouts.board_lost_message
            and not self.match.refused_tap
            and not self.standing.shown
        ):
            return Verdict(Kind.LOST, self.camera.timeouts.board_lost_message)
        return self.match.verdict

    @property
    def other_games(self) -> Games:
        """During set-up, the other games that the table matches."""
        return self.camera.other_games if self.camera and self.setting_up else ()

    @property
    def next_frame_time(self) -> float:
        """The time before which the camera's frames are not needed."""
        return self.camera.tracker.next_frame_time if self.camera and not self.setting_up else 0.0

    def use_stand_ins(self) -> None:
        """Call it before `use_camera`. Raises BadInput if the game needs real pyramids."""
        check_stand_ins(self.position.game)
        self.stand_ins = True

    def use_camera(self, tracker: Tracker) -> CameraLink:
        """Attach `tracker`, which must then find the position on the table, and return its link."""
        self.camera = CameraLink(tracker)
        self.seat(CameraChanged())
        return self.camera

    def drop_camera(self) -> None:
        self.camera = None
        self.seat(CameraChanged())
        self.match.standing = begin(self.position, self.standing.table)

    def on_frame(self, image: Picture, time: float) -> list[Verdict]:
        camera = self.camera
        if camera is None:
            return []
        verdicts = []
        camera.timeouts.record_frame(time)
        if self.stand_ins and self.setting_up:
            camera.tracker.expect_start(list_start_tables(self.position), get_colour_aliases(self.position.game))
        if reading := camera.tracker.process_frame(image, time):
            verdicts = self.on_reading(reading) if self.paused else self._judge_and_log(camera, reading)
        if self.setting_up:
            camera.look_for_other_games(self.position.game, self.setup, image, time)
        return (
            verdicts + self._check_timeouts(camera, time) if self.following and not self.position.outcome else verdicts
        )

    def on_reading(self, reading: Reading) -> list[Verdict]:
        """Judge `reading`, which uses the tracker's cell names, and return the new verdicts."""
        if self.camera is None:
            return []
        if self.paused:
            self.camera.held = replace(reading, throw=(), scattered=())
            return []
        self.camera.reading = reading
        if self.setting_up:
            return self.set_up(reading)
        self.seat(reading)
        self._judged_from = self.position
        reading = self.seating.for_game(reading)
        return self._judge(resolve_kinds(self.position, reading) if self.stand_ins else reading)

    def on_tap(self, event: Tapped | Answer) -> list[Verdict]:
        if self.setting_up:
            choices = self.setup.verdict.choices if self.setup else ()
            if isinstance(event, Answer) and 0 <= event.index < len(choices):
                return self._answer_setup_question(choices[event.index])
            raise BadInput("The table is still being set up. Finish that first, or play without the camera.")
        if self.paused:
            raise BadInput("The game is paused. Choose Play on first.")
        return self._judge(event)

    def overrule(self, overruling: Overruled) -> None:
        self.pause(False)
        old = Record(self.position, self.notes)
        self._apply_overruling(overruling)
        self.redo_stack.push(old, self.position)

    def _apply_overruling(self, overruling: Overruled) -> None:
        if self.setting_up:
            self.seats = replace(self.seats, from_table=False, may_have_gone_on=False)
            self.notes = self.notes.follow_correction(self.position, overruling.position)
            self.match.restart(overruling.position)
            self.rejudge_last_reading()
        else:
            self._judge(overruling)

    def redo(self) -> None:
        """Restore the actions that were last taken back or dropped. Raises BadInput if there are none."""
        self.pause(False)
        position, notes = self.redo_stack.pop(Record(self.position, self.notes))
        self._apply_overruling(Overruled(position, f"Redone, up to move {position.length}."))
        self.notes = notes

    def pause(self, paused: bool) -> None:
        """Pause or resume. The tracker keeps running, and only the last reading of a pause is judged."""
        self.paused = paused
        if not paused and self.camera and (reading := self.camera.held):
            self.camera.held = None
            self.on_reading(reading)

    def start_anyway(self) -> list[Verdict]:
        """Accept the table as set up, whatever the camera reads, and return the verdicts."""
        return self.set_up(StartAnyway())

    def name_players(self, names: Sequence[str]) -> None:
        old = self.position
        self.match.standing = with_game(self.standing, game := old.game.with_players(old.game.players, names))
        if setup := self.setup:
            self.seats = replace(self.seats, setup=replace(setup, position=replayed(setup.position, game)))

    def rejudge_last_reading(self) -> None:
        """Judge the last reading again, after the position has changed."""
        if self.camera and self.camera.reading:
            self.on_reading(self.camera.reading)

    def seat(self, event: Reading | CameraChanged | StartAnyway | PutFirst) -> None:
        self.seats, self.match.standing = advance(self.seats, self.standing, event)

    def _answer_setup_question(self, choice: Choice) -> list[Verdict]:
        """Move the game to the position of `choice`, and return the verdict that withdraws the later actions."""
        assert choice.position
        withdrawn_count = self.position.length - self.position.shared_length(choice.position)
        self.overrule(Overruled(choice.position, f"{choice.words}."))
        return [Verdict(Kind.CORRECTED, f"{choice.words}.", replaces=withdrawn_count)]

    def _judge_and_log(self, camera: CameraLink, reading: Reading) -> list[Verdict]:
        """Judge `reading`, and keep its context in `camera` for a misread report."""
        confirmed, told, ahead = camera.confirmed, tuple(camera.told), self.referee.pending_action_count
        camera.told.clear()
        verdicts = self.on_reading(reading)
        position = self.position if confirmed is None else self._judged_from
        camera.judged = JudgedReading(reading, confirmed, self.seating, position, verdicts, told, ahead)
        return verdicts

    def _check_timeouts(self, camera: CameraLink, time: float) -> list[Verdict]:
        """Return verdicts for problems that have lasted until `time`, so that silence is never taken for approval."""
        news = camera.timeouts.check_view(camera.tracker, time)
        verdicts = [self.match.announce(news)] if news else []
        return verdicts + self._judge(Waited()) if camera.timeouts.has_timed_out(self.standing, time) else verdicts

    def set_up(self, event: Reading | StartAnyway) -> list[Verdict]:
        """Advance the set-up with `event`. A ready table is also judged, since the first move may have been made."""
        before = self.setup
        self.seat(event)
        camera, setup = self.camera, self.setup
        assert camera and setup
        if not setup.ready:
            return [] if before and before.verdict == setup.verdict else [self.match.announce(setup.verdict)]
        camera.confirm(seen := setup.seating.for_tracker(setup.seen))
        dice = event.dice if isinstance(event, Reading) else ()
        first = replace(Reading.of(seen), dice=dice, cards=camera.reading.cards if camera.reading else None)
        return [self.match.announce(setup.verdict), *self.on_reading(first)]

    def _judge(self, event: Event) -> list[Verdict]:
        before = self.standing
        verdicts = self.match.judge(event, unwatched=bool(self.camera and self.camera.timeouts.is_recovering))
        self.notes = self.notes.follow_correction(before.position, self.position)
        for after, text in generate_comments(before, self.standing, verdicts) if isinstance(event, Reading) else ():
            self.notes = self.notes.with_comment(after, text)
        if self.camera and _is_lost(self.standing) and not _is_lost(before):
            self.camera.tracker.request_reading()  # The fault may be the eye's own.
        if self.camera and (card_names := self.referee.card_names):
            self.camera.tracker.assign_card_names(card_names)
        if self.camera and self.standing.in_step:
            self.camera.confirm(self.seating.for_tracker(self.standing.table))
        return verdicts


def _is_lost(standing: Standing) -> bool:
    return standing.shown is not None and standing.shown.kind is Kind.LOST
