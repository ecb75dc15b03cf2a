"""Reports of misreads: what they hold, and files that are not one. The browser tests replay real ones."""

import io
import json
import re
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

from companion_web.cli import main
from companion_web.play.corrections import list_misread_options
from companion_web.play.session import Session
from companion_web.reports.archive import MAX_MEMBER_BYTES, read_report, write_report
from companion_web.reports.frame_log import MAX_LOGGED_FRAMES, FrameLog
from rules.records import read_record
from rules.referee import Tapped
from tests.companion_web.page_client import Page
from tests.companion_web.scripted import EXTINCTION, WHOLE_GAME, ScriptedTracker, seen
from tests.companion_web.stepped import SteppedCamera

PICTURE = np.full((48, 64, 3), 120, np.uint8)


def members_of(report):
    with ZipFile(io.BytesIO(report)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, members, method=ZIP_DEFLATED):
    with ZipFile(path, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.fixture(scope="module")
def report():
    session, log, tracker = Session.start(EXTINCTION), FrameLog(), ScriptedTracker()
    session.use_camera(tracker)
    for reading in (seen(turn=1), seen("d4-e3", turn=1)):
        tracker.readings.append(reading)
        session.on_frame(PICTURE, 0)
        log.add_frame(session, PICTURE)
    return write_report(session.position, log.get_frames(session, PICTURE), {"python": "3\x1b[2J"})


def test_a_report_holds_the_last_readings_and_nothing_of_the_camera_s_address(companion, tracker, monkeypatch):
    page, camera = Page(companion), SteppedCamera(companion, monkeypatch)
    page.do("start", game="extinction", players="red,blue", camera="rtsp://anna:hunter2@camera.invalid/live")
    assert "no picture" in page.client.get("/api/misread").json["error"]
    tracker.readings.extend(seen(*WHOLE_GAME[:length]) for length in range(11))
    camera.show([PICTURE] * 30)

    members = members_of(page.client.get("/api/misread").data)
    index = json.loads(members["report.json"])
    assert sum(name.endswith(".jpg") for name in members) == len(index["pictures"]) == MAX_LOGGED_FRAMES
    *_, last_read, newest = index["pictures"]
    assert (last_read["read"], last_read["ruled"]) == (["h1: medium blue", "h2: empty"], ["legal: h2-h1"])
    assert last_read["reading"]["cells"]["h1"][0]["chance"] == 1
    assert (read_record(last_read["record"]).length, newest["reading"]) == (9, None)
    assert read_record(members["record.txt"].decode()).length == 10
    assert index["format"] == 2
    assert index["versions"].keys() >= {"pyramid-companion", "onnxruntime", "reader.onnx"}
    everything = b"".join(members.values())
    assert not any(secret in everything for secret in (b"hunter2", b"anna", b"camera.invalid"))

    page.do("rematch")
    assert page.client.get("/api/misread").status_code == 400


def test_a_report_that_was_unpacked_and_zipped_again_reads_the_same(report, tmp_path):
    (tmp_path / "saved.zip").write_bytes(report)
    again = zipped(tmp_path / "again.zip", {f"misread/{name}": data for name, data in members_of(report).items()})
    for path in (tmp_path / "saved.zip", again):
        versions, (set_up, move, _) = read_report(path)
        assert (set_up.confirmed, move.confirmed) == (None, seen(turn=1).table)
        assert (move.summary.ruled, versions) == (["legal: d4-e3"], {"python": "3[2J"})


def changed(**fields):
    return lambda index: index | fields


def with_pictures(**fields):
    return lambda index: index | {"pictures": [picture | fields for picture in index["pictures"]]}


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("report.json", None, "not a report"),
        ("report.json", changed(kind="expenses"), "not a report"),
        ("report.json", changed(format=3), "Update the companion"),
        ("report.json", changed(pictures=[{}] * 1000), "from 1 to"),
        ("report.json", changed(pictures=[{}]), "damaged"),
        ("report.json", with_pictures(record="game: extinction\nplayers: red, blue\na1-h8"), "Line 3"),
        ("report.json", with_pictures(confirmed={"z9": []}), "does not fit"),
        ("report.json", with_pictures(corners=[[0, 0]] * 4), "corners"),
        ("report.json", b"[" * 100_000, "damaged"),
        ("2.jpg", None, "2.jpg"),
        ("2.jpg", b"a letter", "damaged"),
        ("2.jpg", MAX_MEMBER_BYTES + 1, "more than 16 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_spoilt_report_is_refused_with_the_cause(report, tmp_path, capsys, name, spoil, cause):
    members = members_of(report)
    original = members.pop(name)
    if spoil:
        members[name] = json.dumps(spoil(json.loads(original))) if callable(spoil) else bytes(spoil)
    assert main(["replay", str(zipped(tmp_path / "spoilt.zip", members))]) == 2
    output = capsys.readouterr()
    assert (output.out, "spoilt.zip" in output.err, cause in output.err) == ("", True, True)


def test_other_files_are_refused_with_the_cause(report, tmp_path, capsys):
    (tmp_path / "cut.zip").write_bytes(report[:-100])
    zipped(tmp_path / "odd.zip", members_of(report), ZIP_BZIP2)
    for name, cause in (("cut.zip", "not a whole zip"), ("odd.zip", "unusual way"), ("gone.zip", "cannot be opened")):
        assert main(["replay", str(tmp_path / name)]) == 2
        assert cause in capsys.readouterr().err


def test_a_report_carries_a_correction_that_was_told_between_two_pictures(tmp_path):
    session, log, tracker = Session.start(EXTINCTION, ("red", "blue")), FrameLog(), ScriptedTracker()
    session.use_camera(tracker)
    for moves in ([], ["d4-e3"], ["d4-e3", "e5-d6"]):
        if len(moves) == 2:
            session.overrule(list_misread_options(session.standing)["Nothing happened"])
            session.on_tap(Tapped("d4-e3"))
        tracker.readings.append(seen(*moves))
        session.on_frame(PICTURE, 0)
        log.add_frame(session, PICTURE)
    (tmp_path / "report.zip").write_bytes(write_report(session.position, log.get_frames(session, None), {}))
    _, frames = read_report(tmp_path / "report.zip")
    assert frames[-1].told == [seen("d4-e3").table, seen().table, seen("d4-e3").table]
    assert [played.action.notation for played in session.position.history] == ["d4-e3", "e5-d6"]


def test_a_report_leaves_out_the_players_names():
    session, log, tracker = (
        Session.start(EXTINCTION, ("red", "blue"), names=("Ann (1)", "Bob")),
        FrameLog(),
        ScriptedTracker(),
    )
    session.use_camera(tracker)
    for reading in (seen(), seen("e5-d6")):
        tracker.readings.append(reading)
        session.on_frame(PICTURE, 0)
        log.add_frame(session, PICTURE)
    assert session.verdict.reason == "It is Ann (1)'s turn, not Bob's."
    members = members_of(write_report(session.position, log.get_frames(session, PICTURE), {}))
    assert not re.search(b"Ann|Bob", members["report.json"] + members["record.txt"])
    assert b"It is Red's turn, not Blue's." in members["report.json"]


def test_a_report_leaves_out_names_that_stand_for_the_players():
    position = read_record("game: martian-chess\nplayers: Ann, Bob\nwithdraw Bob")
    record = members_of(write_report(position, [], {}))["record.txt"].decode()
    assert not re.search("(?i)ann|bob", record)
    assert read_record(record).outcome.winners == (0,)
