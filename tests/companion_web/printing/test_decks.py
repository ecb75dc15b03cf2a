"""The printed decks, rasterised and read back by the shipped model."""

import numpy as np
import pypdfium2
import pytest

from companion_web.cli import main
from companion_web.printing.decks import CARD
from rules.boards.expedition import EXPEDITION
from rules.reading import FACE_DOWN
from scripts.films.printouts import cut_deck
from vision.cards.card_eye import CardEye
from vision.synthetic.camera import Pinhole
from vision.synthetic.cards.laying import Table


def render_cards(cards):
    """Return an image of up to fifteen `cards` at random angles on a green table."""
    camera = Pinhole.aimed_at((0, 0), distance=900, elevation=60, bearing=0, pixels_per_mm=1.6, size=(1040, 560))
    table, rng = Table(np.full((560, 1040, 3), (60, 110, 50), np.uint8), camera), np.random.default_rng(0)
    for place, card in enumerate(cards):
        table.lay(card, np.array([place % 5 - 2, place // 5 - 1]) * 108, rng.uniform(0, 7))
    return table.picture


@pytest.mark.parametrize(("deck", "paper", "size"), [("tarot-deck", "a4", 78), ("five-suit-deck", "letter", 65)])
def test_every_card_of_a_printed_deck_is_read(deck, paper, size):
    faces, eye = cut_deck(deck, 2, paper), CardEye()
    back = faces.pop(FACE_DOWN)
    names, read = list(faces), []
    for first in range(0, size, 14):
        spread = eye.look(render_cards([back, *(faces[name] for name in names[first : first + 14])]), dominoes=False)
        read += [card.name for card in spread.cards if card.confidence > 0.8]
        assert len(spread.face_down) == 1
    assert len(names) == size
    assert sorted(read) == sorted(names)


def test_the_cards_fit_the_grid():
    assert (np.ptp(EXPEDITION.cells["c3"], axis=0) > CARD).all()


def test_the_command_writes_a_deck_and_names_the_decks_to_one_who_mistypes(tmp_path, capsys):
    assert main(["print", "Tarot Deck", "--out", str(tmp_path / "deck.pdf")]) == 0
    assert "9 A4 sheets. Print at actual size, on both sides." in capsys.readouterr().out
    assert len(pypdfium2.PdfDocument((tmp_path / "deck.pdf").read_bytes())) == 18
    assert main(["print", "tarot"]) == 2
    assert "tarot-deck and five-suit-deck" in capsys.readouterr().err
