"""Check my set in Chromium, with a rendered camera and the shipped model."""

import base64
import json
import re
from dataclasses import replace

import cv2
import pytest
from playwright.sync_api import expect

from companion_web.cli import main
from rules.pieces import Colour, Piece, Pose, Size, Stack
from tests.companion_web.static.test_page_with_eye import HELD_CAMERA
from vision.synthetic.dice import die
from vision.synthetic.studio import Rig, Studio

TIMEOUT_MILLISECONDS = 300_000
# Resolves once the companion has two frames that were drawn after the call, and so has the new picture.
SHOW_PICTURE = """async (text) => {
  await holdUp(text);
  await new Promise((resolve) => setTimeout(resolve, 600));
  let index = "";
  for (let count = 0; count < 3; ) {
    const response = await fetch(`/api/picture?after=${index}`);
    if (response.status === 200) [index, count] = [response.headers.get("Frame-Index"), count + 1];
  }
}"""


def create_studio():
    """A set whose orange is dyed yellow, so that any good model misreads it until it is told."""
    studio = Studio(Rig(3, harshness=0.1))
    plastics = studio.pyramids.plastics
    studio.pyramids = replace(studio.pyramids, plastics=plastics | {Colour.ORANGE: plastics[Colour.YELLOW]})
    return studio


def read_layout(page):
    """Return the table that the page's diagram shows, copied from the opposite side of the board."""
    table = {}
    for element in page.locator(".layout [role=img]").all():
        file, rank, *words, pose = re.findall(r"[a-z]+|\d", element.get_attribute("aria-label").replace("under", ""))
        pieces = tuple(
            Piece(Size[size.upper()], Colour(colour)) for size, colour in zip(words[::2], words[1::2], strict=True)
        )
        table[f"{'hgfedcba'['abcdefgh'.index(file)]}{9 - int(rank)}"] = (Stack(pieces, Pose(pose)),)
    return table


@pytest.mark.slow
def test_the_table_is_read_better_after_the_check(launch, browse, tmp_path, capsys):
    studio, page = create_studio(), browse(launch()[1])
    page.add_init_script(f"({HELD_CAMERA})()")

    def press(*names):
        for name in names:
            page.get_by_role("button", name=name, exact=True).click(timeout=TIMEOUT_MILLISECONDS)

    def photograph(image):
        page.evaluate(SHOW_PICTURE, base64.b64encode(cv2.imencode(".jpg", image)[1]).decode())
        press("Take the photo")

    page.evaluate(HELD_CAMERA)
    page.get_by_label("This browser's camera").check()
    page.get_by_role("link", name="Check my set").click()
    press("orange", "green", "blue", "Start")
    expect(page.locator("#step h2")).to_have_text("Layout 1 of 3", timeout=TIMEOUT_MILLISECONDS)
    photograph(studio.photograph({}))
    expect(page.locator("#step-problem")).to_contain_text("finds pieces on only", timeout=TIMEOUT_MILLISECONDS)
    for number in (1, 2, 3):
        expect(page.locator("#step h2")).to_have_text(f"Layout {number} of 3")
        photograph(studio.photograph(read_layout(page)))
        expect(page.locator("#feedback")).to_contain_text("orange", timeout=TIMEOUT_MILLISECONDS)
        press("My board matches the layout")
    press("5")
    photograph(studio.photograph({}, [studio.put(die(studio.rng, 5), "d4")]))
    expect(page.locator("#feedback")).to_contain_text("That throw was read", timeout=TIMEOUT_MILLISECONDS)
    press("Skip the dice")
    expect(page.locator("#score-dice")).to_contain_text("of 1", timeout=TIMEOUT_MILLISECONDS)
    before, after = (int(page.locator(f"#score-{name} strong").inner_text().split()[0]) for name in ("before", "after"))
    assert after > before

    # A table that was never shown, read by another process from the stored profile.
    cells = ("b2", "e2", "g4", "c5", "e7", "b7")
    table = {cell: (Stack((Piece(size, Colour.ORANGE),)),) for cell, size in zip(cells, [*Size] * 2, strict=True)}
    cv2.imwrite(str(tmp_path / "new.jpg"), studio.photograph(table))
    orange_counts = []
    for flags in ([], ["--data", str(tmp_path / "data")]):
        assert main(["see", str(tmp_path / "new.jpg"), "--board", "chessboard", "--json", *flags]) == 0
        orange_counts.append(sum(each["colour"] == "orange" for each in json.loads(capsys.readouterr().out)["pieces"]))
    assert orange_counts[1] >= max(orange_counts[0] + 1, 5)

    page.get_by_role("link", name="My pictures").click()
    expect(page.locator("#position")).to_contain_text("1 of 4")
