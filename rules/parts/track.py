"""A race track, and the base class of games in which pyramids race along one."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from rules.errors import Illegal
from rules.game import Game, Outcome, Score, Tally
from rules.layout import NOBODY, SCORED, Bag, Bags, Layout, Pile, Shift, Side, Token
from rules.parts.box import check_box
from rules.parts.trees import build_tree
from rules.pieces import Cell, Size

POOL = 0


class Runner(NamedTuple):
    """A pyramid in a race."""

    side: Side
    step: int
    """The index along its owner's path, from `POOL` to the track's `finish`."""

    size: Size


Runners = tuple[Runner, ...]
"""Every pyramid in the game, sorted."""


@dataclass(frozen=True)
class Track:
    """The path of each side. Step 0 is the pool, and `finish` is one past the last cell."""

    paths: tuple[tuple[Cell, ...], ...]
    """Each side's cells, from step 1."""

    @cached_property
    def finish(self) -> int:
        return len(self.paths[0]) + 1

    def create_runners(self, trios: int) -> Runners:
        """Return `trios` trios for each side, all in the pool."""
        return tuple(Runner(side, POOL, size) for side in range(len(self.paths)) for size in Size for _ in range(trios))

    def cells(self, side: Side, *steps: int) -> tuple[Cell, ...]:
        """Return the cells of `side` at `steps`. The pool and the finish have none."""
        return tuple(self.paths[side][step - 1] for step in steps if POOL < step < self.finish)

    def step(self, side: Side, cell: Cell) -> int | None:
        """Return the step of `cell` on the path of `side`, or None if it is not on it."""
        return self.paths[side].index(cell) + 1 if cell in self.paths[side] else None

    def advance_step(self, runner: Runner, distance: int) -> int:
        """Return the step that is `distance` beyond `runner`, limited to `finish`."""
        return min(runner.step + distance, self.finish)

    def list_on_board(self, runners: Runners, side: Side) -> list[Runner]:
        """Return the runners of `side` that are between the pool and the finish."""
        return [runner for runner in runners if runner.side == side and POOL < runner.step < self.finish]

    def list_top_runners(self, runners: Runners, side: Side) -> list[Runner]:
        """Return the top runner of each stack of `side`, which is its smallest."""
        return sorted({runner.step: runner for runner in reversed(self.list_on_board(runners, side))}.values())

    def own(self, runners: Runners, side: Side, step: int) -> list[Size]:
        """Return the sizes in the stack of `side` at `step`, from the top down."""
        return [runner.size for runner in self.list_on_board(runners, side) if runner.step == step]

    def rivals(self, runners: Runners, side: Side, step: int) -> list[Runner]:
        """Return the opposing runners in the cell that `side` reaches at `step`."""
        cell, paths = self.cells(side, step), self.paths
        others = (other for other in runners if other.side != side and POOL < other.step < self.finish)
        return [other for other in others if paths[other.side][other.step - 1] in cell]

    def move_runner(self, runners: Runners, runner: Runner, step: int, *, send_back: bool = True) -> Runners:
        """Return `runners` with `runner` at `step`. If `send_back`, opponents in that cell return to their pools."""
        captured = self.rivals(runners, runner.side, step) if send_back else []
        after = [other._replace(step=POOL) if other in captured else other for other in runners]
        after[after.index(runner)] = runner._replace(step=step)
        return tuple(sorted(after))


class Racing(Hashable, Protocol):
    @property
    def runners(self) -> Runners: ...

    @property
    def turn(self) -> Side: ...


class Race[State: Racing](Game[State]):
    """The first to bring every pyramid to the finish wins."""

    finished: str
    """What the game calls a pyramid at the finish: "home"."""

    @property
    @abstractmethod
    def track(self) -> Track: ...

    def turn(self, state: State) -> Side:
        return state.turn

    def next_side(self, state: State) -> Side:
        return self.find_next_active_side(state, state.turn + 1)

    def still_in(self, state: State) -> list[Side]:
        """Return the sides that have runners. A player who withdraws removes theirs."""
        return sorted({runner.side for runner in state.runners})

    def fallen(self, state: State, seen: Bags) -> frozenset[Side]:
        return self.get_eliminated_sides(state)

    def build_runners(self, state: State, bags: Bags) -> Runners:
        """Return the runners for the arrangement `bags`.

        Those neither on the board nor scored are in their pools. Raises Illegal.
        """
        still_in = self.still_in(state)
        trios = len(state.runners) // len(still_in) // len(Size)
        check_box(self, bags, trios)
        runners = [runner for runner in self.track.create_runners(trios) if runner.side in still_in]
        for cell, bag in bags.items():
            for size, side in bag:
                if side not in still_in:
                    raise Illegal(f"{self.name(side)} is out, and has no pyramids in play.")
                if not (step := self.track.finish if cell == SCORED else self.track.step(side, cell)):
                    raise Illegal(f"{cell} is not on {self.name(side)}'s path.")
                runners[runners.index(Runner(side, POOL, size))] = Runner(side, step, size)
        return tuple(sorted(runners))

    def scored(self, state: State) -> Bag:
        return tuple(sorted(Token(size, side) for side, step, size in state.runners if step == self.track.finish))

    def layout(self, state: State) -> Layout:
        piles: dict[Cell, tuple[Pile, ...]] = defaultdict(tuple)
        for side, step in sorted({runner[:2] for runner in state.runners}):
            for cell in self.track.cells(side, step):
                piles[cell] += (build_tree(self.track.own(state.runners, side, step), side),)
        return dict(piles)

    def score(self, state: State) -> Score:
        runners_per_side = len(state.runners) // len(self.still_in(state))
        finished_sides = [runner.side for runner in state.runners if runner.step == self.track.finish]
        return tuple(
            (Tally(self.finished, finished_sides.count(side), runners_per_side),) for side in range(len(self.players))
        )

    def outcome(self, state: State) -> Outcome | None:
        for side, (tally,) in enumerate(self.score(state)):
            if tally.value == tally.goal:
                return Outcome((side,), f"All of {self.name(side)}'s pyramids are {self.finished}.")
        return None

    def evaluate(self, state: State) -> list[float]:
        """Return each side's progress in steps, with a bonus for entering and for finishing, which each take a turn."""
        values, finish = [0.0] * len(self.players), self.track.finish
        for side, step, _ in state.runners:
            values[side] += 4 * step / finish + 0.3 * (step > POOL) + 0.6 * (step == finish)
        return values

    def objection(self, state: State, shift: Shift) -> str | None:
        side = shift.tokens[0].side
        if side == NOBODY or not shift.target:
            return None
        self.check_turn(state, side)
        if len(shift.tokens) > 1:
            return "Pyramids move one at a time, never as a stack."
        target = self.track.step(side, shift.target)
        if target is None:
            return f"That square is not on {self.name(side)}'s path."
        if shift.source and target < (self.track.step(side, shift.source) or POOL):
            return "Pyramids only move forward."
        if not shift.source and Runner(side, POOL, shift.tokens[0].size) not in state.runners:
            return f"{self.name(side)} has no {shift.tokens[0].size.word} waiting to enter."
        return None
