"""What players are told of Pikemen."""

from rules.about import About, Option, Rule
from rules.games import lessons

ABOUT = About(
    id="pikemen",
    title="Pikemen",
    credit="Designed by Jacob Davenport, 1997",
    summary="Lay a piece down to aim it, then charge the way it points. Capture 12 pips to win.",
    equipment="A chessboard, and five trios each for two players or three each for four",
    needs="Chessboard",
    published=True,
    minutes="20-40",
    lesson=lessons.PIKEMEN,
    player_counts=(2, 4),
    options=(Option("goal", "Pips to win", ("12", "15")),),
    setup=(
        "Two players take opposite corners of a chessboard, and five trios each. Four take a corner and three trios.",
        "Stand them upright as the diagram shows, with the larges in your corner.",
        "In play, lay a piece in the middle of its square, pointing squarely along a rank, file or diagonal.",
    ),
    sheet=(
        Rule("A piece stands upright, or lies pointing along a rank, file or diagonal. On your turn, point or charge."),
        Rule("To point, lay one of your pieces any of the eight ways where it is, or stand it up."),
        Rule("Pointing must change the piece, so nobody can pass. It may point at a friend or the edge.", house=True),
        Rule("To charge, move a lying piece any distance the way it points, never through a piece."),
        Rule("After a charge, leave the piece lying any way you like, or stand it up. An upright piece cannot move."),
        Rule("A charge may capture an opposing piece that is lying down, or that is upright and smaller than yours."),
        Rule("Captures score their pips: 1, 2 or 3. The first to 12 wins, or to a higher goal if you agree on one."),
        Rule(
            "The designer allows any goal above 12, and three players. We offer only 15, and two or four.", house=True
        ),
        Rule("With four, a player with no piece is out, and the last one left also wins.", house=True),
        Rule("A player who withdraws takes their pieces off the board.", house=True),
        Rule("A game that stalls ends only by agreeing a draw or resigning.", house=True),
    ),
)
