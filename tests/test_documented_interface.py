"""The Python names and module commands that the docs show exist. The docs' examples run in other test modules."""

import re
import subprocess
import sys
from dataclasses import fields
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

import pytest

from rules.boards import Board
from rules.game import Game

ROOT = Path(__file__).parents[1]
DOCS = {page.name: page.read_text(encoding="utf-8") for page in sorted(ROOT.glob("docs/*.md"))}
ALL_TEXT = "\n".join(DOCS.values())
DOTTED_NAMES = sorted(set(re.findall(r"`((?:rules|vision|companion_web)(?:\.\w+)+)[`(]", ALL_TEXT)))
MODULE_COMMANDS = sorted(set(re.findall(r"python -m ((?:scripts|vision)[\w.]*\w)", ALL_TEXT)))
OPTIONAL_LIBRARIES = ("cpuinfo", "timm", "torch", "ultralytics")
RELEASED_HOOKS = """
    actions actions_holding actions_near actions_to_offer allowed apply arranged attempt awaited bag bank captions
    captures card_attempt card_places charge chosen_starts contests decided deck die_kinds discarded evaluate fallen
    guide halfway hand_size hides_pieces laid_out laid_rolls layout lying lying_name matters mirrors objection outcome
    owned_by_colour owner pick_prompt plans pointing posed prompt read roll ruins score scored shuffled skip spare_trios
    stacks start step_numbers steps still_in taken tapped_map trios turn turn_rule unseen_cards whole_stacks withdrawn
    write_roll
"""


@pytest.mark.parametrize("name", DOTTED_NAMES)
def test_a_documented_name_resolves(name):
    assert resolve_name(name) is not None


def test_released_hooks_exist_and_are_documented():
    guide = DOCS["adding-a-game.md"]
    assert [hook for hook in RELEASED_HOOKS.split() if not (hasattr(Game, hook) and f"`{hook}" in guide)] == []


def test_a_board_has_the_documented_fields():
    table = DOCS["boards.md"].partition("| field | holds |")[2].partition("\n\n")[0]
    documented = {name for row in table.strip().splitlines() for name in re.findall(r"`(\w+)`", row.split("|")[1])}
    assert documented == {field.name for field in fields(Board)}


@pytest.mark.parametrize("module", MODULE_COMMANDS)
def test_a_documented_module_command_starts(module):
    result = subprocess.run([sys.executable, "-m", module, "--help"], cwd=ROOT, capture_output=True, text=True)
    missing = re.search(r"No module named '(\w+)", result.stderr)
    if missing and missing[1] in OPTIONAL_LIBRARIES and not find_spec(missing[1]):
        pytest.skip(f"{missing[1]} is not installed")
    assert (result.returncode, "usage:" in result.stdout) == (0, True), result.stderr
