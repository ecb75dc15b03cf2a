"""The shipped card networks, on renders in a font that they were never trained on."""

import json
from collections import Counter

import numpy as np
import pytest

from companion_web.cli import main
from vision.cards.answers import DOMINO, INDEX, RANKS, SUITS
from vision.cards.card_eye import CardEye, SeenDomino, Spread
from vision.cards.frames import as_answer, from_answers
from vision.cards.single_image import with_cards
from vision.labelled.labels import DieLabel, Labels, PieceLabel
from vision.pictures import write_picture
from vision.synthetic.camera import Pinhole
from vision.synthetic.cards.decks import Art, DrawnDeck
from vision.synthetic.cards.dominoes import DominoSet
from vision.synthetic.cards.flat import Flat, sheet
from vision.synthetic.cards.laying import Table
from vision.synthetic.surfaces import table_top


@pytest.fixture(scope="module")
def eye():
    return CardEye()


def new_table(rng):
    view = {"distance": 600, "elevation": 60, "bearing": 20, "pixels_per_mm": 2.2, "size": (800, 560)}
    camera = Pinhole.aimed_at((0, 0), **view)
    return Table(table_top(rng, camera), camera)


def lay_card(table, deck, name, x, y, angle):
    rank, suit = (name, "s") if name == "joker" else (name[:-1], name[-1])
    table.lay(deck.face(RANKS.index(rank), SUITS.index(suit), 4), np.array([x, y]), angle)


def sure(things):
    return sorted(each.name for each in things if each.confidence > 0.8)


def assert_mostly_read(readings, truth, share=0.9):
    """Some makes are hard on some tables, so some things may be missed. Nothing may be misread."""
    read = [name for reading in readings for name in reading]
    assert all(Counter(reading) <= Counter(truth) for reading in readings), readings
    assert len(read) >= share * len(truth) * len(readings), readings


def test_a_fan_a_star_a_joker_and_a_back_are_read(eye):
    assert_mostly_read([read_cards(eye, seed) for seed in range(5)], ["10d", "6h", "9s", "Qx", "joker", "face down"])


def test_touching_tiles_are_told_apart_and_a_covered_end_is_unknown(eye):
    assert_mostly_read([read_chain(eye, seed) for seed in range(5)], ["4:0", "7:4", "7:?", "9:0"], share=0.8)


def read_cards(eye, seed):
    rng = np.random.default_rng(seed)
    table, deck = new_table(rng), DrawnDeck(rng, Art())
    for place, name in enumerate(["6h", "9s", "10d"]):
        lay_card(table, deck, name, -110 + 21 * place, -20, -0.08 * place)
    lay_card(table, deck, "Qx", 30, 60, 2)
    lay_card(table, deck, "joker", 20, -50, 3.3)
    table.lay(deck.back(4), np.array([112, 10]), 0.3)
    spread = eye.look(table.picture)
    return sure(spread.cards) + sure(spread.dominoes) + ["face down"] * len(spread.face_down)


def read_chain(eye, seed):
    rng = np.random.default_rng(seed)
    table, tiles = new_table(rng), DominoSet(rng)
    for place, ends in enumerate([(9, 0), (0, 4), (4, 7), (7, 2)]):
        table.lay(tiles.tile(*ends, 4), np.array([(place - 1.5) * tiles.size[1], 0]), np.pi / 2)
    x = 1.75 * tiles.size[1]
    table.hide(
        table.camera.project(np.array([[x - 11, -10, 8], [x + 11, -10, 8], [x, 0, 45]])), np.array([30, 30, 220])
    )
    pyramid = PieceLabel(*table.camera.project(np.array([x, 0, 20])), confidence=1)
    seen = with_cards(Labels("", pieces=(pyramid,)), eye.look(table.picture))
    assert seen.pieces == (pyramid,)
    return [each.tile for each in seen.dominoes]


def test_dice_side_by_side_and_a_coaster_are_nothing(eye):
    rng = np.random.default_rng(5)
    table, dice = new_table(rng), DominoSet(rng)
    for place, face in enumerate([5, 3]):
        table.lay(dice.die(face, 4), np.array([-60 + place * (dice.size[0] + 1), 0]), 0.1 * place)
    table.lay(Flat(sheet((90, 90), 2, np.array([90, 140, 190])), (90, 90), 45, 3), np.array([70, 0]), 0)
    spread = eye.look(table.picture)
    assert (sure(spread.cards), sure(spread.dominoes), spread.face_down) == ([], [], ())


@pytest.mark.parametrize("kind", [INDEX, DOMINO])
def test_a_frame_comes_back_from_the_spotters_answer(kind):
    frame, cells = np.array([[9, 11, 100], [-6, 14, 60.5]]), np.array([[12, 7]])
    assert from_answers(kind, as_answer(kind, frame, cells), cells)[0] == pytest.approx(frame)


def test_see_lists_them_and_evaluate_scores_names_as_people_type_them(tmp_path, capsys, caplog):
    rng = np.random.default_rng(7)
    table = new_table(rng)
    lay_card(table, DrawnDeck(rng, Art()), "7d", -60, 0, 1)
    table.lay(DominoSet(rng).tile(1, 6, 4), np.array([70, 0]), 2)
    write_picture(tmp_path / "a.jpg", table.picture)
    assert main(["see", str(tmp_path / "a.jpg"), "--json"]) == 0
    seen = json.loads(capsys.readouterr().out)
    assert [each["card"] for each in seen["cards"]] + [each["tile"] for each in seen["dominoes"]] == ["7d", "6:1"]
    assert seen["pieces"] == seen["dice"] == []

    def evaluate(**labels):
        (tmp_path / "labels.json").write_text(json.dumps({"images": [{"file": "a.jpg", **labels}]}))
        return main(["evaluate", str(tmp_path), "--json", "--report", str(tmp_path / "r.html")]), capsys.readouterr()

    figures = json.loads(evaluate(Cards=[" 7 D", "ks"], dominoes=[{"tile": "1-6"}])[1].out)
    assert (figures["card_precision"], figures["card_recall"], figures["domino_recall"]) == (1, 0.5, 1)
    status, printed = evaluate(cards=["7z"], dominoes=["6:1"])
    assert (status, "card_recall" in json.loads(printed.out)) == (0, False)
    assert 'the card "7z" is unknown' in caplog.text


@pytest.mark.parametrize(("real", "dice_and_tiles"), [(0.85, (1, 0)), (0.99, (0, 1))])
def test_only_a_sure_tile_overrules_a_die(real, dice_and_tiles):
    tile = SeenDomino(np.array([[10, 0, 50], [0, 20, 50]]), real, (np.eye(11)[6], np.eye(11)[4]))
    seen = with_cards(Labels("", dice=(DieLabel(50, 40, 6, confidence=0.95),)), Spread(dominoes=(tile,)))
    assert (len(seen.dice), len(seen.dominoes)) == dice_and_tiles
