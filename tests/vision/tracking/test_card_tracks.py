"""What the card observer keeps of a pile and of the tiles on a board, from scripted detections."""

from dataclasses import replace

import numpy as np

from rules.reading import FACE_DOWN
from vision.tracking.observers.cards.cells import merge_cards, merge_dominoes
from vision.tracking.observers.cards.pile import Pile
from vision.tracking.observers.cards.region_monitor import RegionChange
from vision.tracking.observers.cards.tracks import CardTrack
from vision.tracking.scene.rectifier import Rectifier

ALL, NOTHING = (RegionChange(np.full((2, 2), changed), Rectifier(0, 0, 25, 25)) for changed in (1, 0))


def make_track(names, x=0, cell=None):
    names = names if isinstance(names, dict) else {names: 0.99}
    half = (12, 24) if ":" in next(iter(names), "") else (30, 44)
    index = np.array([[7, 0, x - 24], [0, 7, -34]], float)
    return CardTrack(names, np.array([[half[0], 0, x], [0, half[1], 0]], float), [index] * bool(names), cell=cell)


def add_cards(pile, *cards, change=ALL):
    return [card.name for card in pile.add_cards(cards, change)]


def test_a_card_that_is_nudged_covered_or_uncovered_is_not_new():
    pile = Pile()
    assert add_cards(pile, make_track("7h"), make_track("3h", 20)) == ["7h", "3h"]
    assert add_cards(pile, make_track("7h", 15), make_track("3h", 35)) == []
    assert add_cards(pile, make_track("Ks", 25)) == ["Ks"]
    assert add_cards(pile, make_track("Ks", 90), make_track("7h", 15)) == []
    assert [card.name for card in pile.cards] == ["7h", "3h", "Ks"]


def test_an_index_that_is_half_covered_and_misread_is_not_new():
    pile = Pile()
    add_cards(pile, make_track("8h"))
    assert add_cards(pile, make_track({"3h": 0.6}), make_track("Ks", 8)) == ["Ks"]


def make_fragment(name, probability, x):
    card = make_track({name: probability}, x)
    return replace(card, frame=card.indices[0], is_whole=False)


def test_a_scrap_that_was_passed_over_is_not_new_when_a_card_is_laid_beside_it():
    pile = Pile()
    add_cards(pile, make_track("10h"))
    assert add_cards(pile, make_fragment("Ah", 0.93, 40), change=NOTHING) == []
    assert add_cards(pile, make_track("Jd", 70), make_fragment("Ah", 0.88, 40)) == ["Jd"]
    assert add_cards(pile, make_track("Ah", 20)) == ["Ah"]


def test_a_scrap_that_a_nudge_uncovers_is_not_new():
    pile, top = Pile(), make_track("7h")
    add_cards(pile, top)
    nudged = replace(make_track("7h", 15), indices=[top.indices[0] + 15, top.indices[0] + 70])
    assert add_cards(pile, nudged, make_fragment("Jc", 0.76, 120)) == []


def test_the_fourth_index_of_a_card_is_no_other_card_though_it_is_misread():
    corners = [np.array([[7, 0, x], [0, 7, y]], float) for x, y in ((-24, 34), (24, 34), (24, -34))]
    trump = CardTrack({"2x": 1}, corners[0], corners, is_whole=False)
    assert add_cards(Pile(), trump, make_fragment("2c", 0.2, 0)) == ["2x"]
    assert add_cards(Pile(), trump, make_fragment("2c", 0.2, -20)) == ["2x", "2c"]


def test_what_is_first_noticed_where_nothing_changed_is_not_new():
    assert add_cards(Pile(), make_track("7h"), change=NOTHING) == []


def test_a_card_that_is_taken_back_before_it_counts_is_gone():
    pile = Pile()
    add_cards(pile, make_track("7h"))
    add_cards(pile, make_track("7h"), make_track("2c", 30))
    add_cards(pile, make_track("7h"))
    assert [card.name for card in pile.cards] == ["7h"]


def test_a_card_is_new_again_once_the_pile_has_been_taken_away():
    pile = Pile()
    add_cards(pile, make_track("7h"))
    add_cards(pile)
    assert add_cards(pile, make_track("7h")) == ["7h"]


def test_the_pips_under_a_pyramid_are_remembered():
    lying, foot = [make_track("6:1", cell="A")], [np.array([0, 12])]
    half_covered = make_track({f"6:{low}": 0.1 for low in range(7)}, cell="A")
    for look in ([half_covered], []):
        lying = merge_dominoes(lying, look, ALL, foot, set())
        assert [(tile.name, tile.probability) for tile in lying] == [("6:1", 0.99)]
    assert merge_dominoes(lying, [], ALL, [], set()) == []


def test_a_tile_stays_if_it_is_slid_or_hidden_or_merely_missed():
    tile = make_track("6:1", cell="A")
    assert merge_dominoes([tile], [make_track("6:1", 70, "A")], ALL, [], set()) == [tile]
    assert merge_dominoes([tile], [], ALL, [], {"A"}) == [tile]
    assert merge_dominoes([tile], [], NOTHING, [], set()) == [tile]


def test_a_card_that_is_turned_up_is_another_and_a_pyramid_does_not_take_it_away():
    back, face = make_track(FACE_DOWN, cell="c3"), make_track("Qh", cell="c3")
    assert merge_cards([back], [], ALL, [np.zeros(2)], set()) == [back]
    assert merge_cards([back], [face], ALL, [], set()) == [face]
    assert merge_cards([face], [make_track({"Qd": 0.6}, cell="c3")], ALL, [], set()) == [face]
    assert face.name == "Qh"
