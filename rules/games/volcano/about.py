"""What players are told of Volcano."""

from rules.about import About, Rule
from rules.games import lessons

ABOUT = About(
    id="volcano",
    title="Volcano",
    credit="Designed by Kristin Looney, 2000. This is the edition in Pyramid Arcade (Looney Labs, 2016)",
    summary="Move a cap, and the stack beneath erupts. Catch three trios of one colour each, or any five.",
    equipment="A five by five board, three trios in each of eight colours, and six black or white smalls",
    needs="5 by 5 board, 9 colours",
    trios_by_colour={
        **dict.fromkeys(("red", "orange", "yellow", "green", "cyan", "blue", "purple", "clear"), 3),
        "black+white": 6,
    },
    published=True,
    minutes="20-40",
    lesson=lessons.VOLCANO,
    player_counts=(2, 3),
    setup=(
        "Make three nests each of red, orange, yellow, green, cyan, blue, purple and clear: a small, under a medium, "
        "under a large.",
        "Put them at random on every square but the centre. The camera reads which is where.",
        "Put a black or white small on top of each red and orange nest. Those six are the caps.",
    ),
    sheet=(
        Rule("Lay the 24 nests at random on every square but the centre, avoiding two of one colour side by side."),
        Rule(
            "Our copy of the rules lacks the set-up. The nests are red, orange, yellow, green, cyan, blue, purple and "
            "clear. As on Abstract Play, the caps start on the red and orange ones. Like colours side by side are "
            "accepted.",
            house=True,
        ),
        Rule(
            "On your turn, move caps until one causes an eruption. Any cap may step to any of the eight squares "
            "around it that has no cap."
        ),
        Rule(
            "A step is quiet if the cap stood on a bare square, or if the square beyond its new one is off the board "
            "or has a cap. After a quiet step you step again."
        ),
        Rule(
            "Any other step erupts the stack that the cap left. Its top piece flows to the square beyond the cap, "
            "the next piece one square further, and so on."
        ),
        Rule("The flow stops at the edge, at a cap, or when the stack is used up. An eruption ends your turn."),
        Rule("You capture each erupting piece that lands on a piece of its own size. The piece it landed on stays."),
        Rule("Before your eruption you may make a power play: put a piece that you have captured back on the board."),
        Rule(
            "As on Abstract Play, you have one power play a turn, onto any square with no cap. It captures nothing.",
            house=True,
        ),
        Rule("You win with three trios of one colour each, or with five trios of mixed colours."),
        Rule("The three trios may repeat a colour, and a trio of one colour counts among the five.", house=True),
        Rule("A game that stalls ends only by agreeing a draw or resigning.", house=True),
    ),
)
