"""The five actions: their preconditions on the table, and their effects. Dice are handled in `dice`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rules.errors import Illegal
from rules.game import Action
from rules.games.sandships.dice import Power
from rules.games.sandships.maps import CITIES, Map
from rules.games.sandships.pieces import Pieces, PlacedPiece, get_bank, get_ships, get_spire
from rules.layout import NOBODY, Side
from rules.pieces import Cell, Size


class Effect(NamedTuple):
    power: Power
    action: Action
    removed: tuple[PlacedPiece, ...] = ()
    added: tuple[PlacedPiece, ...] = ()


@dataclass(frozen=True, eq=False)
class GameConfig:
    """The values that are fixed for a whole game."""

    game_map: Map
    players: Sequence[str]
    name: Callable[[Side], str]
    homes: Sequence[Cell]
    zaps_equal: bool


class ActionGenerator:
    """The actions of one player on one table. Each action's method returns its `Effect`, or raises Illegal."""

    def __init__(self, config: GameConfig, pieces: Pieces, side: Side, out: frozenset[Side]) -> None:
        self.config, self.game_map, self.pieces, self.side, self.out = config, config.game_map, pieces, side, out
        self.home = config.homes[side]
        self.ships: Mapping[Cell, PlacedPiece] = get_ships(pieces)
        self.bank = get_bank(pieces, side)
        self._home_height = len(get_spire(pieces, self.home, side))
        self.all = {effect.action.notation: effect for effect in self._generate_effects()}
        self.powers = frozenset(effect.power for effect in self.all.values())

    def launch(self, size: Size, port: Cell) -> Effect:
        city = self.game_map.city[port]
        piece = PlacedPiece(city, self.side, size)
        if piece not in self.pieces:
            raise Illegal(f"A ship is launched from your spire in its own city, and you have no {size.word} in {city}.")
        if city == self.home and self._home_height == 1:
            raise Illegal("The last piece of your home spire cannot become a ship.")
        if port in self.ships:
            raise Illegal(f"A ship is launched into a free port, and {port} is taken.")
        return _create_launch(piece, port)

    def land(self, port: Cell) -> Effect:
        ship, city = self._get_own_ship(port), self.game_map.city[port]
        if city == self.home:
            raise Illegal("A ship cannot land in your home city. Only a Build adds to your home spire.")
        action = Action(f"land {port}", f"Lands the {ship.size.word} from {port}", (port, city))
        return Effect(Power.TRANSFORM, action, (ship,), (PlacedPiece(city, self.side, ship.size),))

    def build(self) -> Effect:
        if not self.bank:
            raise Illegal("Your bank is empty, so there is nothing to build with.")
        action = Action("build", f"Builds a {self.bank[0].word} in {self.home}", also=(self.home,))
        return Effect(Power.BUILD, action, added=(PlacedPiece(self.home, self.side, self.bank[0]),))

    def unfurl(self, port: Cell) -> Effect:
        ship = self._get_own_ship(port)
        if ship.size is Size.LARGE:
            raise Illegal(f"The ship in {port} is already a large, so it cannot unfurl.")
        size = Size(ship.size + 1)
        if size not in self.bank:
            raise Illegal(f"To unfurl {port} you need a {size.word} in your bank, and you have none.")
        action = Action(f"unfurl {port}", f"Unfurls {port} to a {size.word}", also=(port,))
        return Effect(Power.UNFURL, action, (ship,), (PlacedPiece(port, self.side, size),))

    def move(self, source: Cell, target: Cell) -> Effect:
        moving = [self._get_own_ship(source)]
        if target not in self.game_map.reach[source]:
            raise Illegal(
                f"A ship moves to another port of its city or of its zone, so it cannot go from {source} to {target}."
            )
        ports = [target]
        while ports[-1] != source and (blocker := self.ships.get(ports[-1])):
            if blocker.size >= moving[-1].size:
                pusher = "A ship" if len(moving) == 1 else "A pushed ship"
                raise Illegal(
                    f"{pusher} pushes only a smaller one, and the {blocker.size.word} in {blocker.cell} "
                    f"bars a {moving[-1].size.word}."
                )
            moving.append(blocker)
            ports.append(self.game_map.clockwise[blocker.cell])
        return _create_move(tuple(moving), tuple(ports))

    def zap(self, port: Cell, owner: Side, size: Size) -> Effect:
        ship, city = self._get_own_ship(port), self.game_map.city[port]
        victim = PlacedPiece(city, owner, size)
        dead = owner == NOBODY or owner in self.out
        whose = "a dead" if dead else f"{self.config.name(owner)}'s"
        if owner == self.side:
            raise Illegal("You cannot zap your own spire.")
        if victim not in self.pieces:
            raise Illegal(f"A ship zaps only in its own city, and {whose} {size.word} is not in {city}.")
        if size >= ship.size + self.config.zaps_equal:
            limit = "no larger" if self.config.zaps_equal else "smaller"
            raise Illegal(f"A ship zaps only a piece {limit} than itself: a {ship.size.word} cannot zap a {size.word}.")
        name = self.format_owner(owner)
        words = f"Zaps {whose} {size.word} in {city}"
        if dead and owner != NOBODY:
            words += f" (once {self.config.name(owner)}'s)"
        lost = [victim]
        if not dead and city == self.config.homes[owner] and len(get_spire(self.pieces, city, owner)) == 1:
            lost += [other for other in self.ships.values() if other.side == owner]
            words += f", and {self.config.name(owner)} is out"
        return Effect(Power.ZAP, Action(f"zap {port} {name} {size.letter}", words, (port, city)), tuple(lost))

    def format_owner(self, owner: Side) -> str:
        """Return the name of `owner`'s spire in notation."""
        return "dead" if owner == NOBODY else "dead-" * (owner in self.out) + self.config.players[owner]

    def _get_own_ship(self, port: Cell) -> PlacedPiece:
        if port not in self.ships:
            raise Illegal(f"There is no ship in {port}.")
        ship = self.ships[port]
        if ship.side != self.side:
            mover, owner = map(self.config.name, (self.side, ship.side))
            raise Illegal(f"It is {mover}'s turn, and the ship in {port} is {owner}'s.")
        return ship

    def _generate_effects(self) -> Iterator[Effect]:
        with suppress(Illegal):
            yield self.build()
        standing = sorted(piece for piece in self.pieces if piece.cell in CITIES and not piece.copy)
        for piece in standing:
            for port in self.game_map.ports[piece.cell] if piece.side == self.side else ():
                if port not in self.ships:
                    with suppress(Illegal):
                        yield self.launch(piece.size, port)
        for port in sorted(port for port, ship in self.ships.items() if ship.side == self.side):
            with suppress(Illegal):
                yield self.land(port)
            with suppress(Illegal):
                yield self.unfurl(port)
            for target in self.game_map.reach[port]:
                with suppress(Illegal):
                    yield self.move(port, target)
            for piece in standing:
                if piece.cell == self.game_map.city[port] and piece.side != self.side:
                    with suppress(Illegal):
                        yield self.zap(port, piece.side, piece.size)


# A search meets the same launches and moves on hundreds of tables.
@lru_cache(maxsize=1024)
def _create_launch(piece: PlacedPiece, port: Cell) -> Effect:
    action = Action(f"launch {piece.size.letter} {port}", f"Launches a {piece.size.word} to {port}", (piece.cell, port))
    return Effect(Power.TRANSFORM, action, (piece,), (PlacedPiece(port, piece.side, piece.size),))


@lru_cache(maxsize=4096)
def _create_move(moving: tuple[PlacedPiece, ...], ports: tuple[Cell, ...]) -> Effect:
    source, (target, *pushed) = moving[0].cell, ports
    words = f"Moves {source} to {target}" + (f", pushing to {' and '.join(pushed)}" if pushed else "")
    action = Action(f"move {source} {target}", words, (source, target), tuple(pushed))
    arrived = (PlacedPiece(port, ship.side, ship.size) for ship, port in zip(moving, ports, strict=True))
    return Effect(Power.MOVE, action, moving, tuple(arrived))
