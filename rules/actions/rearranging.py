"""The two record lines that stand outside the rules: `allow red S d4-d5`, and `edit red S d4-off, blue to play`.

Both say what changed, and not what stands, so that they still hold when an earlier move is corrected.
"""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from rules.boards.compass import DIRECTIONS, describe_direction
from rules.errors import Illegal, Unreadable
from rules.game import Action, AnyGame
from rules.layout import NOBODY, SCORED, Bags, Shift, Side, Token, compute_shifts, count_tokens, get_bags, token
from rules.parts.trees import SIZES
from rules.pieces import Cell, Colour, Piece, Pose, Size, Stack
from rules.text.notation import normalize_notation

ALLOWED = "Allowed"

_OFF = "off"
_MAX_DESCRIBED_CHANGES = 3
_LINE = re.compile(r"(allow|edit)(?: (.*))?")
_POSE = re.compile(r"(\w+) (lying|upright)")
_EXAMPLES = '"allow red S d4-d5", or "edit red S d4-off, blue M off-e3, blue to play"'


@dataclass(frozen=True)
class Rearrangement(Action):
    """An edit or an allowed move: `changes` that are applied without checking the rules."""

    changes: tuple[Shift, ...] = ()

    turn: Side | None = None
    """The side that is due after an edit. None for an allowed move, after which the game decides."""

    poses: tuple[tuple[Cell, Pose], ...] = ()
    """The poses that an edit then sets, written `c3 lying`, in a game that has a `lying_name`."""


def get_arrangement(game: AnyGame, state: Hashable) -> Bags:
    """Return the bag of each cell in `state`, and under `SCORED` the tokens that have scored."""
    scored = game.scored(state)
    return {**get_bags(game.layout(state)), **({SCORED: scored} if scored else {})}


def compute_changes(game: AnyGame, state: Hashable, requested: Bags) -> list[Shift]:
    """Return the shifts that turn the arrangement of `state` into `requested`."""
    current = get_arrangement(game, state)
    before, after = ({cell: bag for cell, bag in bags.items() if cell != SCORED} for bags in (current, requested))
    scored_before, scored_after = count_tokens(current, SCORED), count_tokens(requested, SCORED)
    return [
        *compute_shifts(game.board, before, after),
        *(Shift((token,), SCORED, None) for token in (scored_before - scored_after).elements()),
        *(Shift((token,), None, SCORED) for token in (scored_after - scored_before).elements()),
    ]


def create_rearrangement(
    game: AnyGame, changes: Sequence[Shift], turn: Side | None, poses: Sequence[tuple[Cell, Pose]] = ()
) -> Rearrangement:
    """Return an edit after which `turn` is due, or an allowed move if `turn` is None."""
    changes = tuple(
        Shift(tuple(sorted(tokens)), shift.source, shift.target)
        for shift in changes
        for _, tokens in groupby(sorted(shift.tokens, key=_get_grouping_key), key=_get_grouping_key)
    )
    notations, descriptions = (
        [_format_shift(game, shift) for shift in changes],
        [_describe_shift(game, shift) for shift in changes],
    )
    notations += [f"{cell} {pose}" for cell, pose in poses]
    descriptions += [f"{cell} is {'' if pose is Pose.LYING else 'not '}a {game.lying_name}" for cell, pose in poses]
    descriptions = descriptions if len(descriptions) <= _MAX_DESCRIBED_CHANGES else [f"{len(descriptions)} changes"]
    if turn is None:
        return Rearrangement(
            f"allow {', '.join(notations)}", f"{ALLOWED} by the table: {', '.join(descriptions)}", changes=changes
        )
    notation = ", ".join([*notations, f"{game.players[turn]} to play"])
    words = ", ".join([*descriptions, f"{game.name(turn)} to play"])
    return Rearrangement(
        f"edit {notation}", f"Position edited: {words}", changes=changes, turn=turn, poses=tuple(poses)
    )


def read_rearrangement(game: AnyGame, state: Hashable, text: str) -> Rearrangement | None:
    """Parse normalized `text` as a rearrangement, or return None for another kind of action. Raises Unreadable."""
    if not (line := _LINE.fullmatch(text)):
        return None
    parts = [part.strip() for part in re.split("[,;]", line[2] or "")]
    if line[1] == "allow":
        return create_rearrangement(game, [_parse_shift(game, part) for part in parts], None)
    turns = {normalize_notation(f"{name} to play"): side for side, name in enumerate(game.players)}
    turn = turns[parts.pop()] if parts[-1] in turns else game.turn(state)
    cells = {cell.lower(): cell for cell in game.board.cells if game.lying_name}
    posed = {part: match for part in parts if (match := _POSE.fullmatch(part)) and match[1] in cells}
    poses = [(cells[match[1]], Pose(match[2])) for match in posed.values()]
    return create_rearrangement(game, [_parse_shift(game, part) for part in parts if part not in posed], turn, poses)


def apply_rearrangement(game: AnyGame, state: Hashable, action: Rearrangement) -> tuple[Side, Hashable]:
    """Return the side that `action` is attributed to, and the state after it. Raises Illegal."""
    bags, due = _apply_shifts(game, get_arrangement(game, state), action.changes), game.turn(state)
    if action.turn is None:
        # Where play went on over the move, the last to have moved is the one furthest round the table.
        sides = game.movers(state, action.changes) - {NOBODY}
        mover = max(sides, key=lambda side: (side - due) % len(game.players), default=due)
        return mover, game.allowed(state, bags, mover)
    if empty := [cell for cell, _ in action.poses if cell not in bags]:
        raise Illegal(f"There is no piece on {empty[0]}.")
    after = game.posed(game.arranged(state, bags, action.turn), dict(action.poses))
    if outcome := game.outcome(after):
        raise Illegal(f"With the pieces like that, the game would be over. {outcome.reason}")
    if game.turn(after) != action.turn:
        raise Illegal(f"It cannot be {game.name(action.turn)}'s turn at this point of the game.")
    return due, after


def _get_grouping_key(piece: Token) -> tuple[Side, str, str]:
    """Return the key that groups tokens which differ only in size, since those are written together."""
    return piece.side, piece.colour or "", piece.points


def _apply_shifts(game: AnyGame, bags: Bags, changes: Sequence[Shift]) -> Bags:
    """Return `bags` after `changes`. Raises Illegal if a source cell lacks the tokens."""
    touched = {cell for shift in changes for cell in (shift.source, shift.target)}
    contents = {cell: Counter(bag) for cell, bag in bags.items() if cell in touched}
    for shift in changes:
        tokens = Counter(shift.tokens)
        if shift.source:
            source_tokens = contents.get(shift.source, Counter())
            taken = Counter(
                _find_source_token(source_tokens, piece, shift.source == shift.target) for piece in shift.tokens
            )
            if not taken <= source_tokens:
                raise Illegal(f"{shift.source} does not hold {game.describe(shift.tokens)}.")
            contents[shift.source] -= taken
        if shift.target:
            contents.setdefault(shift.target, Counter()).update(tokens)
    after = {**bags, **{cell: tuple(sorted(tokens.elements())) for cell, tokens in contents.items()}}
    return {cell: bag for cell, bag in after.items() if bag}


def _find_source_token(source: Counter[Token], piece: Token, is_turned: bool) -> Token:
    """Return `piece` as it pointed in `source`. Of several, it is one that pointed the same way unless `is_turned`."""
    candidates = (other for other in source if other.with_direction(piece.points) == piece)
    return min(candidates, key=lambda other: (other == piece) == is_turned, default=piece)


@lru_cache(maxsize=512)
def _parse_shift(game: AnyGame, text: str) -> Shift:
    """Parse one shift, such as "red s d4-d5".

    It starts with a player, or with a colour if pieces are unowned. Raises Unreadable.
    """
    sides = {"": NOBODY} | {
        normalize_notation(name): side for side, name in enumerate(game.players) if game.owned_by_colour
    }
    has_colours = any(piece.colour for piece in game.bag([Stack((Piece(Size.SMALL, Colour.RED),))], {}))
    colours = {colour.value: colour for colour in Colour if has_colours}
    directions = "|".join(DIRECTIONS if game.pointing else ()).lower()
    scores = game.scored(game.start()) is not None
    cells_by_name = {_OFF: None} | {cell.lower(): cell for cell in [*game.board.cells, *[SCORED] * scores]}
    match = re.fullmatch(
        rf"({'|'.join(map(re.escape, sides | colours))}) ?([sml]+) (\w+)[-x](\w+) ?({directions}|)", text
    )
    if not match or (match[3] == match[4] and (not game.pointing or match[3] == _OFF)):
        raise Unreadable(f'"{text}" is not a player, a size and a from-to. Write a line like {_EXAMPLES}.')
    name, letters, *ends, direction = match.groups()
    for end in ends:
        if end not in cells_by_name:
            raise Unreadable(f'"{end}" is not on this board. Name a cell, such as {next(iter(game.board.cells))}.')
    tokens = (token(SIZES[letter], sides.get(name, NOBODY), colours.get(name), direction.upper()) for letter in letters)
    return Shift(tuple(tokens), cells_by_name[ends[0]], cells_by_name[ends[1]])


def _format_shift(game: AnyGame, shift: Shift) -> str:
    (side, colour, direction), letters = (
        _get_grouping_key(shift.tokens[0]),
        "".join(piece.size.letter for piece in shift.tokens[::-1]),
    )
    owner = colour if side == NOBODY else game.players[side]
    return f"{owner} {letters} {shift.source or _OFF}-{shift.target or _OFF} {direction}".strip()


def _describe_shift(game: AnyGame, shift: Shift) -> str:
    pieces = game.describe(shift.tokens)
    if SCORED in (shift.source, shift.target):
        return f"{pieces} has {'' if shift.target == SCORED else 'not '}scored"
    if shift.source == shift.target:
        direction = shift.tokens[0].points
        return f"{pieces} on {shift.source} {f'points {describe_direction(direction)}' if direction else 'stands up'}"
    if shift.source and shift.target:
        return f"{pieces} from {shift.source} to {shift.target}"
    return f"{pieces} off {shift.source}" if shift.source else f"{pieces} onto {shift.target}"
