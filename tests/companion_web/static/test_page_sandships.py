"""Sandships in Chromium, on rendered tables that the shipped model reads frame by frame."""

import json
from itertools import chain

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from companion_web.cli import main
from companion_web.web.serving import serving
from rules.boards.sandships import SANDSHIPS, ZONES
from rules.games.sandships import Sandships
from rules.games.sandships.maps import CITIES
from rules.position import Position
from rules.referee import begin
from scripts.films.printouts import assemble_board
from tests.companion_web.play.test_board_calibration import tap_picture
from tests.companion_web.static.test_page import press
from tests.companion_web.static.test_page_game_night import says
from tests.companion_web.static.test_page_with_eye import replayed
from tests.companion_web.stepped import FPS, SteppedCamera
from tests.wooden import wooden
from vision.synthetic.film import Film
from vision.synthetic.studio import Rig, Studio

RIG = Rig(seed=1, size=(1280, 720), elevation=55, bearing=0, scale=1, fill=0.8, harshness=0.1)
ON_SCREEN = "(layer, pixel) => new DOMPoint(...pixel).matrixTransform(layer.getScreenCTM()).toJSON()"


class Table:
    """Acts out a game before the camera."""

    def __init__(self, camera, print_):
        self.camera, self.position = camera, Position.start(Sandships(("red", "blue")))
        self.film = Film(Studio(RIG, SANDSHIPS, print_), begin(self.position).table)

    def wait(self):
        self.camera.show(self.film.wait(1.5))

    def roll(self, *faces):
        self.position = self.position.play(f"roll {' '.join(map(str, faces))}")
        self.camera.show(chain(self.film.throw(faces), self.film.wait(1.5)))

    def play(self, action):
        self.position = self.position.play(action)
        self.camera.show(chain(self.film.move(begin(self.position, self.film.table).table), self.film.wait(1.5)))

    def pixels(self, cells):
        return self.film.studio.camera.project_flat(np.array([SANDSHIPS.centre(cell) for cell in cells])).tolist()


@pytest.fixture
def camera(companion, monkeypatch):
    del companion.cameras.make_tracker  # leaves the real one
    return SteppedCamera(companion, monkeypatch)


@pytest.fixture
def page(companion, camera, browse):
    with serving(companion, 0) as address:
        page = browse(address)
        page.locator("#games [value=sandships]").check()
        page.get_by_label("An IP camera or a video").check()
        page.get_by_label("URL or path").fill("table.mp4")
        press(page, "Set up the table")
        expect(page.locator("#play")).to_be_visible()
        yield page


def test_a_turn_is_played_by_camera_on_the_printed_board(page, camera, capsys):
    table = Table(camera, assemble_board(SANDSHIPS))
    table.wait()
    says(page, "Ready")
    table.roll(1, 2, 4)
    expect(page.locator("#steps li")).to_contain_text(["Transform", "Build", "Move"])
    for action in ("launch M NW2", "build", "move NW2 C1"):
        table.play(action)
        says(page, "Legal")
    expect(page.locator("#moves b")).to_have_text(["roll 1 2 4", "launch M NW2", "build", "move NW2 C1"])
    expect(page.locator("#verdict-next")).to_contain_text("Blue")

    ruled = [verdict for picture in replayed(page, capsys) for verdict in picture["now"]["ruled"]]
    assert {"legal: roll 1 2 4", "legal: move NW2 C1"} <= set(ruled)


def test_a_map_is_tapped_in_then_played_on_by_camera_and_known_to_watch(page, camera, tmp_path, capsys):
    table = Table(camera, wooden(SANDSHIPS))
    camera.show([table.film.picture])
    press(page, "Tap in your own map")
    page.locator("#handles").scroll_into_view_if_needed()
    for number, corner in enumerate(table.film.studio.corners, 1):
        page.get_by_role("button", name=f"Corner {number}").hover()
        spot = page.locator("#handles").evaluate(ON_SCREEN, list(corner))
        page.mouse.down()
        page.mouse.move(spot["x"], spot["y"])
        page.mouse.up()
    press(page, "Next")
    tap_picture(page, table.pixels(CITIES))
    press(page, "Next")
    for zone in ZONES:
        tap_picture(page, table.pixels(zone))
        press(page, "Next zone")
    press(page, "Use this map")
    expect(page.locator("#map-steps")).to_be_empty()

    table.wait()
    says(page, "Ready")
    start = table.film.picture
    table.roll(1, 2, 4)
    table.play("launch M NW2")
    expect(page.locator("#moves b")).to_have_text(["roll 1 2 4", "launch M NW2"])
    assert "map: {" in page.request.get(f"{page.url}api/record").text()

    video = cv2.VideoWriter(str(tmp_path / "own.avi"), cv2.VideoWriter.fourcc(*"MJPG"), FPS, RIG.size)
    for _ in range(FPS):
        video.write(np.roll(start, 20, axis=1))  # The camera has been moved since.
    video.release()
    watch = ["watch", str(tmp_path / "own.avi"), "--game", "sandships", "--json", "--data", str(tmp_path)]
    for board, first in (([], "ready"), (["--board", "sandships"], "end")):
        assert main([*watch, *board]) == 0
        assert json.loads(capsys.readouterr().out.splitlines()[0])["verdict"] == first
