"""Games just big enough to show what Extinction does not need from the referee."""

from dataclasses import dataclass, replace

from rules.about import About
from rules.boards import CHESSBOARD
from rules.errors import Illegal
from rules.game import Action, Game, Roll, Tally
from rules.layout import Pile, Token
from rules.pieces import Size


@dataclass(frozen=True)
class State:
    ranks: tuple = (1, 1)
    turn: int = 0
    dice: tuple = ()
    raided: bool = False


class Tiny(Game):
    """Red has a small on the a-file, and Blue one on the b-file."""

    about = About("tiny", "Tiny", "", "", "", (2,), ())
    board = CHESSBOARD

    def start(self):
        return State()

    def turn(self, state):
        return state.turn

    def layout(self, state):
        return {f"{'ab'[side]}{rank}": (Pile((Token(Size.SMALL, side),)),) for side, rank in enumerate(state.ranks)}

    def arranged(self, state, bags, turn):
        raise Illegal("These games cannot be rearranged.")

    def score(self, state):
        return tuple((Tally("rank", rank),) for rank in state.ranks)

    def outcome(self, state):
        return None

    def read(self, state, text):
        if text.startswith("roll") and self.roll(state):
            return Action(text, text)
        for action in self.actions(state):
            if action.notation == text:
                return action
        raise Illegal("That is not allowed now.")

    def strides(self, state, distances):
        file, rank = "ab"[state.turn], state.ranks[state.turn]
        ends = [(f"{file}{rank}", f"{file}{rank + distance}") for distance in distances if rank + distance <= 8]
        return [Action("-".join(cells), "-".join(cells), cells) for cells in ends]

    def moved(self, state, action):
        ranks = list(state.ranks)
        ranks[state.turn] = int(action.cells[1][1])
        return replace(state, ranks=tuple(ranks))


class Raid(Tiny):
    """Hop two squares twice over, and then raid the piece on h8 if you like."""

    def layout(self, state):
        return super().layout(state) | ({} if state.raided else {"h8": (Pile((Token(Size.LARGE, 1),)),)})

    def actions(self, state):
        plain = self.strides(state, [4])
        return plain + [replace(move, notation=f"{move.notation} raid", also=("h8",)) for move in plain]

    def apply(self, state, action):
        return replace(self.moved(state, action), turn=1 - state.turn, raided=state.raided or bool(action.also))

    def halfway(self, state, action):
        return [self.layout(self.moved(state, self.strides(state, [2])[0]))]


class FourSteps(Tiny):
    """A turn is four single steps; a player who has none left passes."""

    def actions(self, state):
        return self.strides(state, [1]) or [Action("pass", "pass", implied=True)] * (min(state.ranks) < 8)

    def apply(self, state, action):
        if action.implied or len(state.dice) == 3:
            return replace(self.moved(state, action) if action.cells else state, turn=1 - state.turn, dice=())
        return replace(self.moved(state, action), dice=(*state.dice, 1))


class Race(Tiny):
    """Roll two dice, and move as far as the higher."""

    def roll(self, state):
        return None if state.dice else Roll(2)

    def actions(self, state):
        return self.strides(state, [max(state.dice)]) if state.dice else []

    def apply(self, state, action):
        if action.cells:
            return replace(self.moved(state, action), turn=1 - state.turn, dice=())
        return replace(state, dice=tuple(map(int, action.notation.split()[1:])))


class Reroll(Race):
    """Roll three dice, then any of them once more."""

    def roll(self, state):
        return Roll(3, held=state.dice)

    def actions(self, state):
        return []

    def apply(self, state, action):
        return replace(state, turn=1 - state.turn, dice=()) if state.dice else super().apply(state, action)
