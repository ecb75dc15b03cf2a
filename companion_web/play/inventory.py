"""What the players own, and how each game can be played with it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Annotated

import msgspec

from companion_web.play.stand_ins import DEFAULT_PLAYERS, find_stand_in_options
from rules.game import AnyGame
from rules.layout import NOBODY
from rules.pieces import Colour
from rules.position import Position
from rules.text.sides import COLOUR_SETS, get_default_players, parse_colours

_ARCADE_TRIO_COUNT = 3
"""Of each Rainbow and Xeno colour."""
_MONOCHROME_TRIO_COUNT = 5

_SIMILAR_PAIRS = ("red+orange", "blue+cyan", "green+yellow", "white+clear", "black+purple")
"""Two-colour sides that players can tell apart at a glance."""

type _StashCount = Annotated[int, msgspec.Meta(ge=0, le=20)]


class Inventory(msgspec.Struct, frozen=True, rename="camel"):
    """Its keys are stored in the settings."""

    player_count: Annotated[int, msgspec.Meta(ge=1, le=10)] = 2
    arcade: bool = False
    rainbow_stashes: _StashCount = 0
    xeno_stashes: _StashCount = 0
    monochrome_stashes: tuple[Colour, ...] = ()
    chessboard: bool = False
    tokens: bool = False
    """Checkers, chessmen or anything else that can stand in for pyramids."""
    cards: bool = False
    dominoes: bool = False

    def count_trios(self) -> Counter[Colour]:
        """Return the number of trios of each colour."""
        trio_counts = Counter(self.monochrome_stashes * _MONOCHROME_TRIO_COUNT)
        for name, stash_count in (("rainbow", self.rainbow_stashes), ("xeno", self.xeno_stashes)):
            trio_counts.update(dict.fromkeys(COLOUR_SETS[name], stash_count + _ARCADE_TRIO_COUNT * self.arcade))
        return trio_counts


@dataclass(frozen=True)
class GamePlan:
    """The lobby's choices that make a game playable with an inventory, and what the inventory lacks."""

    count: int
    players: Sequence[str] = ()
    options: dict[str, str] = field(default_factory=dict)
    missing: Sequence[str] = ()
    stand_ins: bool = False


def plan_game(kind: type[AnyGame], inventory: Inventory) -> GamePlan:
    """Return how to play `kind` with `inventory`. One person plays against the computer."""
    counts, missing = kind.about.player_counts, []
    count = inventory.player_count if inventory.player_count in counts else counts[0]
    if inventory.player_count not in (1, count):
        missing.append(f"{' or '.join(map(str, counts))} players")
    game = kind(kind.usual_players(count))
    players = _assign_colours(game, inventory.count_trios())
    # A game with figures of its own, such as chessmen, is never played with pyramids.
    lacks_pieces = players is None or bool(kind.about.figures)
    # The camera tells stand-ins apart as a lighter and a darker side.
    stand_in_options = find_stand_in_options(game) if lacks_pieces and count == len(DEFAULT_PLAYERS) else None
    uses_stand_ins = inventory.tokens and stand_in_options is not None
    if uses_stand_ins:
        players = list(DEFAULT_PLAYERS) if game.owned_by_colour else []
    elif lacks_pieces:
        missing.append("more pyramids" if stand_in_options is None else "more pyramids or other tokens")
    missing += _list_missing_equipment(game, inventory)
    has_ordinary_option = any(option.key == "deck" and "ordinary" in option.values for option in kind.about.options)
    options = {"deck": "ordinary"} if has_ordinary_option and inventory.cards else {}
    if uses_stand_ins and stand_in_options:
        options |= stand_in_options
    return GamePlan(count, players or (), options, missing, uses_stand_ins)


def count_unowned_trios(game: AnyGame) -> int:
    """Return how many trios `game` starts with that belong to no player."""
    if game.about.trios_by_colour:
        return sum(game.about.trios_by_colour.values())
    sizes = Counter(token.size for bag in Position.start(game).bags.values() for token in bag if token.side == NOBODY)
    return max(sizes.values(), default=0)


def _list_missing_equipment(game: AnyGame, inventory: Inventory) -> Iterator[str]:
    """Yield what is neither owned nor printable. Dice are left out, since the page can roll."""
    if game.board.chequer and game.board.number is None and not inventory.chessboard:
        yield "a chessboard"
    if places := game.card_places:
        if not (inventory.cards or game.about.printed_deck):
            yield "cards"
        if places.dominoes and not inventory.dominoes:
            yield "dominoes"


def _assign_colours(game: AnyGame, trio_counts: Counter[Colour]) -> list[str] | None:
    """Return each player's colours, or [] if colour names no player. Return None if there are too few trios."""

    def count(colours: str) -> int:
        return sum(trio_counts[colour] for colour in parse_colours(colours))

    if any(count(colours) < required for colours, required in game.about.trios_by_colour.items()):
        return None
    singles = get_default_players(len(Colour))
    # Fewest trios first, so that one player's pair does not take what two players could share.
    other_pairs = sorted(map("+".join, combinations(singles, 2)), key=count)
    players: list[str] = []
    unused = set(Colour)
    for candidate in (*singles, *_SIMILAR_PAIRS, *other_pairs, *COLOUR_SETS) if game.owned_by_colour else ():
        colours = parse_colours(candidate)
        is_usable = unused.issuperset(colours) and all(trio_counts[colour] for colour in colours)
        if len(players) < len(game.players) and is_usable and count(candidate) >= game.trios:
            players.append(candidate)
            unused.difference_update(colours)
    has_every_side = len(players) == len(game.players) or not game.owned_by_colour
    return players if has_every_side and sum(map(count, unused)) >= count_unowned_trios(game) else None
