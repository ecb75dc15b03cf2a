import random

import pytest

from companion_web.play.dice import complete_roll
from companion_web.play.move_entry import NextTaps, RefusedMove, apply_tap, compute_next_taps, explain_refusal
from rules.games import GAMES
from rules.position import Position


def start(name, *notations):
    position = Position.start(GAMES[name](GAMES[name].usual_players(GAMES[name].about.player_counts[-1])))
    for notation in notations:
        position = position.play(notation)
    return position


def can_be_tapped(position, action):
    now, picks, cells = compute_next_taps(position), list(action.picks), [*action.cells, *action.also]
    while action.notation not in [button.notation for button in now.buttons]:
        if picks:
            assert picks[0] in [button.label for button in now.buttons]
            now = compute_next_taps(position, picks=(*now.picks, picks.pop(0)))
        elif not isinstance(now := apply_tap(position, now.cells, cells.pop(0)), NextTaps):
            return now == action
    return len(now.buttons) <= 30


@pytest.mark.parametrize("seed", range(3))
def test_the_star_map_offers_every_move_of_homeworlds(seed):
    random.seed(seed)
    position = start("homeworlds", "Homeworld B3 R1 G3", "Homeworld Y2 G3 B3")
    while not position.outcome and position.length < 40:
        offered = position.game.scene(position.state, interactive=True)["play"]["moves"]
        assert {position.game.read(position.state, move["notation"]) for move in offered} == set(position.actions)
        position = position.play(random.choice(offered)["notation"])
    assert position.length > 2


@pytest.mark.parametrize("name", [name for name in GAMES if name != "homeworlds"])
def test_every_action_can_be_reached_by_taps(name):
    random.seed(1)
    position = start(name)
    if not (position.actions or position.roll):
        position = position.play(compute_next_taps(position).buttons[0].notation)
    while not position.outcome and position.length < (2 if len(position.actions) > 1000 else 40):
        actions = position.actions
        for action in random.sample(actions, min(len(actions), 3)):
            assert can_be_tapped(position, action), action
        position = (
            position.after(random.choice(actions)) if actions else position.play(complete_roll(position, "pips", []))
        )
    assert position.length >= 2


def test_a_first_tap_on_a_piece_never_plays():
    position = start("ur", "enter S", "enter S", "roll 6", "1-7", "roll 1", "1-2", "roll 6", "7-13", "roll 1", "2-3")
    [button] = apply_tap(position.play("roll 2"), (), "A13").buttons
    assert button.notation == "13-off"


@pytest.mark.parametrize(
    ("position", "source", "target", "rule"),
    [
        (start("ur", "enter S", "enter S", "roll 2"), "A1", "A4", "The roll was 2"),
        (start("ur", "enter S", "enter S", "roll 2"), "B1", "B3", "It is Red's turn"),
        (start("sandships", "roll 1 2 3", "launch S NW1"), "NW1", "NW2", "that was a Move"),
        (start("forge", "board 1 2 3 4 5 6 1 2"), "1", "2", "only as the dice are forged"),
    ],
)
def test_a_carry_that_is_no_move_gets_the_rule(position, source, target, rule):
    assert apply_tap(position, (source,), target) == RefusedMove(source, target)
    assert rule in explain_refusal(position, RefusedMove(source, target))


@pytest.mark.parametrize("picked", [(), ("Cups",), ("Cups", "9"), ("Cups", "9", "King"), ("Trumps", "1", "2", "3")])
def test_tarot_ludos_short_list_gives_the_same_buttons_as_the_whole(picked, monkeypatch):
    for position in (start("tarot-ludo"), start("tarot-ludo", "play Jc L", "pass", "pass", "pass")):
        buttons = compute_next_taps(position, picks=picked).buttons
        assert buttons
        assert len(list(position.actions_to_offer(picked))) < 100
        with monkeypatch.context() as patch:
            patch.setattr(Position, "actions_to_offer", lambda position, picked=(): position.actions)
            assert compute_next_taps.__wrapped__(position, picks=picked).buttons == buttons


def test_a_tap_that_two_jumps_end_on_asks_which():
    edit = "edit blue S b6-d4, blue S h6-f4, blue M e7-off, red to play"
    offered = apply_tap(start("draughts", edit), ("e3",), "e7")
    assert {button.notation for button in offered.buttons} == {"e3xc5xe7", "e3xg5xe7"}
