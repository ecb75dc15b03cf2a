"""Learns what the set-up could not show: how a bare or symmetrical board lies, and colours that come on later."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from rules.layout import NOBODY, Side
from rules.pieces import Colour, Stack
from rules.position import Position
from rules.reading import Reading
from rules.referee import Kind, RefereeView, Standing, begin, judge
from rules.seating.orientation import Orientation, orientations
from rules.seating.renaming import replayed, with_game
from rules.seating.setup import SetUp
from rules.text.sides import format_colours, parse_colours

_CLEAR = 0.7
_TROUBLE = (None, Kind.UNSURE, Kind.UNFINISHED, Kind.ILLEGAL, Kind.LOST)


def reseat(setup: SetUp, standing: Standing, reading: Reading, *, named: bool) -> tuple[SetUp, Standing]:
    """The seats that best explain a reading in the tracker's names; unless players were `named`, the colours too."""
    if not (reading.table or reading.cards) or standing.position.outcome:
        return setup, standing
    standings = [
        standing,
        *([] if named or not standing.position.game.owned_by_colour else _recoloured(standing, reading)),
    ]
    options = [(seating, one) for one in standings for seating in _still_possible(setup, standing)]
    options += _with_other_seats(setup, standing, reading)
    if len(options) == 1:
        return setup, standing

    def trouble(option: tuple[Orientation, Standing]) -> int:
        after, _ = judge(option[1], option[0].for_game(reading), strict=True)
        return _TROUBLE.index(after.notice.kind if after.notice else None)

    seating, best = min(options, key=trouble)
    position = (
        setup.position if best.position.game is standing.position.game else replayed(setup.position, best.position.game)
    )
    return replace(setup, position=position, seating=seating), best


def _with_other_seats(setup: SetUp, standing: Standing, reading: Reading) -> Iterator[tuple[Orientation, Standing]]:
    """If the first tiles all came at once, whose they are was a guess: the game so far, with each other guess."""
    position, game = standing.position, standing.position.game
    played = tuple(card for card in reading.cards or () if RefereeView(standing).card_names.get(card.serial))
    looks = [card.look for card in played if card.cell]
    if position.bags or setup.position.length or len(looks) < 2 or len(set(looks)) > 1:
        return
    for seating in orientations(game.board, mirrors=game.mirrors):
        again, _ = judge(begin(Position.start(game)), seating.for_game(Reading({}, cards=played)))
        if again.position.length == position.length and again.position.state != position.state:
            yield seating, again


def _followed(standing: Standing) -> Iterator[Position]:
    """The positions that the table has shown, newest first."""
    return islice(standing.position.back(), RefereeView(standing).pending_action_count, None)


def _still_possible(setup: SetUp, standing: Standing) -> list[Orientation]:
    """The ways that the board may lie, the present one first: in each, all seen since the set-up looks the same."""
    game, present = standing.position.game, setup.seating
    by_names: dict[tuple[str, ...], Orientation] = {}
    for seating in (present, *orientations(game.board, mirrors=game.mirrors)):
        by_names.setdefault(tuple(map(seating.tracker_cell, game.board.cells)), seating)
    possible = list(by_names.values())
    for at in _followed(standing):
        possible = [seating for seating in possible if _look(at, seating, standing) == _look(at, present, standing)]
        if len(possible) == 1 or at.length <= setup.position.length:
            break
    return possible


def _look(position: Position, seating: Orientation, standing: Standing) -> object:
    """How the position would show to the camera."""
    lying = position.game.lying(position.state) if RefereeView(standing).card_names else ()
    cards = {(name, cell and seating.tracker_cell(cell)) for name, cell in lying}
    return {seating.tracker_cell(cell): bag for cell, bag in position.bags.items()}, cards


def _sides_on(position: Position) -> set[Side]:
    return {token.side for bag in position.bags.values() for token in bag}


def _colours(cells: Iterable[tuple[Stack, ...]]) -> set[Colour]:
    return {piece.colour for stacks in cells for stack in stacks for piece in stack.pieces}


def _recoloured(standing: Standing, reading: Reading) -> Iterator[Standing]:
    """Each way to give a new colour to a player: first to one who has none, then as a second colour.

    A player who starts the game with pieces on the board showed all their colours then.
    """
    game = standing.position.game
    sides = [(standing.position.turn + later) % len(game.players) for later in range(len(game.players))]
    settled = _sides_on(Position.start(game))
    if settled.issuperset(sides):
        return
    shown = settled.union(*map(_sides_on, _followed(standing))).intersection(sides)
    known = {side: parse_colours(game.players[side]) for side in shown}
    clear = (guesses[0].stacks for guesses in reading.cells.values() if guesses[0].chance >= _CLEAR)
    nobodys = (standing.table[cell] for cell, bag in standing.position.bags.items() if bag[0].side == NOBODY)
    new = _colours(clear).difference(_colours(nobodys), *known.values())
    if len(new) != 1:
        return
    for owner in sorted((side for side in sides if side not in settled), key=lambda side: side in shown):
        colours = known | {owner: (*known.get(owner, ()), *new)}
        unused = (colour for colour in Colour if not any(colour in taken for taken in colours.values()))
        players = [format_colours(colours.get(side) or [next(unused)]) for side in range(len(game.players))]
        yield with_game(standing, game.with_players(players))
