"""Marking a board of one's own, tapping in its map, and coming back to it."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from companion_web.storage.store import Store
from companion_web.web.serving import serving
from rules.boards import BOARDS
from rules.games.sandships import Sandships, read_map
from rules.position import Position
from rules.reading import Reading
from rules.records import read_record
from rules.referee import begin
from rules.seating.orientation import orientations
from scripts.films.printouts import assemble_board
from tests.companion_web.page_client import Page
from tests.companion_web.static.test_page import FAKE_CAMERA, press
from tests.printed import error, photographed
from tests.wooden import wooden

SENET = BOARDS["senet"]

# In the scripted tracker's picture, within the handles' first places.
CORNERS = [[160, 408], [480, 408], [480, 72], [160, 72]]
CITIES = [[205, 120], [435, 120], [435, 360], [205, 360], [320, 240]]
ZONES = [
    [[245, 160], [285, 205]],
    [[395, 160], [355, 205]],
    [[395, 320], [355, 275]],
    [[245, 320], [285, 275]],
    [[265, 110], [375, 110]],
]
MAP = {"corners": CORNERS, "width": 400, "height": 400, "places": CITIES, "groups": ZONES}


def film(companion, game, picture, **start):
    page = Page(companion)
    page.do("start", game=game, camera="browser", **start)
    page.client.post("/api/picture", data=cv2.imencode(".jpg", picture)[1].tobytes())
    page.until(lambda _: companion.cameras.live.newest)
    return page


@pytest.fixture
def sandships(companion):
    return film(companion, "sandships", np.full((480, 640, 3), 120, np.uint8))


def test_a_marked_board_is_known_in_the_next_game_until_it_is_forgotten(companion, tracker, tmp_path):
    picture, corners = photographed(wooden(SENET), SENET)
    page = film(companion, "senet", picture)
    page.do("corners", corners=corners.tolist())
    assert [own.id for own in Store(tmp_path).boards.list_boards()] == ["senet"]

    tracker.__init__()
    page.do("start", game="senet", camera="browser")
    assert page.state["game"]["headline"]["title"] == "Looking for your board"
    picture, truth = photographed(wooden(SENET), SENET, turn=190)
    assert error(SENET, tracker.template.find(picture), truth) < 2

    page.do("forget-board", board="senet")
    assert page.state["ownBoards"] == Store(tmp_path).boards.list_boards() == []


def test_a_printed_board_is_not_kept_as_ones_own(companion):
    picture, corners = photographed(assemble_board(SENET), SENET)
    page = film(companion, "senet", picture)
    assert page.do("corners", corners=corners.tolist()).status_code == 200
    assert page.state["ownBoards"] == []


def test_a_tapped_map_is_offered_again_and_is_never_turned_against_its_zones(sandships, tracker):
    assert sandships.do("map", **MAP).status_code == 200
    [own] = sandships.state["ownBoards"]
    assert [seating.turn for seating in orientations(read_map(own["options"]["map"]).board)] == [0]
    for options, known in (({}, False), (own["options"], True)):
        tracker.template = None
        sandships.do("start", game="sandships", options=options, camera="browser")
        assert (tracker.template is not None) == known


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"places": CITIES[:4]}, "five cities"),
        ({"places": [*CITIES[:4], CITIES[0]]}, "four corners and the centre"),
        ({"groups": []}, "has no port"),
        ({"groups": [*ZONES, ZONES[0]]}, "more than one zone"),
        ({"groups": [*ZONES, [[247, 161]]]}, "marked twice"),
        ({"groups": [*ZONES, [CITIES[4]]]}, "on a city"),
        ({"groups": [[port] for zone in ZONES for port in zone]}, "No ship can sail"),
        ({"groups": [*ZONES, [[10, 10]]]}, "outside the board"),
        ({"groups": [[["a", 1]]]}, "an x and a y"),
        ({"width": 4}, "Measure it again"),
    ],
)
def test_a_bad_map_is_refused_with_the_reason(sandships, change, reason):
    assert reason in sandships.do("map", **{**MAP, **change}).json["error"]
    assert (sandships.state["game"]["board"]["id"], sandships.state["ownBoards"]) == ("sandships", [])


def tap_picture(page, pixels):
    page.locator("#map-taps").scroll_into_view_if_needed()
    on_screen = "(layer, pixel) => new DOMPoint(...pixel).matrixTransform(layer.getScreenCTM()).toJSON()"
    for pixel in pixels:
        spot = page.locator("#map-taps").evaluate(on_screen, pixel)
        page.mouse.click(spot["x"], spot["y"])


def test_a_map_is_tapped_in_and_played_on(companion, tracker, browse, tmp_path):
    with serving(companion, 0) as address:
        page = browse(address, *FAKE_CAMERA)
        page.locator("#games [value=sandships]").check()
        page.get_by_label("This browser's camera").or_(page.get_by_label("Through this browser")).first.check()
        with page.expect_response(lambda response: response.url.endswith("/api/picture")):
            press(page, "Set up the table")
        press(page, "Tap in your own map")
        press(page, "Next")
        tap_picture(page, CITIES)
        press(page, "Next")
        for zone in ZONES:
            if zone is ZONES[2]:
                press(page, "Use this map")
                expect(page.locator("#map-problem")).to_contain_text("has no port")
            tap_picture(page, zone)
            press(page, "Next zone")
        press(page, "Use this map")
        expect(page.locator("#diagram [data-cell]")).to_have_count(15)

        options = Store(tmp_path).boards.list_boards()[0].options
        tracker.readings.append(Reading.of(begin(Position.start(Sandships(("red", "blue"), options))).table))
        expect(page.get_by_role("heading", name="Ready")).to_be_visible()
        for count, action in enumerate(["roll 1 4 4", "launch M NW2", "move NW2 C4"], 1):
            page.get_by_label("Type a move").fill(action)
            press(page, "Play")
            expect(page.locator("#moves li")).to_have_count(count)
        assert read_record(page.request.get(f"{address}api/record").text()).game.options["map"] == options["map"]

        press(page, "Menu")
        press(page, "New game")
        expect(page.get_by_label("Play on your own map")).to_be_checked()
        page.get_by_label("No camera").check()
        press(page, "Start the game")
        expect(page.locator("#play")).to_have_attribute("data-camera", "none")
        expect(page.locator("#diagram [data-cell]")).to_have_count(15)
