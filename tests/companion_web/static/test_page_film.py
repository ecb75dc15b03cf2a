"""Films and photos that are dropped on the page, in Chromium."""

import base64
import re
from itertools import islice

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from companion_web.play.camera_link import create_tracker
from companion_web.web.serving import serving
from rules.reading import CellHypothesis, Reading
from tests.companion_web.scripted import seen, table_after
from tests.companion_web.static.test_page import press
from tests.companion_web.static.test_page_with_eye import PATIENCE, tables_at_rest
from tests.vision.sources.test_video import write_as_a_phone

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt())], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def drop(page, path, target="#lobby"):
    expect(page.locator(target)).to_be_visible()
    page.evaluate(DROP, [path.name, base64.b64encode(path.read_bytes()).decode()])
    page.locator("#dialog select").first.select_option("extinction")
    press(page, "Read it")


def blank_film(path):
    """A frame a second."""
    return write_as_a_phone(path, [np.zeros((48, 64, 3), np.uint8)] * 20, 0, rate=1)


def either(source, likelier, other):
    piece = table_after()[source]
    cells = {
        source: (CellHypothesis(()),),
        likelier: (CellHypothesis(piece, 0.55), CellHypothesis((), 0.45)),
        other: (CellHypothesis((), 0.55), CellHypothesis(piece, 0.45)),
    }
    return Reading({**seen().cells, **cells})


def test_the_shipped_model_reads_a_photo_and_a_film_from_a_phone(companion, browse, tmp_path):
    companion.cameras.make_tracker = lambda session: create_tracker(session.position.game, companion.cameras.load_eye())
    tables = list(islice(tables_at_rest(), 1, 4))
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(np.rot90(tables[-1][..., ::-1])).save(tmp_path / "IMG_1.JPG", exif=exif, quality=92)
    film = write_as_a_phone(tmp_path / "IMG_2.MOV", [table for table in tables for _ in range(10)], 90, rate=5)

    with serving(companion, 0) as address:
        page = browse(address, size=(390, 664))
        drop(page, film)
        expect(page.locator("#import-progress")).to_contain_text("IMG_2.MOV is in Past games", timeout=PATIENCE)
        [filmed] = companion.store.games.list_games()
        second = companion.store.games.load(filmed.id)
        assert second.length == 2

        companion.run_job(lambda: companion.games.start("senet", (), {}, ""))
        game_in_hand = companion.games.current
        drop(page, tmp_path / "IMG_1.JPG", "#play")
        expect(page.locator("#editor-notice")).to_contain_text("read from IMG_1.JPG")
        assert companion.games.current is game_in_hand
        press(page, "Cancel")
        expect(page.locator("#verdict-next")).to_have_text("Red to roll")
        companion.run_job(companion.games.leave)

        press(page, "Open a film or a photo")
        expect(page.locator("#dialog")).to_contain_text("up to 5 GB")
        page.get_by_label("File", exact=True).set_input_files(tmp_path / "IMG_1.JPG")
        page.locator("#dialog select").first.select_option("extinction")
        press(page, "Read it")
        expect(page.locator("#editor-notice")).to_contain_text("read from IMG_1.JPG")
        press(page, "Play from here")
        expect(page.locator("#moves li")).to_have_count(1)
    # The two need not agree on who started, which turns the board.
    photographed = companion.run_job(lambda: companion.games.get_session().position)
    turned = {f"{chr(201 - ord(cell[0]))}{9 - int(cell[1])}" for cell in second.bags}
    assert set(photographed.bags) in (set(second.bags), turned)


def test_a_film_s_foul_is_marked_and_its_doubt_is_settled(companion, tracker, browse, tmp_path):
    both = ("a4-a5", "e6-d5")
    script = {0: seen(), 2: either("a4", "a5", "a6"), 8: seen("a4-a5", "e5-e4"), 10: seen("a4-a5"), 13: seen(*both)}
    tracker.readings.extend(script.get(second) for second in range(20))
    with serving(companion, 0) as address:
        page = browse(address)
        drop(page, blank_film(tmp_path / "Game night.mp4"))
        expect(page.locator("#import-progress")).to_contain_text("2 moves, 1 foul, 1 question to settle")
        press(page, "Open it")
        expect(page.locator(".replay")).to_contain_text("0:02 into the film")
        expect(page.locator(".replay .comment")).to_contain_text("At 0:08")
        expect(page.get_by_alt_text("The table after move 1")).to_have_js_property("naturalWidth", 64)
        exported = page.request.get(address.rstrip("/") + page.get_by_role("link", name="Export").get_attribute("href"))
        assert re.search(r"# At 0:02: .*Drone a4 to a5 / Drone a4 to a6.\na4-a5", exported.text())
        press(page, "Drone a4 to a6")
        expect(page.locator(".replay")).to_contain_text("1. Red: Drone a4 to a6")
        expect(page.locator(".video-questions")).to_be_hidden()
        expect(page.locator("#import-progress")).to_be_hidden()
    [game] = companion.store.games.list_games()
    assert [played.action.notation for played in companion.store.games.load(game.id).history] == ["a4-a6", "e6-d5"]


def test_a_film_that_is_cancelled_or_unreadable_leaves_nothing(companion, tracker, browse, tmp_path):
    tracker.readings.extend([seen(), seen("a4-a5")])
    feed, cancelled = tracker.process_frame, companion.video_imports._cancelled
    tracker.process_frame = lambda picture, time: feed(picture, time) if time < 10 else cancelled.wait(60) and None
    (tmp_path / "notes.mp4").write_text("Not a film at all.")
    with serving(companion, 0) as address:
        page = browse(address)
        drop(page, tmp_path / "notes.mp4")
        expect(page.locator("#import-progress")).to_contain_text("notes.mp4 cannot be read as a video")
        drop(page, blank_film(tmp_path / "long.mp4"))
        expect(page.locator("#import-progress")).to_contain_text("1 move so far")
        expect(page.get_by_role("progressbar")).to_have_js_property("value", 45)
        press(page, "Cancel")
        expect(page.locator("#import-progress")).to_be_hidden()
    assert not companion.store.games.list_games()
    assert not any((tmp_path / "uploads").iterdir())
