"""What players are told of Martian Chess."""

from rules.about import About, Option, Rule
from rules.games import lessons
from rules.games.martian_chess.moves import DRONE, MOVEMENT_DESCRIPTIONS, NAMES, PAWN, QUEEN

_DEADLOCKS = {"clock": "seven moves after the clock is called", "27": "after any 27 moves with no capture"}

ABOUT = About(
    id="martian-chess",
    title="Martian Chess",
    credit="Designed by Andrew Looney, and published by Looney Labs in 1999",
    summary="Colour means nothing: you move what stands in your zone. Capture the most pips.",
    equipment="Half a chessboard for two or a whole one for four, and three trios for each player, in any colours",
    needs="Half a chessboard",
    published=True,
    minutes="10-20",
    lesson=lessons.MARTIAN_CHESS,
    player_counts=(2, 4),
    piece_names=NAMES,
    options=(
        Option("deadlock", "A deadlock comes", tuple(_DEADLOCKS), advanced=True, words=_DEADLOCKS),
        Option("teams", "With four, opposite corners are partners", ("off", "on")),
    ),
    setup=(
        "Two play on half a chessboard, four squares wide and eight long. Four play on a whole one.",
        "Take three trios each, and mix the colours well: that helps the camera to see who took what.",
        "Stand them as the diagram shows, with the Queens in your corner.",
    ),
    sheet=(
        Rule("Each player has a zone of four by four squares. The pieces in it are yours, whatever their colour."),
        Rule("On your turn, move one of your pieces, never through another. Across a canal, it changes hands."),
        Rule(f"A Pawn (small) moves {MOVEMENT_DESCRIPTIONS[PAWN]}, forward or back. It is worth 1."),
        Rule(f"A Drone (medium) moves {MOVEMENT_DESCRIPTIONS[DRONE]}. It is worth 2."),
        Rule(f"A Queen (large) moves {MOVEMENT_DESCRIPTIONS[QUEEN]}. It is worth 3."),
        Rule("Land on a piece in another zone to capture it, and score what it is worth."),
        Rule("With no Queen, you may move a Drone onto your own Pawn, or a Pawn onto your Drone, to make a Queen."),
        Rule("With no Drone, you may move a Pawn onto another of your Pawns to make a Drone."),
        Rule("With two players, a piece that has just crossed the canal may not go straight back to where it was."),
        Rule("On your turn you may call the clock. After that, seven moves in a row with no capture end the game."),
        Rule(
            "Call the clock before you move: that move is the first of the seven. It is called once, and starts again "
            "from nothing after each capture.",
            house=True,
        ),
        Rule("By Pyramid Arcade's older rule, nobody calls, and 27 moves in a row with no capture end the game."),
        Rule("The game also ends when a zone is empty. The highest score wins."),
        Rule("If scores are level, whoever emptied their zone wins. Level scores in a deadlock are a draw."),
        Rule("A move that empties a zone is never a deadlock, even if it runs out the count.", house=True),
        Rule(
            "With four, promotion and deadlock are as with two. Level leaders share the win, unless one of them "
            "emptied their zone. A deadlock is a draw only if all four are level.",
            house=True,
        ),
        Rule("In teams, opposite corners add their scores. Partners may still capture from each other."),
        Rule("Partners win a tie together, and resign together.", house=True),
        Rule("The zone of a player who withdraws stays as it is, and its pieces may still be captured.", house=True),
    ),
)
