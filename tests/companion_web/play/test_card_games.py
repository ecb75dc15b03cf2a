"""Tarot Ludo in still pictures, through the shipped models: teaching a deck, secret hands, and a poor view."""

import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion_web.play.camera_link import create_tracker
from companion_web.play.session import Session
from companion_web.reports.frame_log import FrameLog
from companion_web.storage.custom_decks import CustomDeckRepository
from rules.boards.ludo import LUDO
from rules.errors import BadInput
from rules.games import find_game
from rules.referee import Tapped
from scripts.films.printouts import assemble_board, cut_deck
from vision.detection.eye import Eye
from vision.synthetic.camera import Pinhole
from vision.synthetic.cards.decks import Art, DrawnDeck
from vision.synthetic.cards.laying import Table
from vision.synthetic.paper import lay_print
from vision.tracking.observers.cards.regions import NO_ROOM, TOO_COARSE

PILE, YARD, LAP = (575, 240), (96, 96), (575, 10)


class Room:
    def __init__(self, decks=None, pixels_per_mm=1.5, width=800, middle=330):
        size = round(width * pixels_per_mm), round(560 * pixels_per_mm)
        aim = {"distance": 1500, "elevation": 70, "bearing": 0, "pixels_per_mm": pixels_per_mm, "size": size}
        self.camera, self.time = Pinhole.aimed_at((middle, 240), **aim), 0.0
        self.bare = np.full((*size[::-1], 3), (60, 110, 50), np.uint8)
        lay_print(self.bare, self.camera, LUDO, assemble_board(LUDO), 1)
        self.session = Session.start(find_game("tarot-ludo"), ["red", "blue"])
        game = self.session.position.game
        self.tracker = self.session.use_camera(create_tracker(game, Eye(), decks and decks.load_deck(game))).tracker
        self.show()

    def show(self, *cards):
        """Each is a card, its place and its angle. Gives what is said."""
        table, said = Table(self.bare.copy(), self.camera), []
        for card, place, angle in cards:
            table.lay(card, np.array(place), angle)
        self.picture = table.picture
        for _ in range(6):
            self.time += 0.5
            said += [verdict.reason for verdict in self.session.on_frame(self.picture, self.time)]
        return said


def picture_card(seed):
    """A face with no index."""
    card = DrawnDeck(np.random.default_rng(1), Art()).back(2)
    picture = np.full_like(card.picture, 240)
    art = np.random.default_rng(seed).integers(40, 255, (7, 5, 3), np.uint8)
    picture[14:-14, 14:-14] = cv2.resize(art, picture[14:-14, 14:-14].shape[1::-1], interpolation=cv2.INTER_CUBIC)
    return replace(card, picture=cv2.rectangle(picture, (14, 14), np.subtract(picture.shape[1::-1], 14), (30, 30, 30)))


def test_a_card_that_is_tapped_once_is_known_in_later_games_until_it_is_forgotten(tmp_path):
    room = Room(CustomDeckRepository(tmp_path, pytest.fail))
    room.show((picture_card(1), PILE, 0.3))
    room.session.on_tap(Tapped("play t5 S"))

    decks = CustomDeckRepository(tmp_path, pytest.fail)
    assert decks.counts == {"tarot-ludo": 1}
    room = Room(decks)
    assert room.show((picture_card(1), PILE, 2.9))[-1].startswith("The 5 of trumps.")
    room.show()
    assert "trumps" not in "".join(room.show((picture_card(2), PILE, 1)))

    decks.delete_deck("tarot-ludo")
    room.show()
    assert "trumps" not in "".join(room.show((picture_card(1), PILE, 2)))
    assert not list(tmp_path.rglob("*.png"))
    with pytest.raises(BadInput, match="No cards have been taught"):
        decks.delete_deck("../tarot-ludo")


def test_a_taught_card_that_is_damaged_is_told_of_and_left_out(tmp_path):
    folder, told = tmp_path / "own-decks" / "format-1" / "tarot-ludo", []
    folder.mkdir(parents=True)
    (folder / "7h.png").write_bytes(b"cut short")
    assert CustomDeckRepository(tmp_path, told.append).load_deck(find_game("tarot-ludo")(["red", "blue"])).faces == {}
    assert "7h.png is damaged" in told[0]


def test_cards_in_a_hand_are_neither_read_nor_kept():
    room, deck = Room(), cut_deck("tarot-deck", 2)
    assert room.show((deck["Kh"], YARD, 0), (deck["Qs"], LAP, 0)) == []
    said = room.show((deck["Kh"], YARD, 0), (deck["Qs"], LAP, 0), (deck["Jd"], PILE, 0))
    assert said == ["The Jack of pentacles. Waiting for the rest of the move."]
    assert [card.name for card in room.tracker.view.cards] == ["Jd"]

    kept = cv2.imdecode(np.frombuffer(FrameLog().get_frames(room.session, room.picture)[0].jpeg, np.uint8), 1)

    def sharpness(picture, place):
        x, y = room.camera.project_flat(np.array([place], float))[0].astype(int)
        return cv2.Laplacian(picture[y - 50 : y + 50, x - 45 : x + 45], cv2.CV_32F).std()

    left = [sharpness(kept, place) / sharpness(room.picture, place) for place in (YARD, LAP, PILE)]
    assert max(left[:2]) < 0.1
    assert left[2] > 0.7


def test_a_poor_view_says_so_and_offers_tapping():
    assert TOO_COARSE in Room(pixels_per_mm=0.9).tracker.view.advice
    assert NO_ROOM in Room(width=560, middle=240).tracker.view.advice
    assert not {TOO_COARSE, NO_ROOM} & set(Room().tracker.view.advice)


def test_a_game_with_no_cards_loads_nothing_that_reads_them():
    script = """
import sys
from companion_web import api
from companion_web.play.camera_link import create_tracker
from companion_web.runtime.companion import Companion
from vision.detection.eye import Eye
api.PictureReader(cards=False)
create_tracker(api.start("senet").game, Eye())
print(*(name for name in sys.modules if name.startswith("vision.cards.")))
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert set(loaded) <= {"vision.cards.names", "vision.cards.answers"}
