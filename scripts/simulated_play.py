"""Simulates the readings that a tracker would give of untidy random play. No image is rendered or read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import NamedTuple

from rules.game import AnyGame
from rules.game.conformance import generate_random_actions
from rules.pieces import Cell, Face, Piece, Size, Stack, Table
from rules.position import Position
from rules.reading import CellHypothesis, Die, Reading
from rules.referee import Kind, Tapped, begin


@dataclass(frozen=True)
class Untidiness:
    """The probability of each mishap, per action."""

    lifted_piece: float = 0.15
    resting_hand: float = 0.15
    half_hidden_move: float = 0.08
    dropped_reading: float = 0.08
    foul: float = 0.12
    flicker: float = 0.05
    doubtful_cell: float = 0.02
    misread_cell: float = 0.01
    doubtful_die: float = 0.02


class Step(NamedTuple):
    """What the referee is told, and what it should then have said."""

    events: Sequence[Reading | Tapped]
    expected: Kind

    position: Position
    """The true game after the step."""

    table: Table

    verdict_count: int = 1


def play_randomly(
    game: AnyGame, rng: Random, action_count: int
) -> tuple[Position, list[tuple[Position, tuple[Face, ...]]]]:
    """Return the position once the pieces are laid out, and each later position with the faces rolled to reach it."""
    start = Position.start(game)
    if laid_out := game.shuffled(start.state, rng):
        start = start.after(laid_out)
    return start, [(position, faces) for position, faces in islice(generate_random_actions(start, rng), action_count)]


def needs_tap(position: Position) -> bool:
    """Return whether the last action shows on neither the pyramids nor the dice. Cards are tapped here."""
    assert position.before and position.last
    action = position.last.action
    return not position.was_roll and (
        bool(action.picks) or (position.bags == position.before.bags and not action.implied)
    )


def create_dice(position: Position, faces: Sequence[Face]) -> tuple[tuple[Die, ...], tuple[Die, ...]]:
    """Return the dice in view and the dice thrown, if the last action rolled `faces`."""
    if faces and position.before and position.before.roll and position.before.roll.laid:
        return tuple(Die(face, cell=cell) for face, cell in zip(faces, position.game.board.cells, strict=False)), ()
    return (dice := tuple(map(Die, faces))), dice


def sample_foul(position: Position, table: Table, rng: Random) -> Table | None:
    """Return `table` with one piece carried to an empty cell as no legal action could, or None if none was found."""
    game, last = position.game, position.last
    if position.roll or position.outcome or game.hides_pieces or game.card_places or not table:
        return None
    source, target = rng.choice(sorted(table)), rng.choice(sorted(game.board.cells.keys() - table.keys()) or [""])
    if not target or len(position.bags[source]) > 1:
        return None
    if game.guide(position.state, position.bags):
        # Several actions could carry the mover's own piece nearly anywhere.
        is_own = position.bags[source][0].side == position.turn or not (last and last.side == position.turn)
        if is_own or any(source in action.also or target in action.cells for action in position.actions):
            return None
    # The mover may change the last move, and a player may pass without a word.
    starts = [*islice(position.back(), 3), *(position.after(it) for it in position.actions if it.implied)]
    if any({source, target} <= {*action.cells, *action.also} for start in starts for action in start.actions):
        return None
    carried = {cell: bag for cell, bag in position.bags.items() if cell != source} | {target: position.bags[source]}
    changed_moves = (start.after(it) for start in starts for it in start.actions if target in it.cells)
    if any(target in start.bags for start in starts) or any(after.bags == carried for after in changed_moves):
        return None
    return {cell: stacks for cell, stacks in table.items() if cell != source} | {target: table[source]}


def simulate_game(game: AnyGame, rng: Random, action_count: int, rates: Untidiness) -> tuple[Position, Iterator[Step]]:
    """Return the starting position, and the steps of one untidy game."""
    start, actions = play_randomly(game, rng, action_count)
    return start, _generate_steps(start, actions, rng, rates)


def _generate_steps(
    start: Position, actions: Sequence[tuple[Position, tuple[Face, ...]]], rng: Random, rates: Untidiness
) -> Iterator[Step]:
    table = shown = begin(start).table
    throw: tuple[Die, ...] = ()
    visit_count = 0
    for index, (position, faces) in enumerate(actions):
        assert position.before and position.last
        if position.last.action.implied:
            continue
        if not visit_count and rng.random() < rates.foul and (foul := sample_foul(position.before, table, rng)):
            yield Step(
                [_add_flicker(_create_soft_reading(foul, table, rng), foul, table, rng, rates)],
                Kind.ILLEGAL,
                position.before,
                table,
            )
            yield Step([_create_soft_reading(table, foul, rng)], Kind.RESTORED, position.before, table)
        table, visit_count = begin(position, table).table, visit_count + 1
        dice, thrown = create_dice(position, faces)
        throw = tuple(_soften_die(die, rng, rates) for die in thrown) or throw
        following = actions[index + 1] if index + 1 < len(actions) else None
        may_drop = following and not (
            needs_tap(position) or needs_tap(following[0]) or (faces and (following[1] or not thrown))
        )
        is_next_seen = (
            following and following[0].last and not following[0].last.action.implied and not (throw and following[1])
        )
        if may_drop and is_next_seen and rng.random() < rates.dropped_reading:
            continue
        events: list[Reading | Tapped] = [Tapped(position.last.action.notation)] if needs_tap(position) else []
        readings = list(
            _generate_readings(
                table, shown, position, rng, rates if visit_count == 1 else replace(rates, lifted_piece=0)
            )
        )
        readings[0] = replace(readings[0], dice=throw or dice, throw=throw, visit_count=visit_count)
        events += [readings[0], *(replace(reading, dice=throw or dice) for reading in readings[1:])]
        yield Step(events, Kind.LEGAL, position, table, visit_count)
        shown, throw, visit_count = table, (), 0


def _generate_readings(
    table: Table, old: Table, position: Position, rng: Random, rates: Untidiness
) -> Iterator[Reading]:
    changed = sorted(cell for cell in {*table, *old} if table.get(cell) != old.get(cell))
    others = sorted(position.game.board.cells.keys() - changed)
    emptied, filled = [cell for cell in changed if cell not in table], [cell for cell in changed if cell in table]
    reading, roll = _create_soft_reading(table, old, rng), rng.random()
    if emptied and filled and roll < rates.lifted_piece:
        yield _create_soft_reading({cell: stacks for cell, stacks in old.items() if cell != emptied[0]}, old, rng)
    elif changed[1:] and roll > 1 - rates.half_hidden_move:
        yield _hide_cells(reading, [rng.choice(changed)], old)
        reading = replace(reading, visit_count=0)
    if others and rng.random() < rates.resting_hand:
        reading = _hide_cells(reading, rng.sample(others, min(len(others), 3)), old)
    reading = _add_flicker(reading, table, old, rng, rates)
    if filled and (roll := rng.random()) < rates.doubtful_cell + rates.misread_cell:
        cell, probability = rng.choice(filled), rng.uniform(0.5, 0.8)
        right, wrong = table[cell], rng.choice([old.get(cell, ()), _resize_piece(table[cell], rng)])
        if roll < rates.misread_cell:
            yield _with_guesses(reading, cell, wrong, right, probability)
            reading = replace(reading, visit_count=0)  # A second look sets it right.
        else:
            reading = _with_guesses(reading, cell, right, wrong, probability)
    yield reading
    if reading.hidden:
        yield replace(_create_soft_reading(table, table, rng), visit_count=0)


def _add_flicker(reading: Reading, table: Table, old: Table, rng: Random, rates: Untidiness) -> Reading:
    """Return `reading`, perhaps with one piece that has not moved narrowly misread."""
    still = [cell for cell in sorted(table) if table[cell] == old.get(cell) and cell not in reading.hidden]
    if not still or rng.random() >= rates.flicker:
        return reading
    cell = rng.choice(still)
    return _with_guesses(
        reading, cell, rng.choice([(), _resize_piece(table[cell], rng)]), table[cell], rng.uniform(0.5, 0.7)
    )


def _create_soft_reading(table: Table, old: Table, rng: Random) -> Reading:
    """Return a reading of `table` in which each cell that differs from `old` has a probability of 0.94 to 0.999."""
    reading = replace(Reading.of(table), visit_count=1)
    for cell in sorted(cell for cell in {*table, *old} if table.get(cell) != old.get(cell)):
        second = _resize_piece(table[cell], rng) if cell in table and rng.random() < 0.7 else old.get(cell, ())
        reading = _with_guesses(reading, cell, table.get(cell, ()), second, 1 - 10 ** rng.uniform(-3, -1.2))
    return reading


def _with_guesses(
    reading: Reading, cell: Cell, first: tuple[Stack, ...], second: tuple[Stack, ...], probability: float
) -> Reading:
    guesses = (CellHypothesis(first, probability), CellHypothesis(second, 1 - probability))
    return replace(reading, cells={**reading.cells, cell: guesses})


def _hide_cells(reading: Reading, cells: Sequence[Cell], old: Table) -> Reading:
    last_seen = {cell: (CellHypothesis(old.get(cell, ())),) for cell in cells}
    return replace(reading, cells={**reading.cells, **last_seen}, hidden=frozenset(cells))


def _resize_piece(stacks: tuple[Stack, ...], rng: Random) -> tuple[Stack, ...]:
    *below, top = stacks[0].pieces
    resized = Piece(rng.choice([size for size in Size if size != top.size]), top.colour)
    return (replace(stacks[0], pieces=(*below, resized)), *stacks[1:])


def _soften_die(die: Die, rng: Random, rates: Untidiness) -> Die:
    is_doubtful = rng.random() < rates.doubtful_die
    return replace(die, chance=rng.uniform(0.4, 0.7) if is_doubtful else rng.uniform(0.92, 1))
