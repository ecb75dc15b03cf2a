"""A session's link to one camera: its tracker, what that has been told, and what it last read."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from companion_web.play import other_games
from companion_web.play.timeouts import Timeouts
from rules.game import AnyGame
from rules.pieces import Table
from rules.position import Position
from rules.reading import Reading
from rules.referee import Verdict
from rules.seating import Orientation, SetUp

if TYPE_CHECKING:
    from vision.board.template import BoardTemplate
    from vision.cards.own_deck import OwnDeck
    from vision.detection.eye import Eye
    from vision.pictures import Picture
    from vision.tracking import Tracker

MOST_TOLD = 16
_OTHER_GAMES_SECONDS = 3.0


@dataclass(frozen=True)
class JudgedReading:
    """A reading, what it was judged against, and what was said."""

    reading: Reading
    confirmed: Table | None
    seating: Orientation
    position: Position
    verdicts: Sequence[Verdict]

    told: Sequence[Table] = ()
    """The tables that were confirmed to the tracker since the reading before, in order."""

    ahead: int = 0
    """How many tapped actions the table had yet to follow."""


class CameraLink:
    """Its tables and readings are in the tracker's cell names."""

    def __init__(self, tracker: Tracker) -> None:
        self.tracker = tracker
        self.has_template = False
        """The tracker knows the look of the players' own board."""
        self.confirmed: Table | None = None
        """The table that the tracker was last told of."""
        self.told: deque[Table] = deque(maxlen=MOST_TOLD)
        """Those that it was told of since the last reading that was judged."""
        self.reading: Reading | None = None
        """The last one taken while the game was not paused."""
        self.held: Reading | None = None
        """The last one taken during a pause, which is judged when that ends."""
        self.judged: JudgedReading | None = None
        self.timeouts = Timeouts()
        self.other_games: other_games.Games = ()
        """What the table looks like instead, while it is being set up."""
        self._other_games_due: float | None = None
        self._compared: Reading | None = None

    def use_template(self, template: BoardTemplate | None) -> None:
        if template:
            self.tracker.set_template(template)
            self.has_template = True

    def look_for_other_games(self, game: AnyGame, setup: SetUp | None, picture: Picture, time: float) -> None:
        if setup and self.reading is not self._compared:
            self._compared = reading = self.reading
            self.other_games = other_games.find_by_pieces(game, reading) if reading and not setup.nearly else ()
        elif self._other_games_due is None:
            self._other_games_due = time + 1  # The game's own board gets the first second.
        elif not setup and time >= self._other_games_due:
            self._other_games_due = time + _OTHER_GAMES_SECONDS
            self.other_games = () if self.tracker.view.corners else other_games.find_by_board(game, picture)

    def confirm(self, table: Table) -> None:
        self.confirmed = table
        self.told.append(table)
        self.tracker.confirm(table)


def create_tracker(game: AnyGame, eye: Eye, deck: OwnDeck | None = None, *, stand_ins: bool = False) -> Tracker:
    """Return a tracker for `game`. `deck` has the cards that the players have taught."""
    from vision.tracking import Tracker  # A game by tapping need not load it.

    return Tracker(
        game.board,
        eye,
        dice=bool(game.die_kinds),
        stacks=game.stacks and not stand_ins,
        pointing=game.pointing,
        heaps=game.hides_pieces,
        stand_ins=stand_ins,
        cards=game.card_places,
        deck=deck,
    )
