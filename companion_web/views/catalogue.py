"""The games and their boards, as plain data for the page."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import cache, lru_cache

from companion_web.json_types import Json
from companion_web.play.inventory import count_unowned_trios
from companion_web.play.stand_ins import find_stand_in_options
from rules.boards import BOARDS, Art, Board, Polygon, Text
from rules.errors import BadInput
from rules.game import AnyGame
from rules.games import GAMES
from rules.opponent import BOTS
from rules.pieces import Colour
from rules.position import Position
from rules.text.sides import COLOUR_SETS, get_default_players
from vision.board.finding import is_findable


@cache
def describe_catalogue() -> Json:
    """Return the games, colours and bots. They are constant while the server runs."""
    games = [_describe_kind(kind) for kind in GAMES.values()]
    default_colours = get_default_players(len(Colour))
    return {
        "games": games,
        "colours": list(Colour),
        "colourSets": COLOUR_SETS,
        "defaultColours": default_colours,
        "bots": [*BOTS],
    }


@lru_cache(maxsize=4)
def describe_board(board: Board) -> Json:
    """Return the geometry, labels and artwork of `board`, in millimetres."""
    return {
        **_describe_capabilities(board),
        "width": board.width,
        "height": board.height,
        "cells": {cell: _round_points(outline) for cell, outline in board.cells.items()},
        # A board with nothing written on it, like a chessboard, still needs its cells named.
        "labels": dict(board.labels) if board.labels or board.art else {cell: cell for cell in board.cells},
        "marked": sorted(board.marked),
        "art": [_describe_art(art) for art in board.art],
    }


def describe_game_board(game: AnyGame) -> Json:
    """Return the board of `game`, with the game's own artwork and each side's territory."""
    board = describe_board(game.board)
    art = [*board["art"], *map(_describe_art, game.overlay_art())]
    return {**board, "art": art, "territories": [sorted(cells) for cells in game.territories()]}


def _describe_kind(kind: type[AnyGame]) -> Json:
    games = {count: kind(get_default_players(count)) for count in kind.about.player_counts}
    return {
        **asdict(kind.about),
        "pyramids": _describe_pyramids(games[kind.about.player_counts[0]]),
        "standInOptions": find_stand_in_options(games[kind.about.player_counts[0]]),
        "hasDice": bool(kind.die_kinds),
        "ownedByColour": kind.owned_by_colour,
        "boards": {count: _describe_capabilities(game.board) for count, game in games.items()},
        "optionBoards": {count: list(_iter_option_boards(game)) for count, game in games.items()},
        # With no pieces on the board at the start, the camera cannot tell how many play.
        "startsEmpty": not any(Position.start(game).bags for game in games.values()),
    }


def _describe_pyramids(game: AnyGame) -> str:
    """Return the pyramids that `game` needs in a few words, such as "5 trios each"."""
    count = game.trios if game.owned_by_colour else count_unowned_trios(game)
    return f"{count} trio{'s' * (count > 1)}{' each' * game.owned_by_colour}" if count else ""


def _iter_option_boards(game: AnyGame) -> Iterator[Json]:
    """Yield each option value that puts `game` on another board, with that board."""
    for option in game.about.options:
        for value in option.values[1:]:
            with suppress(BadInput):  # It may not go with the other options' defaults.
                if (board := type(game)(game.players, {option.key: value}).board) is not game.board:
                    yield {"key": option.key, "value": value, "board": _describe_capabilities(board)}


def _describe_capabilities(board: Board) -> Json:
    printable = board.number is not None and BOARDS.get(board.id) is board
    return {"id": board.id, "printable": printable, "findable": is_findable(board)}


def _describe_art(art: Art) -> Json:
    fields = asdict(art) if isinstance(art, Text) else {**asdict(art), "points": _round_points(art.points)}
    return {"kind": type(art).__name__.lower(), **fields}


def _round_points(points: Polygon) -> list[list[float]]:
    return [[round(x, 1), round(y, 1)] for x, y in points]
