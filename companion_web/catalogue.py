"""Boards by name, those of plug-ins included."""

from rules.boards import BOARDS, Board
from rules.errors import BadInput
from rules.games import GAMES
from rules.text.notation import normalize_text


def board_named(name: str) -> Board:
    """A board by its own id or its game's. Raises BadInput."""
    boards = {game: kind.board for game, kind in GAMES.items()} | BOARDS
    if not (board := boards.get(normalize_text(name).replace(" ", "-"))):
        raise BadInput(f'There is no board called "{name}". Choose from {", ".join(sorted(boards))}.')
    return board
