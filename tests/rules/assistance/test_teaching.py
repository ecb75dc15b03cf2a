import re
from dataclasses import replace

import pytest

from rules.assistance.teaching import build_glossary, find_examples
from rules.games import GAMES
from tests.rules.playing import start_game

OURS = [name for name, kind in GAMES.items() if kind.__module__.startswith("rules.")]
JARGON = re.compile(
    r"\b(pip|trio|tree|pool|zone|canal|spire|port|ship|bank|wild|crown|cargo|raid|rosette|trump|court card|boneyard"
    r"|gate|token|nest|cap|eruption|charge|promotion|deadlock|drone|pawn|yard|safe circle)s?\b"
)


@pytest.mark.parametrize("name", OURS)
def test_every_kind_of_move_is_found_in_real_play(name):
    game = start_game(name).game
    assert tuple(find_examples(game)) == game.about.lesson.moves


@pytest.mark.parametrize("name", OURS)
def test_every_word_is_defined_before_it_is_used(name):
    about, known = GAMES[name].about, set()
    assert not JARGON.findall(about.lesson.goal.lower())
    for word, meaning in build_glossary(about).items():
        known.add(word.lower())
        assert set(JARGON.findall(meaning.lower())) <= known
    texts = [about.lesson.turn, *about.setup, *(part.text for part in (*about.lesson.moves, *about.sheet))]
    assert set(JARGON.findall(" ".join(texts).lower())) <= known


def test_a_game_with_no_lesson_is_still_shown_a_move():
    game = start_game("senet").game
    game.about = replace(game.about, lesson=None)
    (after,) = find_examples(game).values()
    assert after.last.action.notation.startswith("enter")
