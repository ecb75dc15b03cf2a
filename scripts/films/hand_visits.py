"""Turns a scenario's steps into hand visits, with fouls, fidgeting and injected faults between them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from random import Random

from rules.pieces import Piece
from rules.position import Position
from rules.referee import Kind
from scripts.films.disturbances import SceneGeometry
from scripts.films.injected_faults import InjectedFault, black_out, clear_table, overlay_cat
from scripts.films.scenario_steps import ScenarioStep, sample_illegal_table
from vision.synthetic.film import Film, Shot, pieces_on
from vision.synthetic.things import Thing

_FIDGET_PROBABILITY, _COMBINED_ACTION_PROBABILITY = 0.15, 0.25
_FAULT_INTERVAL = 7


@dataclass(frozen=True)
class HandVisit:
    """The frames of one visit of a hand, and what the referee should make of it."""

    shot: Shot
    kind: Kind | None
    """The expected verdict, or None if there should be none."""
    position: Position
    tap: str = ""
    """What is tapped on the page just before."""
    may_lose_track: bool = False


def get_spare_pieces(steps: Sequence[ScenarioStep]) -> list[Piece]:
    """Return the pieces that are off the board at the start and are placed later."""
    max_counts: Counter[Piece] = Counter()
    for step in steps:
        max_counts |= pieces_on(step.table)
    return sorted((max_counts - pieces_on(steps[0].table)).elements())


def generate_visits(
    film: Film,
    steps: Sequence[ScenarioStep],
    rng: Random,
    foul_interval: int,
    geometry: SceneGeometry,
    fault: InjectedFault | None,
) -> Iterator[HandVisit]:
    """Yield the visits for `steps`. Each one's `shot` must be consumed before the next is requested."""
    next_foul_index, last_unseen_index = foul_interval // 2, 0
    for index, (before, step) in enumerate(pairwise(steps), 1):
        side, settled = before.position.turn % 2, film.table == before.table
        is_fault_due = index % _FAULT_INTERVAL == _FAULT_INTERVAL // 2
        if index <= last_unseen_index:
            continue
        if step.foul:
            yield HandVisit(film.move(step.table, side), Kind.ILLEGAL, before.position)
            continue
        if is_fault_due and fault is InjectedFault.DROPOUT:
            missed = steps[index : (last_unseen_index := index + rng.choice([0, 1, 2])) + 1]
            yield HandVisit(black_out(film.move(each.table, side) for each in missed), Kind.LEGAL, missed[-1].position)
            continue
        if before.foul:
            pass  # The reply comes at once.
        elif is_fault_due and fault is InjectedFault.CAT:
            yield HandVisit(overlay_cat(film, geometry), None, before.position)
        elif settled and index > next_foul_index and (illegal_table := sample_illegal_table(before, steps, rng)):
            next_foul_index += foul_interval
            yield HandVisit(film.move(illegal_table, side), Kind.ILLEGAL, before.position)
            yield HandVisit(film.move(before.table, side), Kind.RESTORED, before.position)
        elif settled and rng.random() < _FIDGET_PROBABILITY:
            yield from (HandVisit(shot, None, before.position) for shot in _sample_fidget(film, rng, side))
        next_steps = steps[index + 1 : index + 2]
        turn_continues = (
            step.position.steps
            and next_steps
            and not next_steps[0].faces
            and next_steps[0].table not in (film.table, step.table)
        )
        if not (turn_continues and not step.faces and rng.random() < _COMBINED_ACTION_PROBABILITY):
            slowly = fault is InjectedFault.SLOW_SLIDE and rng.random() < 0.4
            yield from _perform_step(film, before.position, step, side, rng, slowly=slowly)
    if fault is InjectedFault.CLEARING_UP:
        yield HandVisit(chain(clear_table(film), film.wait(5)), None, steps[-1].position, may_lose_track=True)


def _perform_step(
    film: Film, before: Position, step: ScenarioStep, side: int, rng: Random, *, slowly: bool
) -> Iterator[HandVisit]:
    position, moves = step.position, step.table != film.table
    move = film.move(step.table, side, rng.choice([0.2, 0.2, 0.2, 1.8])) if moves else film.wait(0.3)
    move = film.slide(step.table, side) if moves and slowly else move
    assert position.last
    action = position.last.action
    if before.roll and before.roll.laid:
        row = dict(zip(position.game.board.cells, step.faces, strict=True))
        yield HandVisit(chain(film.lay_dice(row, side), move), Kind.LEGAL, position)
    elif step.faces:
        kept, thrown = _split_reroll(film.dice if before.roll and before.roll.held else [], step)
        yield HandVisit(film.throw(thrown, side, kept), Kind.LEGAL, position)
        if moves:
            yield HandVisit(move, None, position)
    elif action.picks or not (moves or action.implied):
        yield HandVisit(move, Kind.LEGAL, position, action.notation)
    elif moves:
        yield HandVisit(move, Kind.LEGAL, position)


def _split_reroll(resting_dice: Sequence[Thing], step: ScenarioStep) -> tuple[list[Thing], list[int | str]]:
    """Return the dice that stay because they show a required face, and the faces to throw: at least one."""
    kept, thrown = [], list(step.faces)
    for die in resting_dice:
        if die.face == step.faces[0] and die.face in thrown[:-1]:
            kept.append(die)
            thrown.remove(step.faces[0])
    return kept, thrown


def _sample_fidget(film: Film, rng: Random, side: int) -> list[Shot]:
    table = film.table
    options = [[film.rest(rng.choice(sorted(film.studio.board.cells)), 2, side)]]
    if film.dice:
        options.append([film.nudge_die(side)])
    if table:
        cell = rng.choice(sorted(table))
        options.append([film.straighten(cell, side)])
        if len(table[cell]) == len(table[cell][0].pieces) == 1:
            options.append(
                [film.move({c: stacks for c, stacks in table.items() if c != cell}, side), film.move(table, side)]
            )
    return rng.choice(options)
