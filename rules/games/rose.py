"""Rose Race: once round four tiles, from your Safe Circle and back."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from rules.about import About, Option, Rule
from rules.boards.rose import PATHS, ROSE
from rules.games import lessons
from rules.parts.dice_race import DiceRace, State
from rules.parts.track import Runner, Track
from rules.pieces import Cell

MAX_STACK_HEIGHT = 3


class Rose(DiceRace):
    about = About(
        id="rose",
        title="Rose Race",
        credit='From the "Pyramids" collection at nerderium.com; the title and the player count are ours',
        summary="Race your pyramids once round a rose of four tiles.",
        equipment="Four Looney Ludo tiles or the printed rose, a die, and two trios for each player",
        needs="4 Looney Ludo tiles, a die",
        minutes="15-30",
        lesson=lessons.ROSE,
        player_counts=(2, 3, 4),
        options=(Option("trios", "Trios for each player (auto: two with two players, else one)", ("auto", "2", "1")),),
        setup=(
            "Lay four tiles as a cross with no middle, or print the rose.",
            "Take a tile each, clockwise in turn order. Two players sit opposite each other.",
            "Keep your pyramids beside the board, and roll the die where the camera can see it.",
        ),
        sheet=(
            Rule("Roll, then move one pyramid that many steps. No one else enters your Safe Circle."),
            Rule(
                "Step 1 is the circle on your tile, and 2 the middle of its outer side. Then go clockwise round the "
                "tiles' outer cells; step 30 is your circle again. The arrows play no part.",
                house=True,
            ),
            Rule("From your starting area, a roll of n reaches step n. Nothing blocks a move on its way.", house=True),
            Rule("Landing on your own pyramids builds a tree, of three at most."),
            Rule("Any sizes may stack, sorted with the largest at the bottom. Only the top one moves.", house=True),
            Rule("Landing on opposing pyramids sends them all back to their starting area."),
            Rule("A pyramid that reaches step 30 goes home. The first with all their pyramids home wins."),
            Rule("Passing step 30 counts too. You must move if you can, and otherwise pass.", house=True),
            Rule("Three or four players take one trio each, unless they choose two.", house=True),
            Rule(
                "The source gives everyone two trios, which with three or four takes hundreds of turns. Our copy has "
                "no diagram, so the track is ours.",
                house=True,
            ),
        ),
    )
    board = ROSE
    stacks = True
    finished = "home"

    def __init__(self, players: Sequence[str], options: Mapping[str, str] | None = None) -> None:
        super().__init__(players, options)
        default_trios = 2 if len(players) == 2 else 1
        self.trios = default_trios if self.options["trios"] == "auto" else int(self.options["trios"])

    @cached_property
    def track(self) -> Track:
        return Track(PATHS[::2] if len(self.players) == 2 else PATHS[: len(self.players)])

    def step_numbers(self) -> list[dict[Cell, int]]:
        return [{cell: step for step, cell in enumerate(path, 1)} for path in self.track.paths]

    def barred(self, state: State, runner: Runner, step: int) -> str | None:
        if len(self.track.own(state.runners, runner.side, step)) >= MAX_STACK_HEIGHT:
            return f"A tree holds three pyramids at most, and yours on step {step} is full."
        return None
