"""What the page says about Sandships."""

from rules.about import About, Option, OwnMap, Rule
from rules.games import lessons
from rules.games.sandships.dice import LIGHTNING, Power

_FACES = tuple(
    Option(face, f"Lightning die: the {face} face", (usual.value, *(p.value for p in Power if p is not usual)), True)
    for face, usual in LIGHTNING.items()
)

ABOUT = About(
    id="sandships",
    title="Sandships",
    credit="Designed by Andrew Looney, 2016",
    summary="Sail between five cities and raise spires. Control three besides your home to win.",
    equipment="A Sandships board, three dice, three trios for each player, and spare trios for the dead cities",
    needs="Its board, 3 dice",
    published=True,
    minutes="20-40",
    lesson=lessons.SANDSHIPS,
    player_counts=(2, 3, 4),
    options=(
        Option("zap", "A ship zaps pieces that are", ("smaller", "equal")),
        Option("homes", "Home cities in turn order (a camera reads them)", ("usual", "NW NE", "NW SW"), True, True),
        Option("map", "Map", ("house",), advanced=True, free=True),
        *_FACES,
    ),
    setup=(
        "Lay out the printed board, or choose Tap in your own map for another.",
        "Pick a home city each and stand a tree in it, with a black or spare tree in each dead city.",
        "Keep your other six pieces off the board. Roll the three dice beside it, in view.",
    ),
    own_map=OwnMap(
        "map",
        places="Tap the middle of each of the five cities.",
        groups="Tap every port of one zone, where a ship would lie. Each port belongs to its nearest city.",
        group="zone",
    ),
    sheet=(
        Rule("Stand a full tree in your home city; your other six pieces are your bank. Ships lie flat in ports."),
        Rule("Each player picks a corner city for their home."),
        Rule(
            "We have only a summary of the rules, and no picture of the board, so the printed map is ours. With three "
            "players, one home is the centre. Each corner that nobody picks is dead and starts with a black tree, as "
            "does the centre with four players.",
            house=True,
        ),
        Rule("Roll three dice and take their actions in any order."),
        Rule("1 or recycle is Transform, 2 or pyramids Build, 3 or split Unfurl, 4 or arrow Move.", house=True),
        Rule("5 or bolt is Zap, and 6 or atom is Wild: any action.", house=True),
        Rule("Transform: a piece of a spire becomes a ship, or a ship joins your spire in another city."),
        Rule(
            "Any piece but the last of your home spire may launch, to a free port of its city. No ship lands at home.",
            house=True,
        ),
        Rule("Build: the smallest piece in your bank joins your home spire."),
        Rule("Unfurl: swap a ship for the next size up."),
        Rule("The larger piece must be in your bank, and the old one goes there.", house=True),
        Rule("Move: a ship goes to another port of its city or its zone, and pushes a smaller ship to the next port."),
        Rule("Pushes go clockwise, whoever owns the ship, and pass on. A ship not smaller bars the move.", house=True),
        Rule("Zap: a ship removes a smaller piece from another player's spire in its city."),
        Rule("Any such piece may go, back to its owner's bank. Dead spires can be zapped too.", house=True),
        Rule("Letting a ship zap a piece of its own size is an option of ours.", house=True),
        Rule("One of a pair is wild. A triple has two wilds and adds a third. A die that cannot be used is wild."),
        Rule("A die is judged as it is spent. Every action must be taken; pass only when none can be.", house=True),
        Rule("A player whose home spire is gone is out: their ships leave, and their other spires turn black."),
        Rule(
            "Each stays a dead spire of its own. It need not be swapped for black: any unused colour counts.",
            house=True,
        ),
        Rule("You control a city with more pips than each other spire there. Three besides your home win."),
        Rule("This is checked after every action, the acting player first. The last player left wins.", house=True),
    ),
)
