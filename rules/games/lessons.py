"""What a newcomer is taught of each of our games."""

from rules.lesson import Lesson, MoveKind

_STEP = {"step": "A place on a player's own path, counted from where that path starts."}
_SUIT = {"suit": "A family of cards, such as hearts or cups.", "discard": "To play a card onto the face-up pile."}

EXTINCTION = Lesson(
    goal="Be the first to capture four of your rival's pyramids of one size.",
    terms={"Pawn": "A small pyramid.", "Drone": "A medium pyramid.", "Queen": "A large pyramid."},
    turn="Move one piece. Each size moves in its own way, and can capture only one other size.",
    moves=(
        MoveKind("A Pawn moves", "One or two squares diagonally.", r"^Pawn \w+ to"),
        MoveKind("A Drone moves", "One or two squares along a rank or file.", r"^Drone \w+ to"),
        MoveKind("A Queen moves", "Like a chess knight, over anything.", r"^Queen \w+ to"),
        MoveKind("A capture", "Pawns take Queens, Queens take Drones, and Drones take Pawns.", "takes"),
    ),
)

SANDSHIPS = Lesson(
    goal="Be the strongest in three of the board's five cities at once, not counting the one that you start in.",
    terms={
        "city": "One of five places: NW, NE, SE, SW, and C in the centre. Your home is the one that you start in.",
        "spire": "One player's upright pyramids in a city. Its strength is its pips. A dead spire is nobody's.",
        "port": "A space at the edge of a city, such as NE4.",
        "ship": "A pyramid lying flat in a port.",
        "canal": "A line between two cities. It is a border, and nothing sails along it.",
        "zone": "A stretch of sand between canals. A ship can cross it, from any of its ports to any other.",
        "bank": "Your pyramids that are off the board.",
        "wild": "A die that may be spent on any action.",
    },
    turn="Roll three dice, and take the action that each one shows, in any order. A 6 is wild, as is one of a pair.",
    moves=(
        MoveKind("1: Transform, to launch", "A piece of your spire becomes a ship in a port of that city.", "^Launch"),
        MoveKind("1: Transform, to land", "Your ship joins your spire in its city, unless that is home.", "^Lands"),
        MoveKind("2: Build", "The smallest piece in your bank joins your home spire.", "^Builds"),
        MoveKind("3: Unfurl", "Swap your ship for the next size up, from your bank.", "^Unfurls"),
        MoveKind("4: Move", "Your ship goes to another port of its city or its zone.", r"^Moves \w+ to \w+$"),
        MoveKind("4: Move, with a push", "A smaller ship in that port is pushed to the next, clockwise.", "pushing"),
        MoveKind("5: Zap", "Your ship removes a smaller piece from another's spire in its city.", "^Zaps"),
    ),
)

DRAUGHTS = Lesson(
    goal="Capture all your rival's pyramids, or leave them with no move.",
    terms={
        "single": "A pyramid that stands alone.",
        "home rank": "The rank nearest you. The far rank is your rival's.",
        "crown": "A pyramid that you have lost, added to your stack on the far rank. It makes a tree.",
        "king": "With sizes off, a single that has reached the far rank. It may go backward.",
    },
    turn="Move one stack diagonally. If you can jump, you must.",
    moves=(
        MoveKind("A step", "One square diagonally. Only a tree may go backward.", r"^\w+ \w+ to \w+$"),
        MoveKind("A jump", "Hop over a stack with no more pips than yours, and capture it.", r"jumps to \w+, taking"),
        MoveKind("A multiple jump", "Jump on for as long as you can.", r"taking \w+ and"),
        MoveKind("A crown", "On the far rank, add a lost pyramid of a size that the stack lacks.", "crowned"),
    ),
)

COURIER = Lesson(
    goal="Be the first to fetch all your small and medium pyramids from the far side of the board.",
    terms={
        "home rank": "The rank nearest you. The far rank is your rival's.",
        "cargo": "A small or a medium, carried on a large. That large is loaded, and any other is empty.",
        "raid": "An attack on a loaded large, which loses its cargo and is sent home.",
    },
    turn="Move one large ahead or sideways. Then you may raid.",
    moves=(
        MoveKind("A move", "To the next dark square ahead, or to either side.", r"^Large \w+ to \w+$"),
        MoveKind("Loading", "On the far rank, take a piece from your pool. Then head for home.", r"loads a \w+$"),
        MoveKind("Delivering", "On your home rank, the cargo comes off and scores.", r"delivers a \w+$"),
        MoveKind("A raid", "After moving, hit a loaded large that is one square away diagonally.", "raids"),
    ),
)

SENET = Lesson(
    goal="Be the first to race all six of your pyramids along the thirty squares and off the end.",
    turn="Roll the die, and move one pyramid that many squares.",
    moves=(
        MoveKind("Entering", "A pyramid from your pool goes on the square that you rolled.", r"enters on \d+$"),
        MoveKind("Moving", "Only the top pyramid of a stack moves.", r"\d to \d+$"),
        MoveKind("Sending back", "Opposing pyramids that you land on return to their pool.", r"\d to \d+, sending"),
        MoveKind("Leaving", "A move past square 30 takes the pyramid off.", "is off"),
    ),
)

UR = Lesson(
    goal="Be the first to race all your pyramids along your path and off the end.",
    terms=_STEP
    | {
        "rosette": "A square with a flower or star on it.",
        "combat square": "A square of the middle row, which both players use.",
        "bridge": "The narrow part of the board, between its large and small blocks.",
    },
    turn="Either bring a pyramid on, or roll the die and move one that many steps.",
    moves=(
        MoveKind("Entering", "With no roll, put a pyramid from your pool on your empty step 1.", "enters"),
        MoveKind("Moving", "Go as many steps as you rolled.", r"\d to \d+$"),
        MoveKind("A rosette", "Land on one, and you may roll again for the same pyramid.", "A rosette"),
        MoveKind("Meeting a rival", "Send them back to their pool, or share the square.", "sending"),
        MoveKind("Finishing", "A move past step 14 completes the pyramid.", "completed"),
    ),
)

ROSE = Lesson(
    goal="Be the first to race all your pyramids once round the board.",
    terms=_STEP
    | {
        "tile": "One of the board's four square parts. Each player has one.",
        "Safe Circle": "The middle of your tile, where your path starts and ends.",
        "starting area": "Beside the board, where your pyramids wait.",
    },
    turn="Roll the die, and move one pyramid that many steps.",
    moves=(
        MoveKind("Entering", "A waiting pyramid goes on the step that you rolled.", r"enters on \d+$"),
        MoveKind("Moving", "Go clockwise. Only the top pyramid of a tree moves.", r"\d to \d+$"),
        MoveKind("Sending back", "Opposing pyramids that you land on must start again.", r"\d to \d+, sending"),
        MoveKind("Going home", "Reach or pass step 30, and the pyramid comes off.", "is home"),
    ),
)

TAROT_LUDO = Lesson(
    goal="Be the first to race your three pyramids round the board and into its middle.",
    terms=_STEP
    | _SUIT
    | {
        "court card": "A Jack, Knight, Queen or King.",
        "trump": "One of the 22 picture cards, which make a fifth suit.",
        "yard": "Your corner, where your pyramids wait.",
        "column": "The squares that lead from the track to home, in the middle. Only you use yours.",
    },
    turn="Draw a card. Then discard one to three cards of one suit, and move one pyramid by their total.",
    moves=(
        MoveKind("Entering", "A court card or a trump brings a pyramid onto step 1.", "enters$"),
        MoveKind("Moving", "Add up the cards, and go that many steps.", r"\+.* to \w+$"),
        MoveKind("Sending back", "Opposing pyramids that you land on must start again.", "sending"),
        MoveKind("Going home", "From the last square of your column, any card will do.", "goes home"),
    ),
)

FORGE = Lesson(
    goal="Outrun your rival along a row of eight dice, three times.",
    terms={
        "target": "A die of the row, plus the one before it.",
        "straight": "Five dice with numbers in a run, such as 2 3 4 5 6.",
        "forge": "To roll more than a die's target. Five dice count their best total of one number, or a straight.",
        "round": "One race along the row.",
    },
    turn="Roll five dice to forge the die beside your tree. Go on until you miss twice at one die.",
    moves=(
        MoveKind("Forging", "Beat the target, and your tree goes on to the next die.", "forged. The tree"),
        MoveKind("Missing", "Roll any of the five once more. A second miss ends your turn.", "missed again"),
        MoveKind("Winning a round", "Forge the last die, and your rival's tree loses its top.", "wins the round"),
    ),
)

CHAIN_REACTION = Lesson(
    goal="Have the most dots on your own dominoes when the cards run out.",
    terms=_SUIT
    | {
        "tile": "A domino, written by its two ends, as 6:1.",
        "boneyard": "Your own tiles that lie face down.",
        "map": "Your tiles that lie face up, in your area.",
    },
    turn="Draw a card and discard one. Its suit says what you do.",
    moves=(
        MoveKind("Diamonds", "Turn up a tile from your boneyard, and add it to your map.", "diamonds: lays"),
        MoveKind("Hearts", "Put a pyramid on one of your tiles, or swap one for a larger one.", "hearts: a"),
        MoveKind("Spades", "Return one of your own tiles to your boneyard.", "spades: returns"),
        MoveKind("Clubs", "Return one of a rival's tiles to theirs.", "clubs: returns"),
    ),
)

EXPEDITION = Lesson(
    goal="Find more of the four hidden treasures than anyone else.",
    terms={
        "token": "A treasure. Any small counter will do.",
        "city": "The cards on the table, which are the board.",
        "gate": "The last card that you laid, where your pyramids come on.",
        "step": "From one card to the next, along a rank or file.",
    },
    turn="First take turns to lay the city. Then bring on or move one pyramid, and turn up the card that it ends on.",
    moves=(
        MoveKind("Laying a card", "Face down, side by side with another.", "Lays a card on [ae]"),
        MoveKind("Entering", "A pyramid from your pool goes on your gate.", r"enters on \w+$"),
        MoveKind("Moving", "A small goes up to three steps, a medium two and a large one.", r"\d to \w+$"),
        MoveKind("Searching", "On a jack, queen, king or ace, the die and your pips must make 5.", "takes a token"),
    ),
)

MARTIAN_CHESS = Lesson(
    goal="Capture the most. A small pyramid scores 1, a medium 2 and a large 3.",
    terms={
        "zone": "A player's own four by four squares. Whatever stands there is theirs, of any colour.",
        "canal": "The line between two zones.",
        "Pawn": "A small pyramid.",
        "Drone": "A medium pyramid.",
        "Queen": "A large pyramid.",
        "promotion": "Joining two of your pieces into a larger one, of a size that you lack.",
        "deadlock": "An end to the game after many moves with no capture. To call the clock starts that count.",
    },
    turn="Move one piece that is in your zone. If it crosses a canal, it changes hands.",
    moves=(
        MoveKind("A Pawn moves", "One square diagonally.", r"^Pawn \w+ to"),
        MoveKind("A Drone moves", "One or two squares along a rank or file.", r"^Drone \w+ to"),
        MoveKind("A Queen moves", "Any distance in a straight line, never through a piece.", r"^Queen \w+ to"),
        MoveKind("A capture", "Land on a piece in another zone, and score its pips.", "takes"),
        MoveKind("A promotion", "Move one of your pieces onto another, and add their pips.", "joins"),
    ),
)

VOLCANO = Lesson(
    goal="Collect five pyramids of each size, or three sets of all sizes that are each of one colour.",
    terms={
        "nest": "A trio of one colour, with the small inside the medium inside the large.",
        "cap": "One of six black or white smalls. Anyone may move one.",
        "eruption": "The stack that a cap has left flows out over it, one piece to each square beyond.",
        "power play": "Putting a piece that you have captured back on the board.",
    },
    turn="Move caps, one square at a time, until one causes an eruption.",
    moves=(
        MoveKind("A quiet step", "If nothing can flow beyond the cap, you step again.", r"^Cap \w+ to \w+(?!.*erupts)"),
        MoveKind("An eruption", "You capture each piece that lands on its own size.", "erupts, and takes (?!nothing)"),
        MoveKind("A power play", "Once a turn, before the eruption, onto any square with no cap.", "^Power play"),
    ),
)

PIKEMEN = Lesson(
    goal="Be the first to capture 12 points' worth. A small pyramid is worth 1, a medium 2 and a large 3.",
    terms={
        "point": "To lay a piece down with its tip along a rank, file or diagonal, or to stand it up.",
        "charge": "To move a lying piece the way that its tip points.",
    },
    turn="Point one of your pieces, or charge with one.",
    moves=(
        MoveKind("Pointing", "The piece stays on its square.", r"^\w+ \w+ points"),
        MoveKind("A charge", "Go any distance, never through a piece. Then point it as you like.", "charges"),
        MoveKind("A capture", "Charge onto a piece that is lying down, or is upright and smaller.", "takes"),
    ),
)
