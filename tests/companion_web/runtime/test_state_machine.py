"""Commands, restarts, a bot and a camera that comes and goes, in any order: the record holds only what was done."""

from concurrent.futures import Executor, Future
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from companion_web.runtime.companion import Companion
from companion_web.storage.store import Store
from rules.position import Position
from tests.companion_web.page_client import Page
from tests.companion_web.scripted import EXTINCTION, ScriptedTracker, seen

IMAGE = np.zeros((48, 64, 3), np.uint8)
START = Position.start(EXTINCTION(("red", "blue")))
INDICES = st.integers(0, 999)


class InlineExecutor(Executor):
    """Thinks at once. The bot still acts only at the worker's next step."""

    def __init__(self, *_):
        pass

    def submit(self, function):
        future = Future()
        future.set_result(function())
        return future


def get_notations(position):
    return tuple(played.action.notation for played in position.history)


def choose_action(position, index):
    return position.actions[index % len(position.actions)]


class GameNight(RuleBasedStateMachine):
    """`table` is the line of play that the pieces show. `played_lines` has each line that anybody has played."""

    def __init__(self):
        super().__init__()
        self.monkeypatch, self.directory = pytest.MonkeyPatch(), TemporaryDirectory()
        self.monkeypatch.setattr("companion_web.runtime.worker.Worker.run_job", lambda _, job: job())
        self.monkeypatch.setattr("companion_web.runtime.computer_service.ThreadPoolExecutor", InlineExecutor)
        self.monkeypatch.setattr("companion_web.runtime.computer_service.MIN_ACTION_SECONDS", 0)
        self.monkeypatch.setattr("companion_web.play.computer.compute_seed", lambda _: 0)
        self.table, self.played_lines, self.seconds = START, {()}, 0
        self.launch()

    def launch(self):
        self.companion = Companion(Store(Path(self.directory.name)))
        self.companion.cameras.make_tracker = lambda _: ScriptedTracker()
        self.page = Page(self.companion)
        self.monkeypatch.setattr(self.companion, "wait_until_ready", lambda: None)

    def teardown(self):
        self.companion.cameras.close()
        self.monkeypatch.undo()
        self.directory.cleanup()

    @property
    def session(self):
        return self.companion.games.get_session()

    @property
    def record(self):
        return get_notations(self.session.position)

    def is_bot_due(self, position):
        return self.has_bot and position.turn == 1

    def show_table(self, delay_seconds=1):
        """Give the camera, if there is one, a frame of the table. That never costs the record an older action."""
        before, session = self.record, self.session
        self.seconds += delay_seconds

        def judge_frame():
            session.camera.tracker.readings.append(seen(*get_notations(self.table)))
            with self.companion.computer.guard_turn(session):
                session.on_frame(IMAGE, self.seconds)

        if session.camera:
            self.companion.run_job(judge_frame)
            assert self.record[: len(before[:-1])] == before[:-1]

    def move_piece(self, index):
        """Return False, and move nothing, if no person is due."""
        if self.table.outcome or self.is_bot_due(self.table):
            return False
        self.table = self.table.after(choose_action(self.table, index))
        self.played_lines.add(get_notations(self.table))
        return True

    @initialize(has_bot=st.booleans(), opening=st.lists(INDICES, min_size=1, max_size=5))
    def start_game(self, has_bot, opening):
        self.has_bot = has_bot
        names = ["Ann", "Easy Bot" if has_bot else "Bo"]
        self.page.do("start", game="extinction", players="red,blue", names=names, camera="browser")
        self.show_table()
        for index in opening:
            self.play_on_table(index)
            self.let_bot_act()

    @rule()
    def match_diagram(self):
        self.table = self.session.position
        self.show_table()

    @rule(index=INDICES)
    def play_on_table(self, index):
        self.match_diagram()
        is_following = self.session.following
        if self.move_piece(index):
            self.show_table()
            is_repetition = any(earlier.bags == self.table.bags for earlier in self.table.before.back())
            assert self.record == get_notations(self.table) or is_repetition or not is_following

    @rule(indices=st.lists(INDICES, max_size=2), restarts=st.booleans())
    def play_unseen(self, indices, restarts):
        self.match_diagram()
        for index in indices:
            self.move_piece(index)
        self.return_camera(restarts)

    @rule(index=INDICES, restarts=st.booleans())
    def put_pieces_back_unseen(self, index, restarts):
        self.match_diagram()
        before, earlier = self.record, list(self.table.back())
        self.table = earlier[-1 - index % len(earlier)]
        self.return_camera(restarts)
        assert self.record == before

    def return_camera(self, restarts):
        if restarts:
            self.restart()
        self.show_table(delay_seconds=60)

    @rule()
    def restart(self):
        """As after a crash: nothing is saved on the way out."""
        before, game_id = self.page.state["game"], self.session.id
        self.companion.cameras.close()
        self.launch()
        assert self.page.do("resume", game=game_id).status_code == 200
        after = self.page.state["game"]
        assert (after["moves"], after["redo"]) == (before["moves"], before["redo"])

    @rule(camera=st.sampled_from(["", "browser"]))
    def choose_camera(self, camera):
        self.page.do("camera", camera=camera)
        self.show_table()

    @rule(paused=st.booleans())
    def pause(self, paused):
        self.page.do("pause", paused=paused)

    @precondition(lambda self: not self.session.position.outcome)
    @rule(index=INDICES)
    def tap(self, index):
        position = self.session.position
        notation = choose_action(position, index).notation
        if not self.is_bot_due(position):
            self.played_lines.add((*self.record, notation))
        self.page.do("tap", notation=notation)

    @rule()
    def let_bot_act(self):
        before = self.session.position
        for _ in range(2):
            self.companion.step()
        if self.is_bot_due(before) and self.session.position.before is before:
            self.played_lines.add(self.record)

    @precondition(lambda self: self.record)
    @rule(index=INDICES)
    def take_back(self, index):
        before = self.record
        self.page.do("take-back", number=1 + index % len(before))
        assert self.page.state["game"]["redo"] >= len(before)  # A move made during a pause is seen first.

    @rule()
    def redo(self):
        self.page.do("redo")

    @rule()
    def agree_to_go_back(self):
        for index, words in enumerate(self.page.state["game"]["choices"]):
            if words.startswith("Go back"):
                self.page.do("answer", index=index)
                assert self.session.position.bags == self.table.bags

    @invariant()
    def record_holds_only_actions_that_were_made(self):
        assert self.record in self.played_lines
        assert self.page.state["problem"] == ""


TestGameNight = GameNight.TestCase
TestGameNight.settings = settings(
    max_examples=12,
    stateful_step_count=15,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
