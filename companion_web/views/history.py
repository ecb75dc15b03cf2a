"""The list of past games, and the standings."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from msgspec.structs import asdict

from companion_web.json_types import Json
from companion_web.storage.games import DamagedRow, PastGame
from rules.text.names import find_name_clashes, get_person_key


class _Seat(NamedTuple):
    key: str
    name: str
    won: bool
    drawn: bool

    named: bool
    """It is a person's, and not known only by its colour."""


def describe_past_games(games: Sequence[PastGame], damaged: Sequence[DamagedRow], page: slice) -> Json:
    """Return the slice `page` of `games`, with the standings over all of them."""
    return {
        "games": [{**asdict(game), "resumable": not game.over} for game in games[page]],
        "total": len(games),
        "damaged": [row._asdict() for row in damaged],
        "wins": _count_wins(games),
        "people": list(_map_display_names(games, named_only=True).values()),
    }


def describe_person(games: Sequence[PastGame], name: str) -> Json:
    """Return the results of `name` in finished `games`, by game and by opponent. Two losers count as level."""
    key, display_names = get_person_key(name), _map_display_names(games)
    by_game: dict[str, Counter[str]] = defaultdict(Counter)
    by_opponent: dict[str, Counter[str]] = defaultdict(Counter)
    for game in (game for game in games if game.over):
        seats = list(_iter_seats(game))
        for own in (seat for seat in seats if seat.key == key):
            by_game[game.game].update(_count_result(own))
        for own, other in permutations(seats, 2):
            if own.key == key:
                by_opponent[other.key].update(played=1, won=int(_is_ahead(own, other)), lost=int(_is_ahead(other, own)))
    return {
        "name": display_names.get(key, name),
        "games": [{"game": game, **tally} for game, tally in _sort_by_count(by_game, "played")],
        "opponents": [
            {"name": display_names[other], **tally} for other, tally in _sort_by_count(by_opponent, "played")
        ],
    }


def _count_wins(games: Sequence[PastGame]) -> list[Json]:
    """Return each player's totals over the finished `games`, most wins first."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for game in games:
        for seat in _iter_seats(game) if game.over else ():
            tallies[seat.key].update(_count_result(seat))
    display_names = _map_display_names(games)
    return [{"name": display_names[key], **tally} for key, tally in _sort_by_count(tallies, "won")]


def _iter_seats(game: PastGame) -> Iterator[_Seat]:
    clashing_seats = find_name_clashes(game.names, game.players).values()
    for side, player in enumerate(game.players):
        name = game.names[side] if game.names else ""
        label = name or (f"{player} (unnamed)" if side in clashing_seats else player)
        drawn = not game.winners and player not in (game.out or ())
        yield _Seat(get_person_key(label), label, player in game.winners, drawn, bool(name))


def _is_ahead(seat: _Seat, other: _Seat) -> bool:
    return (seat.won, seat.drawn) > (other.won, other.drawn)


def _count_result(seat: _Seat) -> dict[str, int]:
    return {"played": 1, "won": int(seat.won), "drawn": int(seat.drawn)}


def _map_display_names(games: Sequence[PastGame], *, named_only: bool = False) -> dict[str, str]:
    """Return each player's most recent spelling by person key, most recent first."""
    display_names: dict[str, str] = {}
    for seat in (seat for game in games for seat in _iter_seats(game) if seat.named or not named_only):
        display_names.setdefault(seat.key, seat.name)
    return display_names


def _sort_by_count(tallies: dict[str, Counter[str]], count_key: str) -> list[tuple[str, Counter[str]]]:
    return sorted(tallies.items(), key=lambda item: -item[1][count_key])
