"""The rules sheet and the lesson of Homeworlds."""

from rules.about import About, Rule
from rules.lesson import Lesson, MoveKind

_SAMPLE_GAME = """
Homeworld B2 Y1 G3
Homeworld Y3 B1 G3
Build G1 Home1
Build G1 Home2
Trade G1 R1 Home1
Discover G1 Home2 Y2 Castor
Build G1 Home1
Build G1 Home2
Discover G1 Home1 B3 Vega
Trade G1 Y1 Home2
Build R1 Home1
Build G1 Castor
Trade R1 Y1 Home1
Move G1 Castor Vega
Move R1 Home1 Vega
Build G2 Vega
Attack G1 Vega
Sacrifice G3 Home2
Build G2 Vega
Catastrophe Vega Green
"""

_LESSON = Lesson(
    goal="Leave your rival with none of their own pyramids lying in the place where they started.",
    terms={
        "bank": "The pyramids that are not in play. Both players take from it.",
        "star": "An upright pyramid. It is nobody's.",
        "ship": "A lying pyramid. It points away from its owner, whatever its colour.",
        "system": "A star and the ships at it. When its last ship leaves, the star returns to the bank.",
        "homeworld": "Your first system, with two stars. If a turn ends with no ship of yours there, you lose.",
        "connected": "Two systems are connected if no star of one is the size of a star of the other.",
        "available": "A colour is available to you in a system if a star there has it, or one of your ships there.",
    },
    turn="Take one action, where you have a ship and that action's colour is available. Or sacrifice a ship.",
    moves=(
        MoveKind(
            "Set up", "On your first turn, take two stars and a ship. Include green, blue and a large ship.", "^Sets"
        ),
        MoveKind(
            "Green: build", "Take the bank's smallest piece of a colour that one of your ships there has.", "^Builds"
        ),
        MoveKind("Blue: trade", "Swap your ship for one of the same size and another colour.", "^Trades"),
        MoveKind("Yellow: move", "Your ship goes to a connected system.", "^Moves"),
        MoveKind("Yellow: discover", "Take a connected star from the bank, and move your ship to it.", "^Discovers"),
        MoveKind("Red: attack", "Turn round a rival's ship that is no larger than your largest there.", "^Captures"),
        MoveKind(
            "A sacrifice", "Return a ship to the bank, for one action of its colour per pip, anywhere.", "^Sacrifices"
        ),
        MoveKind(
            "A catastrophe", "Where four pieces share a colour, you may return them all to the bank.", "^Triggers"
        ),
    ),
    sample_game=tuple(_SAMPLE_GAME.strip().splitlines()),
)

ABOUT = About(
    id="homeworlds",
    title="Homeworlds",
    credit="Designed by John Cooper",
    summary="Build a fleet from a shared bank, cross the stars, and capture or destroy the other homeworld.",
    equipment="Three trios each of red, yellow, green and blue; for the camera, the printed mat",
    needs="Printed mat",
    minutes="30-60",
    published=True,
    trios_by_colour=dict.fromkeys(("red", "yellow", "green", "blue"), 3),
    lesson=_LESSON,
    player_counts=(2,),
    setup=(
        "Lay the mat between you, with the first player at their end of it. Keep the bank off the mat.",
        "Start with the mat empty. On your first turn, stand two stars in your homeworld and lay a ship beside them.",
        "Lay each ship pointing straight away from its owner, and not touching another piece.",
        "Stand a discovered star in any empty space. The system takes the name that is printed there.",
    ),
    sheet=(
        Rule(
            "An upright piece is a star, and marks a system. A lying piece is a ship, and points away from its owner."
        ),
        Rule("On your first turn, take three pieces from the bank: two stars for your homeworld, and a ship there."),
        Rule("Two systems are connected if no star of one has the size of a star of the other."),
        Rule("On each later turn, take one action, or make a sacrifice, or pass."),
        Rule("An action needs a ship of yours in the system, and its colour on a star or one of your ships there."),
        Rule("Green builds a ship of a colour that one of your ships there has: the smallest of it in the bank."),
        Rule("Blue trades your ship for one from the bank, of the same size and another colour."),
        Rule("Yellow moves your ship to a connected system, or to a connected star that you take from the bank."),
        Rule("Red captures an opposing ship that is no larger than your largest ship there."),
        Rule("Sacrifice a ship to the bank for one action of its colour per pip, wherever you have a ship."),
        Rule("A system with no ship returns to the bank at once, unless it is a homeworld."),
        Rule(
            "Where a system has four or more pieces of one colour, stars included, you may return them all to "
            "the bank. This catastrophe is free, at any point of your turn."
        ),
        Rule("A system with no star is gone, and its ships return to the bank. A homeworld plays on with one star."),
        Rule("When a turn ends, a player with no ship of their own at home has lost. If both have, it is a draw."),
        Rule("The score is each player's ships and their pips.", house=True),
    ),
)
