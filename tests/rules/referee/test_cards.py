"""The referee with cards and dominoes in its readings."""

from dataclasses import replace
from functools import reduce
from itertools import islice
from random import Random

import pytest

from rules.games import find_game
from rules.pieces import Size
from rules.position import Position
from rules.reading import FACE_DOWN, Card, Reading
from rules.referee import Overruled, begin, judge
from rules.referee.card_changes import steps_of
from rules.seating import Seats, advance
from tests.rules.tabletop import Tabletop

CITY = [
    f"lay {cell}"
    for cell in ["c3", "c4", "c5", "b3", "b4", "b5", "a3", "a4", "a5", "d3", "d4", "c2", "b2", "a2", "d5", "d2"]
]


class CardTable(Tabletop):
    def __init__(self, game, *moves, players=("red", "blue"), **options):
        position = reduce(Position.play, moves, Position.start(find_game(game)(players, options)))
        super().__init__(position)
        self.cards, self.serial, self.looks = [], 0, 0
        for name, cell in position.game.lying(position.state):
            self.lay(name, cell=cell)
        self.look()

    def lay(self, *names, cell=None):
        """A name may be a mapping of names to their chances."""
        for name in names:
            self.serial += 1
            if cell and self.standing.position.game.card_places.cards:
                self.cards = [card for card in self.cards if card.cell != cell]
            chances = tuple(name.items()) if isinstance(name, dict) else ((name, 0.99),)
            self.cards.append(Card(self.serial, chances, cell, self.looks))
        return self

    def lift(self, name, cell=None):
        self.cards = [card for card in self.cards if (card.names[0][0], card.cell) != (name, cell)]
        return self

    def stand(self, size, name, cell):
        self.cards = [replace(c, carries=size) if (c.cell, c.names[0][0]) == (cell, name) else c for c in self.cards]
        return self

    def tell(self, event):
        if isinstance(event, Reading):
            event, self.looks = replace(event, cards=tuple(self.cards)), self.looks + 1
        return super().tell(event)


def ludo():
    """Red's small stands on 1, and Blue's on 27."""
    return CardTable("tarot-ludo", "play Kw S", "play Kc S")


def maps(*moves):
    return CardTable("chain-reaction", "start 5:3", "start 2:1", "2d 6:6", "3d 4:0", *moves)


@pytest.mark.parametrize("game", ["tarot-ludo", "chain-reaction", "expedition"])
@pytest.mark.parametrize("players", [("red", "blue"), ("red", "blue", "green")])
def test_a_game_is_followed_with_no_taps(game, players):
    table, chance = CardTable(game, players=players), Random(len(players))
    position = table.standing.position
    while position.length < 30 and not position.outcome:
        if position.roll:
            position = position.after_roll([face := chance.randint(1, 6)])
            table.look(throw=[face])
            continue
        position = position.after(chance.choice(list(islice(position.game.actions(position.state), 400))))
        for (name, cell), lifted in steps_of(position):
            table.lift(name, cell) if lifted else table.lay(name, cell=cell)
        if chance.random() < 0.5:
            assert (table.look() or "legal").split()[0] in ("legal", "unfinished")
        table.pieces = dict(begin(position).table)
        for (name, cell), size in position.game.lying(position.state).items():
            table.stand(size, name, cell)
        table.look()
        assert table.standing.position.state == position.state or position.last.action.implied
    assert position.length >= 25


def test_cards_wait_for_their_move_and_count_once():
    table = ludo()
    assert table.lay("7h", "3h").look() == "unfinished"
    assert table.verdict.reason.startswith("The 7 of cups and the 3 of cups. Waiting")
    assert table.look("1-11") == "legal play 3c 7c S"
    assert table.look() is None
    assert table.lay("7h").look() is None


def test_a_move_that_does_not_fit_its_cards_is_illegal_until_it_is_put_right():
    table = ludo()
    assert table.lay("7h").look("1-9") == "illegal"
    assert table.verdict.reason == "The pyramids must follow the cards played. 7 of cups: Small to 8."
    assert table.look() is None
    assert table.look("9-1") == "restored"
    assert table.look("1-8") == "legal play 7c S"


@pytest.mark.parametrize(
    ("cards", "move", "rule"),
    [(["7h", "3c"], "1-11", "all of one suit"), (["7h"], "27-34", "It is Red's turn")],
)
def test_a_foul_with_cards_is_told_its_rule(cards, move, rule):
    table = ludo()
    assert table.lay(*cards).look(move).startswith("illegal")
    assert rule in table.verdict.reason


def test_a_foul_that_stands_uses_up_its_cards():
    table = ludo()
    table.lay("7h").look("1-9")
    assert table.lay("2s").look("27-29").startswith("allowed")
    assert table.record[-1] == "play 2s S"
    assert table.standing.notice is None


def test_a_move_with_no_card_offers_those_that_fit_until_one_comes():
    table = ludo()
    assert table.look("1-8") == "unsure"
    assert "7 of cups: Small to 8" in table.choices
    assert table.lay("7s").look() == "legal play 7s S"


def test_a_doubtful_card_asks_and_then_is_not_played_again():
    table = ludo()
    assert table.lay({"7h": 0.55, "7d": 0.4}).look("1-8") == "unsure"
    assert table.choices[:2] == ["7 of cups: Small to 8", "7 of pentacles: Small to 8"]
    assert table.answer("7 of pentacles: Small to 8") == "legal play 7p S"
    assert table.look() is None


def test_a_tapped_card_takes_the_place_of_one_that_is_unread_or_misread():
    for seen in ({}, "9h"):
        table = ludo()
        assert table.lay(seen).look() == "unfinished"
        assert table.tap("play 7c S") == "legal play 7c S"
        table.look("1-8")
        assert table.standing.notice is None
        assert table.standing.counted[table.serial].name == "7h"


def test_a_card_that_is_tapped_before_it_is_laid_is_no_second_play():
    for seen in ({}, "7h"):
        table = ludo()
        table.tap("play 7c S")
        table.lay(seen).look("1-8")
        assert (table.record[-1], table.standing.notice) == ("play 7c S", None)


def test_a_card_left_over_from_a_play_is_asked_about():
    table = ludo()
    assert table.lay("7h", "3h").look("1-8") == "unsure"
    assert table.answer("7 of cups: Small to 8") == "legal play 7c S"
    assert table.look() is None


@pytest.mark.parametrize("name", ["joker", "Kx", FACE_DOWN])
def test_a_foreign_card_is_no_play(name):
    table = ludo()
    assert table.lay(name).look() is None
    assert table.lay("2h").look("1-3") == "legal play 2c S"


def test_a_card_that_was_taken_back_on_the_page_is_not_played_again():
    table = ludo()
    before = table.standing.position
    table.lay("7h").look("1-8")
    table.tell(Overruled(before, "Taken back."))
    table.look("8-1")
    assert table.standing.notice is None


def test_an_ordinary_deck_has_no_knights_and_runs_out_sooner():
    table = CardTable("tarot-ludo", deck="ordinary")
    assert table.standing.position.state.piles.left == 52 - 6 - 1
    assert table.tap("play Nc S").startswith("illegal")
    assert table.lay("Qh").put("1", "red S").look() == "legal play Qc S"


def test_two_turns_that_are_seen_at_once_are_both_taken():
    table = ludo()
    assert table.lay("7h", "2s").look("1-8", "27-29") == "legal play 7c S play 2s S"


def test_a_tile_with_no_card_offers_the_diamonds():
    table = maps()
    assert table.lay("6:1", cell="A").look() == "unsure"
    assert len(table.choices) == 11 + 1
    assert table.lay("9d").look() == "legal 9d 6:1"


def test_a_heart_goes_to_the_tile_that_its_pyramid_stands_on():
    table = maps().lay("Qh").put("A", "red M")
    assert table.look() == "unsure"
    assert table.stand(Size.MEDIUM, "6:6", "A").look() == "legal Qh 6:6 M"


def test_a_tile_that_is_only_picked_up_is_no_play():
    table = maps()
    assert table.lift("6:6", "A").look() == "unfinished"
    assert table.lay("6:6", cell="A").look() is None
    assert table.lay("2s").look() == "unfinished"
    assert table.lift("5:3", "A").look() == "legal 2s 5:3"


@pytest.mark.parametrize(
    ("card", "deed", "rule"),
    [
        ("2s", lambda table: table.lift("4:0", "B"), "Spades return a tile of your own"),
        ("2c", lambda table: table.lift("6:6", "A"), "Clubs return a tile of an opponent's"),
        ("2h", lambda table: table.lay("1:1", cell="A"), "Only diamonds lay a tile"),
        ("9d", lambda table: table.put("A", "red S"), "Only hearts bring on a pyramid"),
    ],
)
def test_an_effect_of_the_wrong_kind_is_illegal(card, deed, rule):
    table = maps()
    assert deed(table.lay(card)).look().startswith("illegal")
    assert rule in table.verdict.reason


def test_a_card_laid_apart_from_the_city_is_illegal_until_it_is_taken_up():
    table = CardTable("expedition", "lay c3")
    assert table.lay(FACE_DOWN, cell="a1").look() == "illegal lay a1"
    assert table.lift(FACE_DOWN, "a1").look() == "restored"
    assert table.lay(FACE_DOWN, cell="c4").look() == "legal lay c4"


def test_a_move_its_card_and_its_roll_may_come_at_once():
    table = CardTable("expedition", *CITY).put("d5", "red L").lay("Kx", cell="d5")
    assert table.look(throw=[4]) == "legal enter L reveal Kx roll 4"


def test_a_card_turned_up_with_no_pyramid_on_it_is_illegal():
    table = CardTable("expedition", *CITY)
    assert table.lay("4h", cell="a3").look() == "illegal"
    assert "a3 stays face down" in table.verdict.reason
    assert table.lay(FACE_DOWN, cell="a3").look() == "restored"


@pytest.mark.parametrize("together", [False, True])
def test_the_first_player_may_sit_at_either_area(together):
    seats, standing = Seats(), begin(Position.start(find_game("chain-reaction")(["red", "blue"])))
    things = [("5:3", "B"), ("2:1", "A"), ("4s", None), ("9c", None), ("7d", None), ("6:6", "B")]
    cards = [Card(n, ((name, 0.99),), cell, max(n, 2 * together)) for n, (name, cell) in enumerate(things, 1)]
    for shown in (0, 0, *([] if together else [1]), 2, 3, 4, 5, 6):
        seats, standing = advance(seats, standing, reading := Reading({}, cards=tuple(cards[:shown])))
        standing, verdict = judge(standing, seats.setup.seating.for_game(reading))
        assert verdict is None or verdict.kind in ("legal", "unfinished")
    record = [played.action.notation for played in standing.position.history]
    assert record == ["start 5:3", "start 2:1", "4s", "9c", "7d 6:6"]


def test_cards_that_could_enter_a_pyramid_are_not_taken_for_one_thrown_away():
    table = CardTable("tarot-ludo")
    assert table.lay("6s", "Qs").look() == "unfinished"
    assert table.put("1", "red S").look() == "legal play 6s Qs S"
