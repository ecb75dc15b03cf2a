"""Builds the actions that bypass the rules: allowing an illegal move, and editing the position."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from companion_web.json_types import Json
from companion_web.play.session import Session
from companion_web.play.table_in_view import get_seen_table
from rules.actions.rearranging import Rearrangement, compute_changes, create_rearrangement, get_arrangement
from rules.boards.compass import DIRECTIONS
from rules.errors import BadInput, Illegal
from rules.game import AnyGame
from rules.layout import NOBODY, SCORED, Bags, Side, Token, compute_shifts, token
from rules.pieces import Cell, Colour, Pose, Size
from rules.position import Position
from rules.referee import Kind, Overruled, allowing

INVALID_PIECE_MESSAGE = "One of those pieces does not belong to this game. Cancel, and edit it again."

_MAX_PIECE_COUNT = 200


@dataclass(frozen=True)
class DraftPiece:
    cell: Cell
    size: Size
    side: Side
    lying: bool | None = None
    """Whether the piece lies down. With None, the game decides."""

    colour: Colour | None = None
    points: str = ""


def find_allow_action(session: Session) -> Rearrangement | None:
    """Return the action that lets the current illegal move stand, or None if the game cannot continue from it."""
    verdict, position = session.verdict, session.position
    if not verdict or verdict.kind is not Kind.ILLEGAL or session.paused or position.outcome:
        return None
    tap = session.match.refused_tap
    changes = tap[1] if tap else compute_shifts(position.game.board, position.bags, get_seen_table(session) or {})
    return create_rearrangement(position.game, changes, None) if allowing(position, changes) else None


def create_draft(session: Session, *, seen: bool) -> Json:
    """Return the editor's initial state: the position or, if `seen`, the table that the camera sees."""
    position, game = session.position, session.position.game
    bags = get_arrangement(game, position.state)
    if seen:
        if (table := get_seen_table(session)) is None:
            raise BadInput("The camera has not read the table yet. Bring the whole board into view.")
        bags = {**table, SCORED: bags.get(SCORED, ())}
    return {
        "pieces": serialize_pieces(position, bags),
        "beneath": serialize_pieces(position, _get_covered_pieces(position)) if game.hides_pieces else None,
        "lyingName": game.lying_name,
        "turn": position.turn,
        "scoredPlace": None if game.scored(position.state) is None else SCORED,
        "spareSide": NOBODY if game.ruins or not game.owned_by_colour else None,
        "ownedByColour": game.owned_by_colour,
        "ways": DIRECTIONS if game.pointing else (),
        "colours": sorted({piece.colour for piece in _list_tokens(position) if piece.colour}),
    }


def serialize_pieces(position: Position, bags: Bags) -> list[Json]:
    """Return the pieces of `bags` for the editor, each with the pose that the game would give it."""
    game, state = position.game, position.state
    if game.lying_name:
        with suppress(Illegal):  # The players are told why when they play on.
            state = game.arranged(state, bags, position.turn)
    lying = _find_lying_cells(game, state)
    return [
        {"cell": cell, "size": piece.size, "side": piece.side, "lying": cell in lying}
        | ({"colour": piece.colour, "points": piece.points} if piece.colour or piece.points else {})
        for cell, bag in bags.items()
        for piece in bag
    ]


def create_edit_action(position: Position, pieces: Sequence[DraftPiece], turn: Side | None) -> Rearrangement | None:
    """Return the action that turns `position` into `pieces` with `turn` due, or None if nothing differs."""
    game = position.game
    if len(pieces) > _MAX_PIECE_COUNT or turn is None or turn not in range(len(game.players)):
        raise BadInput("That position does not fit this game. Cancel, and edit it again.")
    bags = _parse_pieces(position, pieces)
    changes, poses = compute_changes(game, position.state, bags), []
    if game.lying_name:
        with suppress(Illegal):  # `create_overruling` says why.
            poses = _find_explicit_poses(game, game.arranged(position.state, bags, turn), pieces)
    return create_rearrangement(game, changes, turn, poses) if changes or poses or turn != position.turn else None


def create_overruling(position: Position, action: Rearrangement) -> Overruled:
    try:
        # By its notation, so that the game holds just what its record will say.
        return Overruled(position.play(action.notation), f"{action.words}.")
    except Illegal as refusal:
        raise BadInput(f"The game cannot go on from there. {refusal}") from None


def _get_covered_pieces(position: Position) -> Bags:
    """Return the pieces under the top of each stack, from the bottom up."""
    return {cell: piles[0].tokens[:-1] for cell, piles in position.game.layout(position.state).items()}


def _list_tokens(position: Position) -> list[Token]:
    return [piece for piles in position.game.layout(position.state).values() for pile in piles for piece in pile.tokens]


def _find_lying_cells(game: AnyGame, state: Hashable) -> set[Cell]:
    layout = game.layout(state) if game.lying_name else {}
    return {cell for cell, piles in layout.items() if any(pile.pose is Pose.LYING for pile in piles)}


def _find_explicit_poses(game: AnyGame, arranged: Hashable, pieces: Sequence[DraftPiece]) -> list[tuple[Cell, Pose]]:
    """Return the poses in `pieces` that differ from those that the game derives for `arranged`."""
    poses = {piece.cell: Pose.LYING if piece.lying else Pose.UPRIGHT for piece in pieces if piece.lying is not None}
    return [
        (cell, poses[cell])
        for cell in sorted(_find_lying_cells(game, arranged) ^ _find_lying_cells(game, game.posed(arranged, poses)))
    ]


def _parse_pieces(position: Position, pieces: Sequence[DraftPiece]) -> Bags:
    game = position.game
    places, sides = {*game.board.cells, SCORED}, range(NOBODY, len(game.players))
    bags: dict[Cell, list[Token]] = defaultdict(list)
    for piece in pieces:
        if piece.cell not in places or piece.side not in sides or piece.points not in ("", *DIRECTIONS):
            raise BadInput(INVALID_PIECE_MESSAGE)
        bags[piece.cell].append(token(piece.size, piece.side, piece.colour, piece.points))
    return {cell: tuple(sorted(bag)) for cell, bag in bags.items()}
