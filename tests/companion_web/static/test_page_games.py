"""Games' first turns, from the lobby on, tapped in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from rules.games import GAMES
from tests.companion_web.static.test_page import press

LAYS = ["c3", "c4", "c2", "b3", "d3", "b4", "d4", "b2", "d2", "a3", "e3", "c5", "c1", "b5", "d5", "b1"]

DOTS = "\N{HORIZONTAL ELLIPSIS}"


def rolled(faces):
    return ", ".join(f"Rolled {face}" for face in faces)


# How many play, and then each action as "its taps = its notation". An @ marks a cell, and anything else is a button.
OPENINGS = {
    "extinction": (2, "@d4, @e3 = d4-e3", "@e5, @d6 = e5-d6"),
    "draughts": (2, "@c3, @d4 = c3-d4", "@f6, @e5 = f6-e5"),
    "courier": (2, "@c1, @c3 = c1-c3", "@d8, @d6 = d8-d6"),
    "sandships": (
        4,
        f"{rolled('212')} = roll 1 2 2",
        "@NW, @NW2, Launches a medium to NW2 = launch M NW2",
        "Builds a small in NW = build",
        "@NW2, @NE3 = move NW2 NE3",
        "Lightning dice, Rolled bolt, Rolled arrow, Rolled recycle = roll arrow bolt recycle",
        "@NE, @NE2, Launches a large to NE2 = launch L NE2",
    ),
    "senet": (2, "Rolled 4 = roll 4", "@4, Large enters on 4 = enter L", "Rolled 2 = roll 2"),
    "ur": (
        2,
        "Large enters on 1 = enter L",
        "Medium enters on 1 = enter M",
        "Rolled 5 = roll 5",
        "@A1, @6 = 1-6",
        "Rolled 5 = roll 5",
        "@B1, @6, Medium 1 to 6, sharing with Red = 1-6",
    ),
    "rose": (3, "Rolled 6 = roll 6", "Medium enters on 6 = enter M", "Roll for me = roll"),
    "tarot-ludo": (4, "Cups, Jack, Large enters = play Jc L", "Trumps, 5, Small enters = play t5 S"),
    "forge": (
        2,
        f"{rolled('65221564')} = board 6 5 2 2 1 5 6 4",
        f"{rolled('11236')} = roll 1 1 2 3 6",
        f"Keep 1, Keep 1, Keep 2, {rolled('12')} = roll 1 1 1 2 2",
        f"{rolled('12234')} = roll 1 2 2 3 4",
    ),
    "chain-reaction": (
        2,
        f"6:{DOTS}, 6:1 = start 6:1",
        f"4:{DOTS}, 4:4 = start 4:4",
        "Hearts, Queen, 6:1, Medium = Qh 6:1 M",
        f"Diamonds, 7, 3:{DOTS}, 3:2 = 7d 3:2",
    ),
    "expedition": (
        2,
        *(f"@{cell} = lay {cell}" for cell in LAYS),
        "Medium enters on d5 = enter M",
        "Hearts, Queen = reveal Qh",
    ),
}


def open_game(page, name):
    count, *actions = OPENINGS[name]
    page.locator(f"#games [value={name}]").check()
    page.get_by_label("No camera").check()
    if len(GAMES[name].about.player_counts) > 1:
        page.locator("[name=count]").select_option(str(count))
    press(page, "Start the game")
    for number, action in enumerate(actions, 1):
        taps, notation = action.split(" = ")
        for tap in re.split(r", (?![a-z])", taps):
            if tap.startswith("@"):
                page.locator(f'[data-cell="{tap[1:]}"]').click()
            else:
                page.get_by_role("button", name=tap, exact=True).first.click()
        expect(page.locator("#moves li")).to_have_count(number)
        expect(page.locator("#moves li b").last).to_contain_text(notation)


@pytest.mark.slow
def test_games_are_started_and_their_first_turns_tapped(launch, browse):
    page = browse(launch()[1], size=(360, 740))
    for name in OPENINGS:
        open_game(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, name
        expect(page.locator("#players article")).to_have_count(OPENINGS[name][0])
        if name == "sandships":
            expect(page.locator("#steps .done")).to_contain_text("Launches a large")
            expect(page.get_by_role("article", name="NE", exact=True)).to_contain_text("Blue3")
        press(page, "Menu")
        press(page, "New game")
