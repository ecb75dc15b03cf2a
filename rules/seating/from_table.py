"""Joins a game that is under way: works out how the board lies and whose the colours are, and takes what stands."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import permutations
from math import dist

from rules.errors import Illegal
from rules.game import AnyGame
from rules.layout import NOBODY, Side
from rules.observation import Observation
from rules.pieces import Cell, Colour, Table
from rules.position import Position
from rules.reading import Reading
from rules.referee import Kind, Verdict, as_it_stands, observe
from rules.seating.orientation import Orientation, orientations
from rules.seating.setup import SetUp, seat_at, ways_to_lie
from rules.text.phrases import join_words
from rules.text.sides import format_colours, get_default_players, map_colours_to_sides

_SIDEWAYS = 0.05
"""Costs are in board widths for each piece. This one is for a board that lies with the wrong corner first."""

_SHARED_SIDE = 0.5
"""For each colour beyond a player's first, and for each player with none."""

_MOST_TRIED = 24

MIN_GUESS_ODDS = 0.01
"""Against a cell's likeliest content."""

_Distances = Mapping[Colour, Mapping[Side, float]]


def likely_seats(game: AnyGame, reading: Reading, *, named: bool) -> list[tuple[AnyGame, Orientation]]:
    """The game with its players, and how its board lies, likeliest first: pieces tend to be near where they began."""
    if not game.owned_by_colour:
        return [(game, seating) for seating in sorted(orientations(game.board), key=lambda seating: seating.turn % 2)]
    counts, ranked = [len(game.names)] if game.names else game.about.player_counts, []
    tried: set[object] = set()
    for usual in [game] if named else [game.with_players(get_default_players(count)) for count in counts]:
        for start, seating in ways_to_lie(Position.start(usual)):
            # Where colours are tried in every order, starts that differ only in who sits where are all one.
            places = frozenset((cell, bag[0].side == NOBODY) for cell, bag in start.bags.items())
            if not named and (len(usual.players), places, seating) in tried:
                continue
            tried.add((len(usual.players), places, seating))
            table = seating.for_game(reading).table
            distances = _distances_from_home(start.game, table)
            for players, cost in [(game.players, 0.0)] if named else _colourings(usual, distances):
                sides = map_colours_to_sides(players)
                cost += sum(distances[colour][sides.get(colour, NOBODY)] for colour in distances)
                cost += _SIDEWAYS * len(table) * (seating.turn % 2)
                ranked.append((round(cost, 6), start.game, players, seating))
    ranked.sort(key=lambda option: option[0])
    return [(laid.with_players(players), seating) for _, laid, players, seating in ranked[:_MOST_TRIED]]


def seat_from_table(game: AnyGame, reading: Reading, *, named: bool) -> SetUp:
    """Its position starts with an edit. It is not ready while cells are hidden, or if no game could stand so."""
    seats = likely_seats(game, reading, named=named)
    if game.hides_pieces:
        setup = seat_at(Position.start(game), reading, named=named)
        reason = f"This is not the start of {game.about.title}, which cannot be joined later: its stacks hide too much."
        return setup if setup.ready else _not_ready(*seats[0], reading, reason)
    refusals = []
    for seated, seating in seats:
        for read in _generate_likely_readings(seated, seating.for_game(reading)):
            if read.hidden:
                return _not_ready(seated, seating, reading, f"Out of sight: {join_words(read.hidden)}.")
            start = Position.start(seated)
            try:
                position = as_it_stands(start, observe(start, read).bags)[0]
            except Illegal as refusal:
                refusals.append(f"The game cannot go on from this table. {refusal}")
                continue
            table = observe(position, read).paint(seated.layout(position.state), {})
            ready = Verdict(Kind.READY, "The game goes on from this table.", played=position.history)
            return SetUp(position, seating, table, table, ready)
    return _not_ready(*seats[0], reading, refusals[0])


def _not_ready(game: AnyGame, seating: Orientation, reading: Reading, reason: str) -> SetUp:
    table = seating.for_game(reading).table
    return SetUp(Position.start(game), seating, table, table, Verdict(Kind.UNFINISHED, reason))


def _generate_likely_readings(game: AnyGame, reading: Reading) -> Iterator[Reading]:
    """Yield `reading`, then that with the players' colours preferred, and then with each other guess at one cell.

    One wrong size can give a player more pieces than the box has, and one wrong colour a piece that is nobody's.
    """
    yield reading
    observed, cells = Observation(reading, game), {}
    for cell, guesses in reading.cells.items():
        plausible = [guess for guess in guesses if guess.chance >= MIN_GUESS_ODDS * guesses[0].chance]
        owned = [guess for guess in plausible if all(token.side != NOBODY for token in observed.bag(guess.stacks))]
        cells[cell] = tuple(owned or plausible)
    yield replace(reading, cells=cells)
    others = [
        (guess.chance / guesses[0].chance, cell, guess) for cell, guesses in cells.items() for guess in guesses[1:]
    ]
    for _, cell, guess in sorted(others, key=lambda other: -other[0])[:_MOST_TRIED]:
        yield replace(reading, cells={**cells, cell: (guess,)})


def _distances_from_home(game: AnyGame, table: Table) -> _Distances:
    """For each colour and side, how far those pieces would have come from that side's starting cells."""
    homes: dict[Side, list[Cell]] = defaultdict(list)
    for cell, bag in Position.start(game).bags.items():
        for token in bag:
            homes[token.side].append(cell)
    board, sides = game.board, range(NOBODY, len(game.players))
    distances: dict[Colour, dict[Side, float]] = defaultdict(lambda: dict.fromkeys(sides, 0.0))
    for cell, stacks in table.items():
        for side in sides:
            nearest = min((dist(board.centre(cell), board.centre(home)) for home in homes[side]), default=None)
            far = float(side == NOBODY) if nearest is None else nearest / board.width
            for piece in (piece for stack in stacks for piece in stack.pieces):
                distances[piece.colour][side] += far
    return distances


def _colourings(game: AnyGame, distances: _Distances) -> Iterator[tuple[tuple[str, ...], float]]:
    """Each player is given one colour, in every way, and the other colours go to whoever began nearest to them."""
    count, seen = len(game.players), sorted(distances, key=list(Colour).index)
    unseen = [Colour(name) for name in get_default_players(len(Colour)) if name not in seen][
        : max(count - len(seen), 0)
    ]
    owners = range(NOBODY if game.spare_trios else 0, count)
    for firsts in permutations([*seen, *unseen], count):
        colours = {side: [first] for side, first in enumerate(firsts)}
        for colour in (colour for colour in seen if colour not in firsts):
            colours.setdefault(min(owners, key=distances[colour].__getitem__), []).append(colour)
        odd = len(unseen) + sum(len(colours[side]) - 1 for side in range(count))
        yield tuple(format_colours(colours[side]) for side in range(count)), _SHARED_SIDE * odd
