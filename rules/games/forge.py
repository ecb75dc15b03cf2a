"""Forge: beat each die of a row of eight with a roll of five. Your tree is your marker and your health."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from rules.about import About, Rule
from rules.boards.forge import FORGE, ROW
from rules.errors import Illegal, Unreadable
from rules.game import PIP_DIE, Action, Game, Outcome, Roll, Score, Tally
from rules.games import lessons
from rules.layout import NOBODY, Bags, Layout, Pile, Shift, Side
from rules.parts.box import check_box
from rules.parts.trees import build_tree
from rules.pieces import Cell, Face, Size

DICE_PER_ROLL = 5
_FACES = {name: face for names in ("1 2 3 4 5 6", "9 10 j q k a") for face, name in enumerate(names.split(), 1)}
"""Poker dice count nine as 1, up to ace as 6."""

Faces = tuple[int, ...]


@dataclass(frozen=True)
class State:
    health: tuple[int, ...] = (3, 3)
    turn: Side = 0
    row: Faces = ()
    """From the chosen start. Between rounds, the row that is finished with."""

    die_numbers: tuple[int, ...] = (0, 0)
    """The number of the die beside each side's tree, from 1, or 0 if the tree has not started."""

    missed: Faces = ()
    """The faces of a first miss, which may be rolled again."""

    backward: bool = False
    """Whether this round starts from the mat's last cell. Records omit this."""


class Forge(Game[State]):
    about = About(
        id="forge",
        title="Forge",
        credit='From the "Pyramids" collection at nerderium.com; the title is ours',
        summary="Forge your way along a row of eight dice. The slower tree loses a pyramid.",
        equipment="Eight dice for the row, five for each player, and a full tree each",
        needs="18 dice",
        minutes="10-20",
        lesson=lessons.FORGE,
        player_counts=(2,),
        setup=(
            "Lay the mat between you, and keep your trees beside it.",
            "Roll the eight dice in turn, and lay them along the mat. With too few dice, tap the row in.",
            "The first player's tree goes beside the die at either end. Roll your five off the mat, in view.",
        ),
        sheet=(
            Rule("Lay a row of eight dice. The round's first player chooses which end is the start."),
            Rule("A die's target is its value plus that of the die before it."),
            Rule("Move your tree to the next die and try to forge it. After a success, go on at once."),
            Rule("Roll five dice. They are worth the best total of one number, or all five in a straight.", house=True),
            Rule("Beat the target to succeed. Otherwise roll any of them once more; a miss ends the turn.", house=True),
            Rule("Next turn you go on all the same, but the last die must be tried until it is forged.", house=True),
            Rule("Forging the last die wins the round, and its loser starts the next."),
            Rule("The loser takes the top pyramid off their tree. Poker dice count nine as 1, ace as 6.", house=True),
            Rule("A player who has lost all three pyramids loses the game."),
            Rule(
                "Our copy of the source says only that forging takes a combination of five dice. The roll here takes "
                "its place.",
                house=True,
            ),
        ),
    )
    board = FORGE
    trios = 1
    die_kinds = (PIP_DIE,)
    stacks = True
    whole_stacks = True
    captures = False
    turn_rule = "A tree moves only as the dice are forged"

    def start(self) -> State:
        return State()

    def turn(self, state: State) -> Side:
        return state.turn

    def actions(self, state: State) -> list[Action]:
        return []

    def roll(self, state: State) -> Roll:
        return (
            Roll(DICE_PER_ROLL, held=state.missed, beside=True) if any(state.die_numbers) else Roll(len(ROW), laid=True)
        )

    def write_roll(self, state: State, faces: Sequence[Face]) -> str:
        return super().write_roll(state, faces) if any(state.die_numbers) else " ".join(["board", *map(str, faces)])

    def laid_rolls(self, state: State, faces: Mapping[Cell, Face]) -> Iterator[Action]:
        row = tuple(face for cell in ROW if isinstance(face := faces.get(cell), int))
        if len(row) == len(ROW) and state.row not in (row, row[::-1]):
            yield _create_row_action(row, ROW[0])
            yield _create_row_action(row[::-1], ROW[-1])

    def read(self, state: State, text: str) -> Action:
        verb, *names = re.split(r"[ ,]+", text)
        count = {"board": len(ROW), "roll": DICE_PER_ROLL}.get(verb)
        if len(names) != count or not _FACES.keys() >= set(names):
            raise Unreadable(f'"{text}" is not an action. Write board and eight dice, or roll and five, each 1 to 6.')
        dice = tuple(_FACES[name] for name in names)
        if verb == "board":
            if any(state.die_numbers):
                raise Illegal("The row stays until its last die is forged.")
            return _create_row_action(dice, ROW[0])
        if not any(state.die_numbers):
            raise Illegal("A round starts with a new row of eight dice.")
        result = self._describe_result(state, dice)
        notation = " ".join(map(str, sorted(dice)))
        return Action(
            f"roll {notation}", f"Rolls {notation}: {_score_dice(dice)} against {_get_target_score(state)}, {result}"
        )

    def apply(self, state: State, action: Action) -> State:
        dice, rival = tuple(map(int, action.notation.split()[1:])), 1 - state.turn
        if not any(state.die_numbers):
            return _advance_tree(replace(state, row=dice, backward=action.also == ROW[-1:]), state.turn)
        if _score_dice(dice) <= _get_target_score(state):
            return _advance_tree(state, rival) if state.missed else replace(state, missed=dice)
        if state.die_numbers[state.turn] < len(ROW):
            return _advance_tree(state, state.turn)
        return State(
            tuple(health_left - (side == rival) for side, health_left in enumerate(state.health)), rival, state.row
        )

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        check_box(self, bags)
        if bags and not any(state.die_numbers):
            raise Illegal("The trees come on once the round's row of dice is known. Lay it or tap it in first.")
        row, health, die_numbers = ROW[::-1] if state.backward else ROW, list(state.health), [0, 0]
        for cell, bag in bags.items():
            for side in {token.side for token in bag}:
                sizes = [size for size, owner in bag if owner == side]
                if die_numbers[side] or sizes != list(Size)[-len(sizes) :]:
                    raise Illegal(
                        f"{self.name(side)}'s tree stands in one place, and loses pyramids only from its top."
                    )
                health[side], die_numbers[side] = len(sizes), row.index(cell) + 1
        if bags and not die_numbers[turn]:
            raise Illegal(f"For {self.name(turn)} to roll, their tree must stand beside a die.")
        missed = state.missed if (turn, die_numbers[turn]) == (state.turn, state.die_numbers[turn]) else ()
        return replace(state, health=tuple(health), turn=turn, die_numbers=tuple(die_numbers), missed=missed)

    def allowed(self, state: State, bags: Bags, mover: Side) -> State:
        """Return the arranged state with the same side due, since only a roll ends a turn."""
        return self.arranged(state, bags, state.turn)

    def layout(self, state: State) -> Layout:
        piles: dict[Cell, tuple[Pile, ...]] = {}
        for side, die_number in enumerate(state.die_numbers):
            if die_number:
                cell = ROW[-die_number if state.backward else die_number - 1]
                piles[cell] = (*piles.get(cell, ()), _build_marker_tree(state, side))
        return piles

    def prompt(self, state: State) -> str:
        if not any(state.die_numbers):
            return "Clear the trees, and lay a new row of eight dice."
        die_number, reroll_prompt = (
            state.die_numbers[state.turn],
            "Roll any of the five once more. " * bool(state.missed),
        )
        die_name = "the last die" if die_number == len(ROW) else f"die {die_number}"
        return f"{reroll_prompt}Beat {_get_target_score(state)} to forge {die_name}."

    def captions(self, state: State) -> dict[Cell, str]:
        cells = ROW[::-1] if state.backward else ROW
        return (
            {cell: f"die {face}" for cell, face in zip(cells, state.row, strict=True)} if any(state.die_numbers) else {}
        )

    def score(self, state: State) -> Score:
        return tuple((Tally("pyramids", health_left),) for health_left in state.health)

    def outcome(self, state: State) -> Outcome | None:
        if state.health[state.turn]:
            return None
        return Outcome((1 - state.turn,), f"{self.name(state.turn)} has lost all three pyramids.")

    def evaluate(self, state: State) -> list[float]:
        """Return each side's health, plus its progress along the row. Being due is worth about two dice."""
        die_numbers = [
            die_number + 2 * (side == state.turn and die_number > 0)
            for side, die_number in enumerate(state.die_numbers)
        ]
        return [health + die_number / 12 for health, die_number in zip(state.health, die_numbers, strict=True)]

    def awaited(self, state: State, changes: Sequence[Shift]) -> str | None:
        name = self.name(state.turn)
        if not any(state.die_numbers):
            return f"Clear the trees, lay a new row of eight dice or tap it in, and stand {name}'s tree at one end."
        row = ROW[::-1] if state.backward else ROW
        ahead, tree_tokens = row[state.die_numbers[state.turn] :], sorted(_build_marker_tree(state, state.turn).tokens)
        if all(shift.target in ahead and list(shift.tokens) == tree_tokens for shift in changes):
            return f"No roll was seen that takes {name}'s tree that far. Tap it in, or move the tree back."
        return None

    def objection(self, state: State, shift: Shift) -> str | None:
        side = shift.tokens[0].side
        if side == NOBODY or not shift.target:
            return None
        own = [cell for cell, piles in self.layout(state).items() for pile in piles if pile.tokens[0].side == side]
        if own == [shift.target]:
            return f"Each lost round takes the top pyramid off, so {self.name(side)}'s tree has {state.health[side]}."
        location = f"belongs on {own[0]}" if own else "has not started yet"
        return f"{self.turn_rule}, and {self.name(side)}'s {location}."

    def _describe_result(self, state: State, dice: Faces) -> str:
        """Return the result of rolling `dice`, and what the players must do to the trees."""
        rival = 1 - state.turn
        if _score_dice(dice) <= _get_target_score(state):
            if not state.missed:
                return "missed"
            verb = "stays on" if state.die_numbers[rival] == len(ROW) else "goes to"
            return (
                f"missed again. {self.name(rival)}'s tree {verb} die {_advance_tree(state, rival).die_numbers[rival]}"
            )
        if state.die_numbers[state.turn] < len(ROW):
            return f"forged. The tree goes to die {state.die_numbers[state.turn] + 1}"
        lost = list(Size)[-state.health[rival]]
        return f"forged. That wins the round, and {self.name(rival)} takes the {lost.word} off their tree"


def _build_marker_tree(state: State, side: Side) -> Pile:
    return build_tree(list(Size)[-state.health[side] :], side)


def _score_dice(dice: Faces) -> int:
    """Return the sum of `dice` if they are a straight, and otherwise the best sum of equal faces."""
    if len(set(dice)) == DICE_PER_ROLL and max(dice) - min(dice) == DICE_PER_ROLL - 1:
        return sum(dice)
    return max(face * dice.count(face) for face in dice)


def _get_target_score(state: State) -> int:
    return sum(state.row[: state.die_numbers[state.turn]][-2:])


def _advance_tree(state: State, side: Side) -> State:
    """Return `state` with `side` due, and its tree beside the next die that it must beat."""
    die_numbers = tuple(
        min(die_number + (owner == side), len(ROW)) for owner, die_number in enumerate(state.die_numbers)
    )
    return replace(state, turn=side, die_numbers=die_numbers, missed=())


def _create_row_action(row: Faces, start: Cell) -> Action:
    notation = " ".join(map(str, row))
    return Action(f"board {notation}", f"Lays the row {notation}", also=(start,))
