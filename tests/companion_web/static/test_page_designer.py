"""A game designer's first minutes, from an empty data directory: a game in one file, on the page, then Quit."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.companion_web.static.test_page import press, start_tapping

TREASURE = Path(__file__).parents[2] / "plugins" / "treasure.py"


@pytest.mark.parametrize("size", [(1280, 800), (360, 740)], ids=["laptop", "phone"])
def test_a_plugin_file_with_its_own_die_is_played_to_the_end(launch, browse, tmp_path, size):
    process, address = launch("--plugin", shutil.copy(TREASURE, tmp_path / "my_game.py"))
    page = browse(address, size=size)
    page.get_by_role("radio", name="Treasure").check()
    start_tapping(page)
    faces = page.locator(".faces .face")
    expect(faces).to_have_text(["coin", "skull", "shipwreck", "0", "", "12"])
    expect(faces.nth(4).locator("circle")).to_have_count(2)
    for count, face in enumerate(["coin", "skull", "coin", 12, "coin"], 1):
        press(page, f"Rolled {face}")
        expect(page.locator("#moves li")).to_have_count(count)
    expect(page.get_by_role("heading", name="Red wins")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]

    press(page, "Menu")
    press(page, "Quit")
    press(page, "Quit now")
    expect(page.get_by_role("heading", name="Pyramid Companion has quit")).to_be_visible()
    assert process.wait(60) == 0
