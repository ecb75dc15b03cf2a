"""A one-file plug-in with a die of its own: the first player to roll three coins wins."""

from dataclasses import dataclass

from rules.about import About, Option, Rule
from rules.boards import CHESSBOARD
from rules.errors import Illegal, Unreadable
from rules.game import Action, DieKind, Game, Outcome, Roll, Tally
from rules.layout import Pile, Token
from rules.pieces import Size

FACES = ("coin", "skull", "shipwreck", 0, 2, 12)


@dataclass(frozen=True)
class State:
    coins: tuple[int, int] = (0, 0)
    turn: int = 0


class Treasure(Game[State]):
    about = About(
        id="treasure",
        title="Treasure",
        credit="A test game",
        summary="Roll coins.",
        equipment="A chessboard, a small each and a die",
        player_counts=(2,),
        setup=("Stand the smalls on a1 and b1.",),
        sheet=(Rule("Roll in turn. Each coin moves your small up one square."),),
        options=(Option("goal", "Coins to win", ("3", "1")),),
    )
    board = CHESSBOARD
    die_kinds = (DieKind("treasure", FACES),)

    def start(self):
        return State()

    def turn(self, state):
        return state.turn

    def actions(self, state):
        return ()

    def roll(self, state):
        return Roll(1)

    def read(self, state, text):
        if text not in (f"roll {face}" for face in FACES):
            raise Unreadable(f'"{text}" is not a roll.')
        return Action(text, text.capitalize())

    def apply(self, state, action):
        coins = list(state.coins)
        coins[state.turn] += action.notation == "roll coin"
        return State(tuple(coins), 1 - state.turn)

    def layout(self, state):
        return {f"{'ab'[side]}{1 + n}": (Pile((Token(Size.SMALL, side),)),) for side, n in enumerate(state.coins)}

    def score(self, state):
        return tuple((Tally("coins", count),) for count in state.coins)

    def outcome(self, state):
        goal = int(self.options["goal"])
        if goal not in state.coins:
            return None
        winner = state.coins.index(goal)
        return Outcome((winner,), f"{self.name(winner)} has {goal} coins.")

    def arranged(self, state, bags, turn):
        raise Illegal("Treasure cannot be rearranged.")
