"""Races in which a die moves the top pyramid of a stack."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.errors import Illegal, Unreadable
from rules.game import PIP_DIE, Action, Roll
from rules.layout import NOBODY, Bags, Shift, Side
from rules.parts.die import get_rolled_face, read_roll
from rules.parts.track import POOL, Race, Runner, Runners
from rules.parts.trees import SIZES
from rules.pieces import Size

PASS = Action("pass", "Has no move, and passes", implied=True)

_ENTRY = re.compile(r"enter ?([sml])")
_MOVE = re.compile(r"(\d{1,2})([-x]) ?(\d{1,2}|off)")


@dataclass(frozen=True)
class State:
    runners: Runners
    turn: Side = 0
    die: int | None = None
    """The roll that has yet to be used."""

    again: int | None = None
    """The step of a pyramid that has earned another move."""


def smaller_on_top(stack: list[Size], newcomer: Size) -> str | None:
    """Return why `newcomer` may not join its owner's `stack`, where stacks must be trees, or None."""
    if stack and newcomer >= stack[0]:
        return f"You may land only on a larger pyramid of your own, and that is a {newcomer.word} on a {stack[0].word}."
    return None


class DiceRace(Race[State]):
    """Roll, then enter or move one pyramid that far, sending back the opponents that it lands on."""

    die_kinds = (PIP_DIE,)

    @abstractmethod
    def barred(self, state: State, runner: Runner, step: int) -> str | None:
        """Return why `runner` may not land on `step`, or None."""

    def get_entry_step(self, state: State) -> int | None:
        """Return the step on which a pyramid from the pool would land in `state`, or None."""
        return state.die

    def start(self) -> State:
        return State(self.track.create_runners(self.trios))

    def roll(self, state: State) -> Roll | None:
        return None if state.die else Roll(1)

    def actions(self, state: State) -> list[Action]:
        actions = [*self._generate_entries(state), *self._generate_moves(state)]
        return actions or [PASS] * bool(state.die)

    def read(self, state: State, text: str) -> Action:
        if text.startswith("roll"):
            action = read_roll(text)
            if state.die:
                raise Illegal(f"{self.name(state.turn)} has rolled a {state.die}, and must use it first.")
            return action
        if text == PASS.notation:
            if PASS not in self.actions(state):
                raise Illegal("You may pass only when you have rolled, and the roll allows no move.")
            return PASS
        if entry := _ENTRY.fullmatch(text):
            return self._read_entry(state, SIZES[entry[1]])
        if move := _MOVE.fullmatch(text):
            return self._read_move(state, int(move[1]), move[2], move[3])
        raise Unreadable(f'"{text}" is not an action. Write roll 4, enter M, 4-9, 12-off or pass.')

    def apply(self, state: State, action: Action) -> State:
        if face := get_rolled_face(action):
            return replace(state, die=face)
        if action.implied:
            return State(state.runners, self.next_side(state))
        return State(self.track.move_runner(state.runners, *self.parse_route(state, action)), self.next_side(state))

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        runners, turn = self.build_runners(state, bags), self.find_next_active_side(state, turn)
        if turn != state.turn:
            return State(runners, turn)
        return State(
            runners, turn, state.die, state.again if self.track.own(runners, turn, state.again or POOL) else None
        )

    def withdrawn(self, state: State, side: Side) -> State:
        runners = tuple(runner for runner in state.runners if runner.side != side)
        return State(runners, self.next_side(state)) if side == state.turn else replace(state, runners=runners)

    def parse_route(self, state: State, action: Action) -> tuple[Runner, int]:
        """Return the runner that `action` moves, and the step that it reaches."""
        if entry := _ENTRY.fullmatch(action.notation.lower()):
            return Runner(state.turn, POOL, SIZES[entry[1]]), self.get_entry_step(state) or POOL
        source = self.track.step(state.turn, action.cells[0]) or POOL
        runner = Runner(state.turn, source, self.track.own(state.runners, state.turn, source)[0])
        return runner, self.track.advance_step(runner, state.die or 0)

    def list_landing_actions(self, state: State, runner: Runner, step: int) -> list[Action]:
        """Return the actions by which `runner` can land on `step`."""
        captured = self.track.rivals(state.runners, runner.side, step)
        return [
            self.create_move(runner, step, "-", f", sending {self.name(captured[0].side)} back" if captured else "")
        ]

    def create_move(self, runner: Runner, step: int, mark: str, remark: str) -> Action:
        """Return the action that takes `runner` to `step`, with `mark` in its notation and `remark` after its
        description.
        """
        cells, size = self.track.cells(runner.side, runner.step, step), runner.size.word.title()
        if runner.step == POOL:
            return Action(f"enter {runner.size.letter}", f"{size} enters on {step}{remark}", cells)
        if step == self.track.finish:
            return Action(f"{runner.step}-off", f"{size} leaves {runner.step} and is {self.finished}", cells)
        return Action(f"{runner.step}{mark}{step}", f"{size} {runner.step} to {step}{remark}", cells)

    def attempt(self, state: State, shift: Shift) -> str | None:
        size, side = shift.tokens[0]
        target = self.track.step(side, shift.target) if shift.target and side != NOBODY else None
        if target is None:
            return None
        return f"{self.track.step(side, shift.source)}-{target}" if shift.source else f"enter {size.letter}"

    def objection(self, state: State, shift: Shift) -> str | None:
        if (reason := super().objection(state, shift)) or not shift.target or shift.tokens[0].side == NOBODY:
            return reason
        size, side = shift.tokens[0]
        target, entry = self.track.step(side, shift.target), self.get_entry_step(state)
        if not shift.source:
            return f"A pyramid enters on step {entry} now, not on {target}." if entry and entry != target else None
        stack = self.track.own(state.runners, side, self.track.step(side, shift.source) or POOL)
        return "Only the top pyramid of a stack moves." if stack and size != stack[0] else None

    def _generate_entries(self, state: State) -> Iterator[Action]:
        if step := self.get_entry_step(state):
            for runner in (Runner(state.turn, POOL, size) for size in Size):
                if runner in state.runners and not self.barred(state, runner, step):
                    yield from self.list_landing_actions(state, runner, step)

    def _generate_moves(self, state: State) -> Iterator[Action]:
        for runner in self.track.list_top_runners(state.runners, state.turn):
            if state.die and not self.barred(state, runner, step := self.track.advance_step(runner, state.die)):
                yield from self.list_landing_actions(state, runner, step)

    def _read_entry(self, state: State, size: Size) -> Action:
        runner, step = Runner(state.turn, POOL, size), self.get_entry_step(state)
        if step is None:
            raise Illegal("Once you have rolled, you must move by the die." if state.die else "Roll the die first.")
        if runner not in state.runners:
            raise Illegal(f"{self.name(state.turn)} has no {size.word} waiting to enter.")
        if reason := self.barred(state, runner, step):
            raise Illegal(reason)
        return self.list_landing_actions(state, runner, step)[0]

    def _read_move(self, state: State, source: int, mark: str, target: str) -> Action:
        if not state.die:
            raise Illegal("Roll the die first.")
        if not (stack := self.track.own(state.runners, state.turn, source)):
            raise Illegal(f"It is {self.name(state.turn)}'s turn, and {self.name(state.turn)} has nothing on {source}.")
        runner = Runner(state.turn, source, stack[0])
        step = self.track.advance_step(runner, state.die)
        reached = "off" if step == self.track.finish else str(step)
        if target != reached:
            destination = "off the board" if reached == "off" else f"to {step}"
            raise Illegal(f"The roll was {state.die}, so a pyramid on {source} goes {destination}.")
        if reason := self.barred(state, runner, step):
            raise Illegal(reason)
        actions_by_notation = {action.notation: action for action in self.list_landing_actions(state, runner, step)}
        if f"{source}{mark}{target}" not in actions_by_notation:
            raise Illegal(f"An x marks a choice to send pyramids back, and there is none: write {source}-{target}.")
        return actions_by_notation[f"{source}{mark}{target}"]
