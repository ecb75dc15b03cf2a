"""Generates the steps of a seeded game, and illegal moves to insert into it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from rules.game import AnyGame
from rules.layout import compute_shifts, find_moving_sides
from rules.pieces import Face, Piece, Stack, Table
from rules.position import Position
from rules.reading import Reading
from rules.referee import Kind, allowing, begin, judge, observe
from rules.text.sides import parse_colours
from vision.synthetic.film import moved

_SHORT_GAME_ATTEMPTS = 40
_MAX_GAME_LENGTH = 400


@dataclass(frozen=True)
class ScenarioStep:
    """One action, with the table that it leaves."""

    position: Position
    table: Table
    faces: tuple[Face, ...] = ()
    foul: bool = False
    """It is an illegal move, which the others play on from."""


def generate_steps(game: AnyGame, rng: Random, length: int | None, faces: Sequence[Face]) -> list[ScenarioStep]:
    """Return the start and the first `length` actions of a game; with no `length`, a short game played to its end."""
    played = list(islice(_generate_random_play(Position.start(game), rng, faces), length or _MAX_GAME_LENGTH))
    for _ in range(0 if length else _SHORT_GAME_ATTEMPTS):
        other = list(islice(_generate_random_play(Position.start(game), rng, faces), len(played)))
        played = other if other[-1][0].outcome else played
    start = played[0][0].before or played[0][0]
    return _append_steps([ScenarioStep(start, _randomize_colours(start, rng))], played)


def insert_standing_foul(steps: Sequence[ScenarioStep], rng: Random, faces: Sequence[Face]) -> list[ScenarioStep]:
    """Return `steps` up to about halfway, then an illegal move that is left standing, and play continued from it."""
    for index, step in list(enumerate(steps))[len(steps) // 2 :]:
        before = step.position
        for illegal_table in filter(None, (sample_illegal_table(step, steps, rng) for _ in range(6))):
            changes = compute_shifts(before.game.board, before.bags, observe(before, Reading.of(illegal_table)).bags)
            if (
                find_moving_sides(changes) == {before.turn}
                and (after := allowing(before, changes))
                and not after.outcome
            ):
                rest = islice(_generate_random_play(after, rng, faces), max(len(steps) - index - 2, 1))
                return _append_steps([*steps[: index + 1], ScenarioStep(after, illegal_table, foul=True)], rest)
    return list(steps)


def _append_steps(steps: list[ScenarioStep], played: Iterable[tuple[Position, tuple[Face, ...]]]) -> list[ScenarioStep]:
    for position, rolled in played:
        steps.append(ScenarioStep(position, begin(position, _carry_colours(steps[-1], position)).table, rolled))
    return steps


def _randomize_colours(start: Position, rng: Random) -> Table:
    """Return the table of `start`, with each piece in a random Rainbow colour if the game ignores colours."""
    table = begin(start).table
    has_coloured_tokens = any(token.colour for bag in start.bags.values() for token in bag)
    if start.game.owned_by_colour or start.game.hides_pieces or has_coloured_tokens:
        return table

    def recolour_stack(stack: Stack) -> Stack:
        pieces = tuple(Piece(piece.size, rng.choice(parse_colours("rainbow"))) for piece in stack.pieces)
        return replace(stack, pieces=pieces)

    return {cell: tuple(map(recolour_stack, stacks)) for cell, stacks in table.items()}


def _carry_colours(before: ScenarioStep, position: Position) -> Table:
    """Return the table that `position` inherits colors from. Layouts alone do not show a capture of an equal piece."""
    cells = position.last.action.cells if position.last else ()
    if (
        len(cells) == 2
        and cells[0] in before.table
        and not position.game.owned_by_colour
        and before.position.bags.get(cells[0]) == position.bags.get(cells[1])
    ):
        return before.table if position.game.hides_pieces else moved(before.table, "-".join(cells))
    return before.table


def sample_illegal_table(step: ScenarioStep, steps: Sequence[ScenarioStep], rng: Random) -> Table | None:
    """Return the table of `step` with one piece moved illegally, or None if 12 attempts find no such move."""
    known_poses = sorted(
        {(cell, stack.pose) for each in steps for cell, stacks in each.table.items() for stack in stacks}
    )
    for _ in range(12 if step.table else 0):
        table = {cell: list(stacks) for cell, stacks in step.table.items()}
        source = rng.choice(sorted(table))
        stack = table[source].pop(rng.randrange(len(table[source])))
        if stack.pieces[1:] and (step.position.game.hides_pieces or rng.random() < 0.5):
            table[source].append(replace(stack, pieces=stack.pieces[:-1]))
            stack = replace(stack, pieces=stack.pieces[-1:])
        free = [cell for cell, pose in known_poses if pose is stack.pose and cell not in step.table]
        target = rng.choice(free or [cell for cell in step.position.game.board.cells if cell != source])
        if step.position.game.hides_pieces:
            target = rng.choice([cell for cell in step.position.game.board.cells if cell != source])
            stack = Stack((*(piece for below in table.pop(target, ()) for piece in below.pieces), *stack.pieces))
        table.setdefault(target, []).append(stack)
        illegal_table = {cell: tuple(stacks) for cell, stacks in table.items() if stacks}
        _, verdict = judge(begin(step.position, step.table), Reading.of(illegal_table))
        if verdict and verdict.kind is Kind.ILLEGAL:
            return illegal_table
    return None


def _generate_random_play(
    position: Position, rng: Random, faces: Sequence[Face]
) -> Iterator[tuple[Position, tuple[Face, ...]]]:
    """Yield each position and the faces rolled for it. Players prefer a scoring action, and are otherwise random."""
    game = position.game
    if not position.length and (laid_out := game.shuffled(position.state, rng)):
        position = position.after(laid_out)
    while not position.outcome:
        actions, side = position.actions, position.turn
        rolled: tuple[Face, ...] = ()
        if (roll := position.roll) and (not actions or rng.random() < 0.7):
            kept = [face for face in roll.held if face == max(roll.held, key=roll.held.count)][: roll.count - 1]
            rolled = (*kept, *rng.choices(faces, k=roll.count - len(kept)))
            position = position.play(game.write_roll(position.state, rolled))
        else:
            candidates = rng.sample(actions, min(len(actions), 8))
            position = max(map(position.after, candidates), key=lambda after: _compute_progress(after, side))
        yield position, rolled


def _compute_progress(position: Position, side: int) -> float:
    return sum(tally.value / tally.goal for tally in position.score[side] if tally.goal)
