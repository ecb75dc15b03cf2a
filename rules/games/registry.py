"""The registry of built-in games and installed plug-ins."""

import logging
import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from importlib.metadata import EntryPoint, entry_points

from rules.boards import Board
from rules.boards.paper import NUMBERS
from rules.errors import BadInput
from rules.game import AnyGame, Game
from rules.position import Position
from rules.text.notation import normalize_notation
from rules.text.sides import get_default_players

ENTRY_POINT_GROUP = "pyramid_companion.games"
HEADER_KEYS = ("format", "game", "players")
"""The keys that every record's header has, which no option may use."""

_log = logging.getLogger(__name__)


class Registry(Mapping[str, type[AnyGame]]):
    """Games by id. Plug-ins are loaded when they are first needed, so that they may import anything in `rules`."""

    def __init__(self, built_in: Iterable[type[AnyGame]], boards: dict[str, Board]) -> None:
        """Register the games `built_in`. The boards of games that are added later are inserted into `boards`."""
        self._kinds = {game_class.about.id: game_class for game_class in built_in}
        self._boards = boards
        self._skipped: list[str] | None = None
        self._loading = threading.RLock()  # A server's threads may all need the plug-ins at once.

    def __getitem__(self, game_id: str) -> type[AnyGame]:
        if game_id not in self._kinds:
            self.load_plugins()
        return self._kinds[game_id]

    def __iter__(self) -> Iterator[str]:
        self.load_plugins()
        return iter(self._kinds)

    def __len__(self) -> int:
        self.load_plugins()
        return len(self._kinds)

    def load_plugins(self) -> list[str]:
        """Add the installed games, once. Return a message for each one that was skipped, which is also logged."""
        with self._loading:
            if self._skipped is None:
                self._skipped = []
                entries = sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name)
                self._skipped += filter(None, map(self._load_entry_point, entries))
            return list(self._skipped)

    def _load_entry_point(self, entry: EntryPoint) -> str | None:
        """Add the game that `entry` names. Return why it was skipped, or None."""
        try:
            self.add(entry.load())
        except Exception as error:  # Somebody else's code may raise anything.
            cause = str(error) if isinstance(error, BadInput) else f"{type(error).__name__}: {error}"
            package = entry.dist.name if entry.dist else entry.module
            skipped = f'The game "{entry.name}" was skipped. {cause.rstrip(".")}. Update or uninstall {package}.'
            _log.warning(skipped)
            return skipped
        return None

    def add(self, game_class: type[AnyGame]) -> None:
        """Add `game_class` and its boards, or nothing on failure.

        Raises BadInput, or whatever the game raises as it starts.
        """
        if not (isinstance(game_class, type) and issubclass(game_class, Game)):
            raise BadInput(f"{game_class!r} is not a subclass of rules.game.Game.")
        if self._kinds.get(game_class.about.id) is game_class:
            return
        self._check_names(game_class)
        boards = dict(self._boards)
        for board in _collect_boards(game_class):
            _check_board(board, boards.values())
            boards[board.id] = board
        self._boards.update(boards)
        self._kinds[game_class.about.id] = game_class

    def _check_names(self, game_class: type[AnyGame]) -> None:
        about = game_class.about
        for name in (about.id, *(option.key for option in about.options)):
            if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
                raise BadInput(f'"{name}" cannot stand in a record. Use small letters and digits, as in "board-size".')
        if reserved := [option.key for option in about.options if option.key in HEADER_KEYS]:
            raise BadInput(f'An option cannot be called "{reserved[0]}", which every record uses.')
        for other in self._kinds.values():
            if {about.id, normalize_notation(about.title)} & {other.about.id, normalize_notation(other.about.title)}:
                raise BadInput(f"{other.about.title} already has that id or title.")


def _collect_boards(game_class: type[AnyGame]) -> Iterator[Board]:
    """Yield the board for each player count and option value. Starting each variant exposes errors before play."""
    if not game_class.about.player_counts:
        raise BadInput("It has no player counts.")
    yield game_class.board
    for count in game_class.about.player_counts:
        start = Position.start(game_class(get_default_players(count)))
        if unknown_cells := start.bags.keys() - start.game.board.cells.keys():
            raise BadInput(f"It starts with a piece on {min(unknown_cells)}, which is not on its board.")
        yield start.game.board
        for option in game_class.about.options:
            for value in option.values[1:]:
                # A game may refuse a value that does not go with the other options' defaults.
                with suppress(BadInput):
                    yield game_class(start.game.players, {option.key: value}).board


def _check_board(board: Board, known_boards: Iterable[Board]) -> None:
    others = [other for other in known_boards if other is not board]
    if any(other.id == board.id for other in others):
        raise BadInput(f'Another board is called "{board.id}".')
    # Boards may share a number: the camera looks only for the markers of the game in play.
    if board.number is not None and board.number not in NUMBERS:
        raise BadInput(f"Its board has the marker number {board.number}. Choose from 1 to {NUMBERS[-1]}, or None.")
