import pytest

from companion_web.play.inventory import Inventory, plan_game
from rules.games import GAMES
from rules.pieces import Colour

ARCADE = Inventory(arcade=True)


@pytest.mark.parametrize(
    ("game_id", "inventory", "players", "missing"),
    [
        ("sandships", ARCADE, ["red", "blue"], []),
        ("volcano", ARCADE, [], []),
        ("extinction", ARCADE, ["red+orange", "blue+cyan"], ["a chessboard"]),
        ("extinction", Inventory(rainbow_stashes=1, xeno_stashes=1, chessboard=True), ["rainbow", "xeno"], []),
        (
            "extinction",
            Inventory(monochrome_stashes=(Colour.PINK, Colour.GREEN), chessboard=True),
            ["green", "pink"],
            [],
        ),
        ("extinction", Inventory(rainbow_stashes=1, chessboard=True), [], ["more pyramids or other tokens"]),
        ("volcano", Inventory(rainbow_stashes=5), [], ["more pyramids"]),
        ("martian-chess", Inventory(rainbow_stashes=2), [], []),
        ("martian-chess", Inventory(rainbow_stashes=2, player_count=4), [], ["more pyramids", "a chessboard"]),
        ("pikemen", Inventory(arcade=True, chessboard=True, player_count=3), None, ["2 or 4 players"]),
        ("senet", Inventory(arcade=True, player_count=1), ["red", "blue"], []),
        ("chain-reaction", ARCADE, None, ["cards", "dominoes"]),
    ],
)
def test_a_plan_gives_colours_that_suffice_or_says_what_is_missing(game_id, inventory, players, missing):
    plan = plan_game(GAMES[game_id], inventory)
    assert list(plan.missing) == missing
    assert players is None or list(plan.players) == players


def test_stand_ins_are_chosen_only_where_pyramids_are_too_few_and_the_game_allows_them():
    tokens_only = Inventory(chessboard=True, tokens=True)
    draughts = plan_game(GAMES["draughts"], tokens_only)
    assert (draughts.stand_ins, draughts.options, draughts.missing) == (True, {"sizes": "off"}, [])
    assert plan_game(GAMES["pikemen"], tokens_only).missing == ["more pyramids"]
    assert not plan_game(GAMES["draughts"], Inventory(arcade=True, chessboard=True, tokens=True)).stand_ins


def test_an_ordinary_deck_is_chosen_for_those_who_own_one():
    plans = [plan_game(GAMES["tarot-ludo"], Inventory(arcade=True, cards=cards)) for cards in (True, False)]
    assert [plan.options for plan in plans] == [{"deck": "ordinary"}, {}]
