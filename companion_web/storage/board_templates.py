"""Converts between a marked board as it is stored and the template by which the tracker finds it."""

from collections.abc import Iterable, Mapping

import cv2
import numpy as np

from companion_web.storage.boards import SavedBoard
from rules.boards import Polygon
from rules.game import AnyGame
from rules.position import Position
from rules.seating.orientation import orientations
from vision.board.finding import find_board
from vision.board.template import BoardTemplate
from vision.pictures import Picture


def create_saved_board(game: AnyGame, image: Picture, corners: Polygon) -> SavedBoard | None:
    """Return the board at `corners` in `image`, or None if it is found without a template and needs no saving."""
    if find_board(image, game.board, np.array(corners)) is not None:
        return None
    png = cv2.imencode(".png", BoardTemplate.taken(image, game.board, corners).flat)[1].tobytes()
    return SavedBoard(game.board.id, game.about.id, _get_map_option(game), png)


def find_saved_template(saved_boards: Iterable[SavedBoard], game: AnyGame) -> BoardTemplate | None:
    """Return the template of the board in `saved_boards` that `game` is played on, if any."""
    for saved_board in saved_boards:
        if (saved_board.id, saved_board.options) == (game.board.id, _get_map_option(game)):
            return decode_template(saved_board, game)
    return None


def decode_template(saved_board: SavedBoard, game: AnyGame) -> BoardTemplate | None:
    """Return the template of `saved_board`, or None if its PNG is damaged."""
    rectified = cv2.imdecode(np.frombuffer(saved_board.png, np.uint8), cv2.IMREAD_GRAYSCALE)
    # Pieces that stand at the start show which way round the board is.
    free_turns = [seating.turn for seating in orientations(game.board)] if Position.start(game).bags else []
    return None if rectified is None else BoardTemplate(rectified, free_turns)


def _get_map_option(game: AnyGame) -> Mapping[str, str]:
    """Return the option that holds the map of `game`, or an empty mapping for its default board."""
    custom_map = game.about.own_map
    return (
        {custom_map.option: game.options[custom_map.option]}
        if custom_map and game.board is not type(game).board
        else {}
    )
