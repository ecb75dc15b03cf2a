"""Games played with other tokens than pyramids."""

import av
import pytest

from companion_web.api import Watch
from companion_web.play.camera_link import create_tracker
from companion_web.play.session import Session
from companion_web.play.stand_ins import find_stand_in_options, resolve_kinds
from companion_web.reports.archive import read_report, write_report
from companion_web.reports.frame_log import FrameLog
from companion_web.reports.replay import replay_frames
from rules.errors import BadInput
from rules.games import GAMES
from rules.observation import Observation
from rules.reading import Reading
from scripts.films.sample import SampleConfig, render_sample
from tests.companion_web.page_client import Page
from vision.detection.eye import Eye
from vision.synthetic.stand_ins import StandInKind

SIZES_OFF = {"sizes": "off"}


def test_only_games_without_stacks_poses_or_cards_allow_them():
    options = {name: find_stand_in_options(Session.start(kind).position.game) for name, kind in GAMES.items()}
    allowed = {name: each for name, each in options.items() if each is not None}
    assert allowed == {"extinction": {}, "martian-chess": {}, "draughts": {"sizes": "off"}}


@pytest.mark.parametrize(("game", "message"), [("draughts", "stack.*sizes=off"), ("pikemen", "points.*by tapping")])
def test_a_game_that_needs_pyramids_says_why(game, message):
    with pytest.raises(BadInput, match=message):
        Session.start(GAMES[game], stand_ins=True)


def test_the_game_says_which_kind_a_piece_has_and_the_camera_only_whose_it_is():
    position = Session.start(GAMES["extinction"], stand_ins=True).position
    game, after = position.game, position.play("a4-a5")
    table = dict(Observation(Reading({}), game).paint(game.layout(after.state), {}))
    other_kind = next(it for it in table.values() if it != table["a5"] and it[0].pieces[0].colour == "white")
    assert resolve_kinds(position, Reading.of(table | {"a5": other_kind})).table == table
    foul = {cell: stacks for cell, stacks in table.items() if cell != "a5"} | {"h1": other_kind}
    assert resolve_kinds(position, Reading.of(foul)).table == foul


def test_the_choice_outlasts_leaving_the_game(companion):
    page = Page(companion)
    page.do("start", game="extinction", standIns=True)
    page.do("tap", notation="a4-a5")
    page.do("leave")
    page.do("resume")
    assert companion.games.current.stand_ins
    assert companion.games.current.position.game.players == ("white", "black")


@pytest.fixture(scope="module")
def checkers_video(tmp_path_factory):
    config = SampleConfig(
        "draughts",
        options=SIZES_OFF,
        stand_ins=StandInKind.CHECKERS,
        length=2,
        foul_interval=2,
        height=360,
        disturbances=["warm-up"],
    )
    path = tmp_path_factory.mktemp("checkers") / "game.mp4"
    return path, render_sample(config, path)


def test_rendered_checkers_are_refereed_from_a_black_first_frame(checkers_video):
    path, truth = checkers_video
    verdicts = [each.verdict.kind for each in Watch(path, "draughts", options=SIZES_OFF, stand_ins=True)]
    assert verdicts == ["ready", *(event["verdict"] for event in truth["events"])]
    assert "illegal" in verdicts


def test_a_report_of_a_game_with_checkers_replays_as_it_was_judged(checkers_video, tmp_path):
    session, log, eye = Session.start(GAMES["draughts"], options=SIZES_OFF, stand_ins=True), FrameLog(), Eye()
    session.use_camera(create_tracker(session.position.game, eye, stand_ins=True))
    with av.open(checkers_video[0]) as video:
        for frame in video.decode(video=0):
            session.on_frame(image := frame.to_ndarray(format="bgr24"), frame.time)
            log.add_frame(session, image)
    (tmp_path / "report.zip").write_bytes(write_report(session.position, log.get_frames(session, None), {}))
    _, frames = read_report(tmp_path / "report.zip")
    expected = [frame.summary.ruled for frame in frames][1:]
    assert any(expected)
    assert [summary.ruled for summary in replay_frames(frames, eye)][1:] == expected
