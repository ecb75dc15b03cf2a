"""The conformance test fails for games that are wrong."""

from dataclasses import replace

import pytest

from rules.errors import Illegal
from rules.game import PIP_DIE
from rules.game.conformance import Nonconforming, check_game
from rules.games.extinction import Extinction
from rules.games.senet import Senet
from tests.rules.tiny_games import FourSteps, Race


class Faulty(Senet):
    about = replace(Senet.about, id="faulty", title="Faulty")


class NeverEnds(Faulty):
    def outcome(self, state):
        return None


class Stuck(Faulty):
    def roll(self, state):
        return None


class Misdeclared(Extinction):
    about, trios = Faulty.about, 4


class RefusesItsOwnMoves(Faulty):
    def read(self, state, text):
        if text.startswith("enter"):
            raise Illegal("You may not enter.")
        return super().read(state, text)


class ForgetsTheRoll(Faulty):
    def arranged(self, state, bags, turn):
        return replace(super().arranged(state, bags, turn), die=None)


class HidesItsMoves(Faulty):
    def actions_near(self, state, cells):
        return ()


@pytest.mark.parametrize(
    ("kind", "fault"),
    [
        (NeverEnds, "does not end"),
        (Stuck, "no action and no roll"),
        (Misdeclared, "declares 4"),
        (RefusesItsOwnMoves, "listed, but refused"),
        (ForgetsTheRoll, "`arranged` changes"),
        (HidesItsMoves, "The referee"),
    ],
)
def test_a_fault_is_named(scratch_registry, kind, fault):
    with pytest.raises(Nonconforming, match=fault):
        check_game(kind)


def test_a_game_that_rolls_without_declaring_dice_has_ordinary_ones():
    assert (Race.die_kinds, FourSteps.die_kinds) == ((PIP_DIE,), ())
