"""Follows a table as it is set up, until the game can start."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from rules.game import AnyGame
from rules.layout import compute_shifts, find_differing_cells
from rules.observation import Observation
from rules.pieces import Cell, Table
from rules.position import Position
from rules.reading import Reading
from rules.referee import Kind, Verdict, arrows
from rules.seating.colours import find_players
from rules.seating.orientation import Orientation, orientations
from rules.seating.renaming import replayed, with_first_player
from rules.seating.setup_check import FORGIVEN, likeness, plainness, swapped_cells, wrong_cells
from rules.text.phrases import join_words
from rules.text.sides import get_default_players

_READY = Verdict(Kind.READY, "The pieces are set up.")


@dataclass(frozen=True)
class SetUp:
    """The best reading of a table being set up. Cells have the game's names."""

    position: Position
    """What is being set up, with the players that the table shows."""

    seating: Orientation

    table: Table
    """That position, in the real colours where they are seen."""

    seen: Table
    """What stands now. Once ready this is `table`, unless the first move has already been made."""

    verdict: Verdict
    """`ready`, or `unfinished` with a reason, the cells that are wrong, and an arrow for each thing to put right."""

    nearly: bool = False
    """So little is wrong that the eye may be at fault. A page may offer to start from `table` anyway."""

    @property
    def game(self) -> AnyGame:
        return self.position.game

    @property
    def ready(self) -> bool:
        return self.verdict.kind is Kind.READY


def seat(
    kind: type[AnyGame],
    reading: Reading,
    players: Sequence[str] | None = None,
    options: Mapping[str, str] | None = None,
    before: SetUp | None = None,
) -> SetUp:
    """Fits the starting position to a reading in the tracker's names. Raises BadInput for bad players or options."""
    game = kind(players or kind.usual_players(kind.about.player_counts[0]), options)
    return seat_at(Position.start(game), reading, named=bool(players), before=before)


def seat_at(position: Position, reading: Reading, *, named: bool, before: SetUp | None = None) -> SetUp:
    """Fits any position to a reading. Unless the players are `named`, their colours are taken from the table."""

    def fit(candidate: tuple[Position, Orientation]) -> tuple[float, float, bool]:
        wanted, seating = candidate
        observed = Observation(seating.for_game(reading), wanted.game)
        as_before = bool(before and before.seating == seating)
        return round(likeness(observed, wanted.bags), 6), plainness(observed, wanted.bags), as_before

    setup = _checked(*max(_candidates(position, reading, named), key=fit), reading)
    if before and before.nearly and not setup.ready:
        anyone_first = not (named and position.game.owned_by_colour)
        for seated in [before, *_other_first_players(before)] if anyone_first else [before]:
            if started := _already_playing(seated, reading):
                return started
        hidden = setup.seating.for_game(reading).hidden
        if hidden and len(setup.verdict.cells - hidden) <= FORGIVEN:
            return replace(before, verdict=setup.verdict)  # The hand that hides it may be making the first move.
    return setup


def face_first_mover(setup: SetUp, reading: Reading) -> SetUp | None:
    """The set-up with another player first, if the reading (in the tracker's names) shows that one moving."""
    for other in _other_first_players(setup) if setup.table else ():
        start = other.position.bags
        seen = Observation(other.seating.for_game(reading), other.game).over(start)
        if other.game.movers(other.position.state, compute_shifts(other.game.board, start, seen)) == {
            other.position.turn
        }:
            return other
    return None


def _candidates(position: Position, reading: Reading, named: bool) -> Iterator[tuple[Position, Orientation]]:
    game = position.game
    if laid_out := game.laid_out(position.state, reading):
        # Any way round is as good as another, so the game's names are the camera's.
        yield position.after(laid_out), Orientation(game.board)
        return
    named = named or not game.owned_by_colour
    if named or position.length:
        yield from ways_to_lie(position)
    if named:
        return
    # Only the start of a game can be laid out afresh for another number of players, and names settle the number.
    fresh = not position.length and position.state == game.start() and not game.names
    starts = (Position.start(game.with_players(get_default_players(count))) for count in game.about.player_counts)
    for start in starts if fresh else [position]:
        for wanted, seating in ways_to_lie(start):
            players = find_players(seating.for_game(reading), wanted.bags, len(wanted.game.players))
            yield replayed(wanted, wanted.game.with_players(players)), seating


def ways_to_lie(position: Position) -> Iterator[tuple[Position, Orientation]]:
    """With the board turned each way; or where players choose their places, with each choice."""
    game = position.game
    untouched = position.bags == Position.start(game).bags and all(at.was_roll for at in position.back() if at.before)
    if not (untouched and (choices := game.chosen_starts())):
        yield from ((position, seating) for seating in _orientations(game))
        return
    for options in choices:
        chosen = game.with_options(options)
        yield position if chosen.options == game.options else replayed(position, chosen), Orientation(game.board)


def _orientations(game: AnyGame) -> list[Orientation]:
    return orientations(game.board, mirrors=game.mirrors)


def _checked(start: Position, seating: Orientation, reading: Reading) -> SetUp:
    game = start.game
    observed = Observation(seating.for_game(reading), game)
    table = observed.paint(game.layout(start.state), {})
    wrong = wrong_cells(observed, start.bags)
    if not wrong:
        return SetUp(start, seating, table, table, _READY)
    in_sight = wrong - observed.hidden
    seen = {cell: bag for cell, bag in start.bags.items() if cell not in in_sight}
    seen |= {cell: observed.bags[cell] for cell in in_sight if cell in observed.bags}
    steps = arrows(game, observed, seen, table)
    verdict = Verdict(Kind.UNFINISHED, _what_is_wrong(observed, wrong), put_back=steps, cells=wrong)
    nearly = len(wrong) <= FORGIVEN and not swapped_cells(observed, start.bags)
    return SetUp(start, seating, table, observed.reading.table, verdict, nearly)


def _what_is_wrong(observed: Observation, wrong: frozenset[Cell]) -> str:
    hidden = wrong & observed.hidden
    misplaced = (wrong - hidden) & observed.bags.keys()
    parts = {"Still to fill": wrong - hidden - misplaced, "Wrong piece": misplaced, "Out of sight": hidden}
    return " ".join(f"{label}: {join_words(cells)}." for label, cells in parts.items() if cells)


def _other_first_players(setup: SetUp) -> Iterator[SetUp]:
    """The same table, with the board turned to face each other player."""
    renamed = (
        with_first_player(setup.position, first, people_too=False) for first in range(1, len(setup.game.players))
    )
    # Where no colour tells players apart, whoever moves first has the first name.
    for first in renamed if setup.game.owned_by_colour else [setup.position]:
        for position, seating in ways_to_lie(first):
            if position is setup.position and seating == setup.seating:
                continue
            table, seen = (
                seating.for_game(Reading.of(setup.seating.for_tracker(old))).table for old in (setup.table, setup.seen)
            )
            if not Observation(Reading.of(table), position.game).against(position.bags):
                yield replace(setup, position=position, seating=seating, table=table, seen=seen)


def _already_playing(before: SetUp, reading: Reading) -> SetUp | None:
    """Players who make legal moves from a nearly right table have shown that the eye was wrong about the rest."""
    start = before.position
    observed = Observation(before.seating.for_game(reading), before.game)
    vacated = (before.seen.keys() & start.bags.keys()) - observed.bags.keys() - observed.hidden
    if not vacated:
        return None
    suspects = wrong_cells(observed, start.bags)
    level, openings = [start], []
    for _ in range(2):
        level = [at.after(action) for at in level for action in at.actions if suspects.intersection(action.cells)]
        openings += level
    fits = []
    for position in openings:
        moved, wrong = find_differing_cells(start.bags, position.bags), wrong_cells(observed, position.bags)
        plain = all(cell not in wrong and (cell in observed.bags) == (cell in position.bags) for cell in moved)
        if plain and moved & vacated and len(wrong) <= FORGIVEN:
            fits.append((len(wrong), position))
    if not fits:
        return None
    _, position = min(fits, key=lambda fit: fit[0])
    seen = Observation(Reading({}), before.game).paint(before.game.layout(position.state), before.table)
    return replace(before, seen=seen, verdict=_READY, nearly=False)
