"""Pyramid Draughts: English draughts, in which a stack jumps only stacks worth no more than itself."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from rules.about import About, Option, Rule
from rules.boards import CHESSBOARD
from rules.errors import Illegal, Unreadable
from rules.game import Action, Game, Outcome, Score, Tally
from rules.games import lessons
from rules.layout import Bags, Layout, Shift, Side, compute_shifts, get_bags
from rules.parts.box import check_box, only_piece, only_side
from rules.parts.squares import (
    DIAGONALS,
    FAR_RANK,
    FORWARD,
    HOME_RANK,
    SQUARE,
    beyond,
    compute_offset,
    get_rank,
    list_dark_squares,
)
from rules.parts.trees import SIZES, build_tree
from rules.pieces import Cell, Pose, Size

TRIOS = 4
QUIET_MOVES_TO_DRAW = 80

_MOVE = re.compile(rf"({SQUARE}(?:[-x]{SQUARE})+)(?:\+([sml]))?")
_LATE_CROWN = re.compile(rf"crown ({SQUARE})[ +]([sml])")


class Man(NamedTuple):
    side: Side
    sizes: frozenset[Size]
    king: bool = False
    """Whether it may move backward: a tree, or a crowned single in plain draughts."""


Men = Mapping[Cell, Man]
Path = tuple[Cell, ...]


@dataclass(frozen=True)
class State:
    men: frozenset[tuple[Cell, Man]]
    turn: Side = 0
    quiet: int = 0
    """The number of moves since the last capture or move of a single pyramid."""


class Draughts(Game[State]):
    about = About(
        id="draughts",
        title="Pyramid Draughts",
        credit='From the "Pyramids" collection at nerderium.com; the title is ours',
        summary="Draughts where size counts: jump only what is worth no more than you.",
        equipment="A chessboard, and four trios for each player",
        needs="Chessboard",
        minutes="15-30",
        lesson=lessons.DRAUGHTS,
        player_counts=(2,),
        options=(Option("sizes", "Sizes count (off: plain English draughts)", ("on", "off")),),
        setup=(
            "Turn the board so that each player has a dark corner on the left.",
            "On the dark squares, put larges on your home rank, mediums on the next, and smalls on the third.",
            "Keep captured pyramids beside the board: they are the crowns.",
        ),
        sheet=(
            Rule("Step diagonally. Jumps are compulsory, and a multiple jump is taken to its end."),
            Rule("A stack jumps only a stack worth the same number of pips or fewer, and captures all of it."),
            Rule("Singles go forward only; trees also go back, and may jump round to where they began.", house=True),
            Rule("A stack that ends its move on the far rank is crowned with a piece its owner has lost."),
            Rule("The crown must be a size the stack lacks, and must be taken if there is one.", house=True),
            Rule("A single that found no crown waits, and may be crowned at the start of any later turn."),
            Rule("That is not a move. A tree cannot be crowned late, nor in mid-jump.", house=True),
            Rule("A player with no piece or no move loses."),
            Rule("One who can still crown a waiting single must do so first.", house=True),
            Rule("Forty moves each with no capture and no move by a single draw.", house=True),
            Rule("With sizes off, anything jumps anything, and a king is laid on its side, uncrowned.", house=True),
            Rule(
                "The source allows a diagonal only on the way to the far rank, which we read as forward only. It "
                "shows crowning by one example, and the rest of crowning is ours. So is playing with sizes off.",
                house=True,
            ),
        ),
    )
    board = CHESSBOARD
    mirrors = True
    trios = TRIOS
    stacks = True
    whole_stacks = True

    @cached_property
    def ignores_sizes(self) -> bool:
        return self.options["sizes"] == "off"

    @property
    def allows_stand_ins(self) -> bool:
        return self.ignores_sizes

    def start(self) -> State:
        return State(
            frozenset(
                (square, Man(side, frozenset({size})))
                for side in (0, 1)
                for row, size in enumerate(reversed(Size))
                for square in list_dark_squares(HOME_RANK[side] + row * FORWARD[side])
            )
        )

    def turn(self, state: State) -> Side:
        return state.turn

    def actions(self, state: State) -> Iterator[Action]:
        men = dict(state.men)
        for path in self._list_legal_paths(men, state.turn):
            crowns: Sequence[Size | None] = self._list_crown_sizes(men, path[0], path[-1]) or [None]
            yield from (_create_move(men[path[0]], path, crown, self.ignores_sizes) for crown in crowns)
        for square, man in sorted(men.items()):
            if man.side == state.turn and not man.king and get_rank(square) == FAR_RANK[man.side]:
                yield from (_create_late_crown(square, size) for size in self._list_crown_sizes(men, square, square))

    def read(self, state: State, text: str) -> Action:
        late, move = _LATE_CROWN.fullmatch(text), _MOVE.fullmatch(text)
        if not (match := late or move):
            raise Unreadable(f'"{text}" is not a move. Write c3-d4, c3xe5xg7, g7-h8+S or crown h8 S.')
        men, path, crown = dict(state.men), tuple(re.findall(SQUARE, match[1])), SIZES.get(match[2])
        if path[0] not in men:
            raise Illegal(f"There is no piece on {path[0]}.")
        self.check_turn(state, men[path[0]].side)
        if move:
            self._check_path(men, path)
        elif men[path[0]].king:
            raise Illegal("Only a single pyramid can be crowned late.")
        self._check_crown(men, path, crown)
        if late and crown:
            return _create_late_crown(path[0], crown)
        action = _create_move(men[path[0]], path, crown, self.ignores_sizes)
        if action.notation.lower() != text:
            raise Illegal(f"A jump is marked with x, and a step with a dash: write {action.notation}.")
        return action

    def apply(self, state: State, action: Action) -> State:
        men = {square: man for square, man in state.men if square not in action.also}
        man, target = men.pop(action.cells[0]), action.cells[-1]
        quiet = state.quiet + 1 if man.king and not action.also else 0
        if crown := SIZES.get(action.notation[-1].lower()):
            man = Man(man.side, man.sizes | {crown}, king=True)
        elif self.ignores_sizes and get_rank(target) == FAR_RANK[man.side]:
            man = man._replace(king=True)
        after = frozenset((men | {target: man}).items())
        return replace(state, men=after) if len(action.cells) == 1 else State(after, 1 - state.turn, quiet)

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        check_box(self, bags)
        before, old, men = get_bags(self.layout(state)), dict(state.men), {}
        # A plain king differs only in its pose, so it is known by where it came from.
        kings = {square for square in old if old[square].king and before[square] == bags.get(square)}
        kings |= {
            shift.target
            for shift in compute_shifts(self.board, before, bags)
            if shift.source and shift.target and old[shift.source].king
        }
        for square, bag in bags.items():
            side, sizes = only_side(square, bag), frozenset(token.size for token in bag)
            if self.ignores_sizes:
                only_piece(square, bag)
            if len(sizes) < len(bag):
                raise Illegal(f"A stack has one piece of each size at most, and {square} has two alike.")
            king = (square in kings or get_rank(square) == FAR_RANK[side]) if self.ignores_sizes else len(sizes) > 1
            men[square] = Man(side, sizes, king)
        return State(frozenset(men.items()), turn)

    @property
    def lying_name(self) -> str | None:
        return "king" if self.ignores_sizes else None

    def posed(self, state: State, poses: Mapping[Cell, Pose]) -> State:
        men = dict(state.men)
        for square, pose in poses.items():
            crowned = pose is Pose.LYING or get_rank(square) == FAR_RANK[men[square].side]
            men[square] = men[square]._replace(king=crowned)
        return replace(state, men=frozenset(men.items()))

    def layout(self, state: State) -> Layout:
        return self._build_layout(dict(state.men))

    def score(self, state: State) -> Score:
        sizes = [[size for _, man in state.men if man.side == side for size in man.sizes] for side in (0, 1)]
        return tuple((Tally("pieces", len(own)), Tally("pips", sum(own))) for own in sizes)

    def outcome(self, state: State) -> Outcome | None:
        if not (next(_generate_steps(dict(state.men), state.turn), None) or next(self.actions(state), None)):
            lack = "move" if any(man.side == state.turn for _, man in state.men) else "piece"
            return Outcome((1 - state.turn,), f"{self.name(state.turn)} has no {lack} left.")
        if state.quiet >= QUIET_MOVES_TO_DRAW:
            return Outcome((), "Forty moves each went by with no capture and no move by a single pyramid.")
        return None

    def evaluate(self, state: State) -> list[float]:
        """Return each side's material, weighted so that a lead grows as the board empties."""
        values = [0, 0]
        for square, man in state.men:
            values[man.side] += _evaluate_man(square, man, self.ignores_sizes)
        return [value / 60 * (1 + 3 / len(state.men)) for value in values]

    def attempt(self, state: State, shift: Shift) -> str | None:
        if shift.source and shift.target:
            return _format_path((shift.source, shift.target))
        return f"crown {shift.target} {shift.tokens[0].size.letter}" if shift.target else None

    def objection(self, state: State, shift: Shift) -> str | None:
        men = dict(state.men)
        if not (shift.source in men and shift.source and shift.target):
            return None
        self.check_turn(state, men[shift.source].side)
        if len(shift.tokens) < len(men[shift.source].sizes):
            return "A stack moves as a whole."
        for path in self._list_legal_paths(men, state.turn):
            if path[0] == shift.source and shift.target in path[2:]:
                self._check_path(men, path[: path.index(shift.target, 2) + 1])
        return None

    def halfway(self, state: State, action: Action) -> Iterator[Layout]:
        men = dict(state.men)
        man = men.pop(action.cells[0])
        return (self._build_layout(men | {square: man}) for square in action.cells[1:])

    def _build_layout(self, men: Men) -> Layout:
        return {
            square: (
                build_tree(man.sizes, man.side)._replace(
                    pose=Pose.LYING if man.king and self.ignores_sizes else Pose.UPRIGHT
                ),
            )
            for square, man in sorted(men.items())
        }

    def _list_legal_paths(self, men: Men, side: Side) -> list[Path]:
        """Return the legal paths of `side`: its jumps if it has any, and otherwise its steps."""
        own = sorted(square for square, man in men.items() if man.side == side)
        jumps = [path for square in own for path in self._extend_jump(men, (square,)) if len(path) > 1]
        return jumps or list(_generate_steps({square: men[square] for square in sorted(men)}, side))

    def _extend_jump(self, men: Men, path: Path) -> list[Path]:
        """Return every complete jump that starts with `path`."""
        man = men[path[0]]
        blocked = [
            direction
            for direction in _list_directions(man)
            if men.get(beyond(path[-1], *direction) or "", man).side != man.side
        ]
        if not blocked:
            return [path]
        targets = (beyond(path[-1], 2 * files, 2 * ranks) for files, ranks in blocked)
        hops = [target for target in targets if target and not self._find_hop_error(men, path, target)]
        return [full_path for target in hops for full_path in self._extend_jump(men, (*path, target))] or [path]

    def _find_hop_error(self, men: Men, path: Path, target: Cell) -> str | None:
        """Return why the jump `path` cannot continue to `target`, or None."""
        (jumped_square,) = _list_jumped_squares((path[-1], target))
        man, victim = men[path[0]], men.get(jumped_square)
        if not victim or jumped_square in _list_jumped_squares(path):
            return f"There is nothing to jump on {jumped_square}, and a step goes one square."
        if victim.side == man.side:
            return f"You cannot jump your own piece on {jumped_square}."
        if target in men and target != path[0]:
            return f"You can land only on an empty square, and {target} is taken."
        if not self.ignores_sizes and sum(victim.sizes) > sum(man.sizes):
            value = f"yours is worth {sum(man.sizes)}, and {jumped_square} is worth {sum(victim.sizes)}"
            return f"A stack jumps only one worth the same number of pips or fewer: {value}."
        return None

    def _check_path(self, men: Men, path: Path) -> None:
        man = men[path[0]]
        for hop, (source, target) in enumerate(pairwise(path), 1):
            files, ranks = compute_offset(source, target)
            if abs(files) != abs(ranks) or abs(files) not in ((1, 2) if len(path) == 2 else (2,)):
                raise Illegal(f"Pieces step or jump diagonally, so one cannot go from {source} to {target}.")
            if not man.king and ranks * FORWARD[man.side] < 0:
                raise Illegal(f"Only a {'king' if self.ignores_sizes else 'tree'} may go backward.")
            if abs(files) == 1 and target in men:
                raise Illegal(f"You can land only on an empty square, and {target} is taken.")
            if abs(files) == 2 and (reason := self._find_hop_error(men, path[:hop], target)):
                raise Illegal(reason)
        legal = self._list_legal_paths(men, man.side)
        if path not in legal:
            if longer := [full_path for full_path in legal if full_path[: len(path)] == path]:
                raise Illegal(f"A multiple jump must be taken to its end: {_format_path(longer[0])}.")
            raise Illegal(f"Jumps are compulsory, and {_format_path(legal[0])} is open.")

    def _list_crown_sizes(self, men: Men, source: Cell, target: Cell) -> list[Size]:
        """Return the sizes that could crown the stack from `source` if it stood on `target`."""
        man = men[source]
        if self.ignores_sizes or get_rank(target) != FAR_RANK[man.side]:
            return []
        in_play = [size for other in men.values() if other.side == man.side for size in other.sizes]
        return [size for size in Size if size not in man.sizes and in_play.count(size) < TRIOS]

    def _check_crown(self, men: Men, path: Path, crown: Size | None) -> None:
        man, crowns = men[path[0]], self._list_crown_sizes(men, path[0], path[-1])
        if crown is None:
            if crowns:
                choice = " or ".join(size.word for size in crowns)
                raise Illegal(f"A stack that ends on the far rank must be crowned if it can be: add a lost {choice}.")
        elif self.ignores_sizes:
            raise Illegal("With sizes off, a king takes no second piece. Lay it on its side instead.")
        elif get_rank(path[-1]) != FAR_RANK[man.side]:
            raise Illegal("Only a stack on the far rank is crowned.")
        elif crown in man.sizes:
            raise Illegal(f"A crown must be a size that the stack lacks, and this one has a {crown.word}.")
        elif crown not in crowns:
            raise Illegal(f"A crown is a piece you have lost, and {self.name(man.side)} has no lost {crown.word}.")


@cache
def _evaluate_man(square: Cell, man: Man, ignores_sizes: bool) -> int:
    """Return the value of `man` on `square`: singles gain by advancing, and kings by being central."""
    files, ranks = compute_offset("a1", square)
    position_bonus = min(files, 7 - files) + min(ranks, 7 - ranks) if man.king else abs(ranks + 1 - HOME_RANK[man.side])
    return 40 + 24 * man.king + (0 if ignores_sizes else 12 * sum(man.sizes)) + position_bonus


@cache
def _list_directions(man: Man) -> list[tuple[int, int]]:
    return [direction for direction in DIAGONALS if man.king or direction[1] == FORWARD[man.side]]


def _generate_steps(men: Men, side: Side) -> Iterator[Path]:
    for square, man in men.items():
        for direction in _list_directions(man) if man.side == side else ():
            if (target := beyond(square, *direction)) and target not in men:
                yield square, target


@lru_cache(maxsize=1024)
def _list_jumped_squares(path: Path) -> Path:
    hops = [(source, target) for source, target in pairwise(path) if abs(compute_offset(source, target)[1]) == 2]
    return tuple("".join(chr((ord(a) + ord(b)) // 2) for a, b in zip(*hop, strict=True)) for hop in hops)


def _format_path(path: Path) -> str:
    files, ranks = compute_offset(*path[:2])
    return ("x" if abs(files) == abs(ranks) == 2 else "-").join(path)


@lru_cache(maxsize=4096)
def _create_move(man: Man, path: Path, crown: Size | None, ignores_sizes: bool) -> Action:
    jumped = _list_jumped_squares(path)
    noun = "Tree" if len(man.sizes) > 1 else "King" if man.king else max(man.sizes).word.title()
    description = f"{noun} {path[0]} {'jumps to' if jumped else 'to'} {', '.join(path[1:])}"
    if jumped:
        description += f", taking {' and '.join(jumped)}"
    if ignores_sizes and not man.king and get_rank(path[-1]) == FAR_RANK[man.side]:
        description += ", and lies down as a king"
    if crown:
        return Action(
            f"{_format_path(path)}+{crown.letter}", f"{description}, crowned with a {crown.word}", path, jumped
        )
    return Action(_format_path(path), description, path, jumped)


def _create_late_crown(square: Cell, size: Size) -> Action:
    return Action(f"crown {square} {size.letter}", f"Crowns {square} with a {size.word}", (square,))
