"""The clock, told the time by the test."""

import pytest

from companion_web.play import corrections
from companion_web.play.clock import Clock, TimeControl, get_running_side
from companion_web.play.session import Session
from rules.games import find_game
from rules.referee import Answer, Tapped
from tests.companion_web.scripted import EXTINCTION, ScriptedTracker, doubtful, seen


class Table:
    def __init__(self, control, kind=EXTINCTION):
        self.session, self.clock, self.now = Session.start(kind, ["red", "blue"]), Clock(control, [0.0, 0.0]), 0

    def wait(self, seconds):
        """Gives what both faces then show."""
        for step in (0, *[1] * seconds):
            self.now += step
            self.clock.advance(self.session.position, get_running_side(self.session), self.now)
        return [self.clock.get_seconds(side) for side in (0, 1)]

    def tap(self, *moves):
        for move in moves:
            self.session.on_tap(Tapped(move))

    def tap_any(self):
        self.tap(self.session.position.actions[0].notation)


def test_the_camera_presses_it_and_it_stops_for_questions_and_pauses():
    table = Table(TimeControl(1, 5))
    session = table.session
    session.use_camera(ScriptedTracker())
    session.on_reading(seen())
    assert table.wait(9) == [60, 60]
    session.on_reading(doubtful("d4-e3"))
    session.on_tap(Answer(0))
    assert table.wait(7) == [65, 53]
    session.on_reading(seen("d4-e3", "e5-e4"))
    assert table.wait(3) == [65, 50], "a foul is put right in the offender's time"
    session.on_reading(seen("d4-e3", "e5-d4"))
    assert table.wait(2) == [63, 55]
    session.pause(True)
    assert table.wait(9) == [63, 55]
    session.pause(False)
    session.on_reading(doubtful("a4-a5", after=("d4-e3", "e5-d4")))
    assert session.verdict.choices
    assert table.wait(9) == [63, 55]


def test_a_take_back_returns_the_increment_but_not_the_time():
    table = Table(TimeControl(1, 5))
    table.tap("d4-e3")
    table.wait(8)
    table.tap("e5-d4")
    assert table.wait(0) == [65, 57]
    table.session.overrule(corrections.take_back(table.session.position, 2))
    assert table.wait(0) == [65, 52]


def test_a_turn_of_several_actions_earns_one_increment():
    table = Table(TimeControl(1, 5), find_game("ur"))
    table.tap_any()
    table.tap_any()
    table.tap("roll 1")
    assert table.wait(2) == [63, 65]
    table.tap_any()
    assert table.wait(0) == [68, 65]


@pytest.mark.parametrize(
    ("more", "flagged"), [(TimeControl(1, 0), {1}), (TimeControl(2), set()), (TimeControl(), set())]
)
def test_running_out_is_marked_until_more_time_is_given(more, flagged):
    table = Table(TimeControl(1, 5))
    table.tap("d4-e3")
    table.wait(61)
    table.tap("e5-d4")
    assert (table.wait(0), table.clock.flagged, table.session.position.outcome) == ([65, 4], {1}, None)
    table.clock.set_control(more)
    assert table.clock.flagged == flagged


def test_time_used_counts_up_but_not_while_the_computer_sleeps():
    table = Table(TimeControl())
    table.tap("d4-e3")
    assert table.wait(70) == [0, 70]
    table.now += 3600
    assert (table.wait(1), table.clock.flagged) == ([0, 71], set())
