"""Pyramid Ur: a race on the board of the Royal Game of Ur, where rivals may share a square."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rules.about import About, Option, Rule
from rules.boards.ur import PATHS, ROSETTES, UR
from rules.errors import Illegal
from rules.game import Action, Roll
from rules.games import lessons
from rules.parts.dice_race import DiceRace, State, smaller_on_top
from rules.parts.track import POOL, Runner, Track

STOP = Action("stop", "Declines the rosette's roll", implied=True)


class Ur(DiceRace):
    about = About(
        id="ur",
        title="Pyramid Ur",
        credit='From the "Pyramids" collection at nerderium.com; the title is ours',
        summary="Race down the shared row. Send your rival back, or share the square.",
        equipment="A board for the Royal Game of Ur, a die, and two trios for each player",
        needs="Ur board, a die",
        minutes="15-30",
        lesson=lessons.UR,
        player_counts=(2,),
        options=(Option("trios", "Trios for each player", ("2", "3", "4")),),
        setup=(
            "Lay the board between you, with a long side facing each player.",
            "Keep all your pyramids beside the board, in your pool.",
            "Roll the die where the camera can see it. On a shared square, stand the two stacks side by side.",
        ),
        sheet=(
            Rule("Either put a pool pyramid on your empty step 1, or roll and move one that many steps."),
            Rule(
                "Steps 1 to 4 run along your side of the large block, away from the bridge; 5 to 12, the combat "
                "squares, down the middle; 13 and 14 back along your side. Rosettes are 4, 8 and 14.",
                house=True,
            ),
            Rule("You need a pyramid on the board to roll. Nothing blocks a move on its way.", house=True),
            Rule("You may land on your own pyramids only to make a tree. If the roll allows no move, pass."),
            Rule("The newcomer must be smaller than the top piece, and only the top piece moves.", house=True),
            Rule("Landing on opposing pyramids, you may send them all back to their pool, or leave them."),
            Rule("If you leave them, you share the square. The middle rosette gives no shelter.", house=True),
            Rule("After landing on a rosette you may roll again and move that same pyramid."),
            Rule("Once you roll it must move. If it cannot, you pass.", house=True),
            Rule("A move past step 14 completes the pyramid. The first to complete them all wins."),
            Rule(
                "Our copy of the source has no diagram, so the path is the common one, after R. C. Bell.",
                house=True,
            ),
        ),
    )
    board = UR
    stacks = True
    track = Track(PATHS)
    finished = "completed"
    mirrors = True

    def __init__(self, players: Sequence[str], options: Mapping[str, str] | None = None) -> None:
        super().__init__(players, options)
        self.trios = int(self.options["trios"])

    def get_entry_step(self, state: State) -> int | None:
        return None if state.die else 1

    def barred(self, state: State, runner: Runner, step: int) -> str | None:
        if state.again and runner.step != state.again:
            return f"A rosette's roll moves only the pyramid that landed on it, on {state.again}."
        own_stack = self.track.own(state.runners, runner.side, step)
        if own_stack and runner.step == POOL:
            return "A pyramid may enter only when your step 1 is empty."
        return smaller_on_top(own_stack, runner.size)

    def list_landing_actions(self, state: State, runner: Runner, step: int) -> list[Action]:
        rosette = ". A rosette: it may roll again" * (step in ROSETTES)
        if rivals := self.track.rivals(state.runners, runner.side, step):
            rival = self.name(rivals[0].side)
            remarks = {"-": f", sharing with {rival}", "x": f", sending {rival} back"}
            return [self.create_move(runner, step, mark, remark + rosette) for mark, remark in remarks.items()]
        return [self.create_move(runner, step, "-", rosette)]

    def prompt(self, state: State) -> str:
        if state.again and state.die:
            return f"Move the pyramid on the rosette, step {state.again}."
        return f"Roll again for the pyramid on step {state.again}, or decline." if state.again else ""

    def roll(self, state: State) -> Roll | None:
        return super().roll(state) if self.track.list_on_board(state.runners, state.turn) else None

    def actions(self, state: State) -> list[Action]:
        return [STOP] if state.again and not state.die else super().actions(state)

    def read(self, state: State, text: str) -> Action:
        if text == STOP.notation:
            if STOP not in self.actions(state):
                raise Illegal("You may stop only after landing on a rosette, and before rolling again.")
            return STOP
        if text.startswith("enter") and STOP in self.actions(state):
            raise Illegal(f"{self.name(state.turn)} is on a rosette, and must first roll again or stop.")
        if text.startswith("roll") and not self.track.list_on_board(state.runners, state.turn):
            raise Illegal("You need a pyramid on the board to roll. Enter one instead.")
        return super().read(state, text)

    def apply(self, state: State, action: Action) -> State:
        if not action.cells:
            return super().apply(state, action)
        runner, step = self.parse_route(state, action)
        runners = self.track.move_runner(state.runners, runner, step, send_back="x" in action.notation)
        after = State(runners, self.next_side(state))
        return replace(after, turn=state.turn, again=step) if step in ROSETTES else after
