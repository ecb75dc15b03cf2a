"""Stores the cards that players have taught: one image for each face, in a directory for each game."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rules.errors import BadInput
from rules.files import replace_atomically
from rules.game import AnyGame

if TYPE_CHECKING:
    from vision.cards.own_deck import OwnDeck
    from vision.pictures import Picture

FORMAT = 1
"""Each format has its own directory, so that no version overwrites another's files."""


class CustomDeckRepository:
    def __init__(self, data_directory: Path, on_error: Callable[[str], object]) -> None:
        self._directory, self._on_error = data_directory / "own-decks" / f"format-{FORMAT}", on_error
        self._loaded_decks: dict[str, OwnDeck] = {}
        self.counts = {game.name: len(list(game.glob("*.png"))) for game in self._directory.glob("*/")}
        """The number of known cards, by game id."""

    def load_deck(self, game: AnyGame) -> OwnDeck | None:
        """Return the deck of `game`, which saves each card that it learns, or None if the game has no cards."""
        if game.card_places is None:
            return None
        from vision.cards.own_deck import OwnDeck  # Only games with cards load it.

        name = game.about.id
        if name not in self._loaded_decks:
            faces = {
                path.stem: face for path in self._list_face_paths(name) if (face := self._read_face(path)) is not None
            }
            self._loaded_decks[name] = OwnDeck(faces, partial(self._write_face, name))
        return self._loaded_decks[name]

    def delete_deck(self, game: str) -> None:
        if game not in self.counts:
            raise BadInput("No cards have been taught for that game. Look at the page again.")
        try:
            for path in self._list_face_paths(game):
                path.unlink()
        except OSError as error:
            raise BadInput(f"{error.filename} cannot be deleted: {error.strerror}. Delete it yourself.") from None
        if game in self._loaded_decks:
            self._loaded_decks[game].faces.clear()
        del self.counts[game]

    def _list_face_paths(self, game: str) -> list[Path]:
        return sorted((self._directory / game).glob("*.png"))

    def _read_face(self, path: Path) -> Picture | None:
        import numpy as np
        from PIL import Image

        from vision.cards.own_deck import FACE_SIZE

        with suppress(OSError, SyntaxError), Image.open(path) as image:
            if (image.size, image.mode) == (FACE_SIZE, "RGBA"):
                return np.asarray(image)[..., [2, 1, 0, 3]].copy()
        self._on_error(f"The card in {path} is damaged. Tap it in when it is next played, and it is learned anew.")
        return None

    def _write_face(self, game: str, card: str, face: Picture | None) -> None:
        from PIL import Image

        path = self._directory / game / f"{card}.png"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if face is None:
                path.unlink(missing_ok=True)
            else:
                with replace_atomically(path) as temporary_path:
                    Image.fromarray(face[..., [2, 1, 0, 3]]).save(temporary_path)
        except OSError as error:
            self._on_error(f"{path} cannot be written: {error.strerror}. The card is known until the companion ends.")
        self.counts[game] = len(self._loaded_decks[game].faces)
