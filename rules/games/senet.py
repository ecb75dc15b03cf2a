"""Pyramid Senet: a race along thirty squares, in which trees give safety."""

from rules.about import About, Rule
from rules.boards.senet import PATH, SAFE, SENET
from rules.games import lessons
from rules.parts.dice_race import DiceRace, State, smaller_on_top
from rules.parts.track import Runner, Track
from rules.pieces import Size


class Senet(DiceRace):
    about = About(
        id="senet",
        title="Pyramid Senet",
        credit='From the "Pyramids" collection at nerderium.com; the title is ours',
        summary="Race six pyramids along thirty squares, and send your rival's back.",
        equipment="A senet board, a die, and two trios for each player",
        needs="Senet board, a die",
        minutes="15-30",
        lesson=lessons.SENET,
        player_counts=(2,),
        setup=(
            "Lay the board flat, with square 1 at the far left.",
            "Keep all your pyramids beside the board, in your pool.",
            "Roll the die where the camera can see it.",
        ),
        sheet=(
            Rule("Roll, then move one pyramid that many squares."),
            Rule("From the pool, a roll of n reaches square n. Nothing blocks a move on its way.", house=True),
            Rule("You may land on your own pyramids to build a tree. Nobody may land on a full tree."),
            Rule("The newcomer must be smaller than the top piece, and only the top piece moves.", house=True),
            Rule("Landing on opposing pyramids sends them all back to their pool, except on the five marked squares."),
            Rule("Your pyramid stays. The marked squares are 26 to 30: you may not land on a rival there.", house=True),
            Rule("A move past square 30 takes the pyramid off. The first to take all six off wins."),
            Rule("You must move if you can, and otherwise pass.", house=True),
        ),
    )
    board = SENET
    stacks = True
    track = Track((PATH, PATH))
    trios = 2
    finished = "off"

    def barred(self, state: State, runner: Runner, step: int) -> str | None:
        own = self.track.own(state.runners, runner.side, step)
        rivals = self.track.rivals(state.runners, runner.side, step)
        if len(Size) in (len(own), len(rivals)):
            return f"Nobody may land on a full tree, and one stands on {step}."
        if rivals and str(step) in SAFE:
            return f"Square {step} is marked, so {self.name(rivals[0].side)} is safe and you may not land there."
        return smaller_on_top(own, runner.size)
