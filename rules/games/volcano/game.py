"""Volcano's turns and score."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from random import Random

from rules.boards import FIVE_BY_FIVE
from rules.errors import Illegal
from rules.game import Action, Game, Outcome, Score, Tally
from rules.games.volcano import notation
from rules.games.volcano.about import ABOUT
from rules.games.volcano.eruptions import (
    SQUARES,
    Pieces,
    State,
    apply_power_play,
    apply_step,
    count_one_colour_trios,
    count_trios,
    generate_steps,
    replace_captured,
)
from rules.games.volcano.fouls import explain_foul, generate_stages
from rules.games.volcano.inference import infer_turns
from rules.games.volcano.nests import apply_nests, infer_nests, shuffle_nests
from rules.games.volcano.tops import CAP, apply_tops, create_token, find_caps, get_top_tokens
from rules.layout import Bag, Bags, Heap, Layout, Shift, Side, Token
from rules.pieces import Cell, Colour, Size, Stack
from rules.reading import Reading

_TRIOS_TO_WIN, _ONE_COLOUR_TRIOS_TO_WIN = 5, 3


class Volcano(Game[State]):
    about = ABOUT
    board = FIVE_BY_FIVE
    owned_by_colour = False
    hides_pieces = True
    stacks = True
    captures = False
    trios = 0
    spare_trios = 30
    turn_rule = "A turn has only one eruption"

    def start(self) -> State:
        return State(((),) * len(self.players))

    def shuffled(self, state: State, rng: Random) -> Action | None:
        return None if state.stacks else shuffle_nests(rng)

    def laid_out(self, state: State, reading: Reading) -> Action | None:
        return None if state.stacks else infer_nests(reading)

    def turn(self, state: State) -> Side:
        return state.turn

    def owner(self, state: State, cell: Cell | None, token: Token) -> Side:
        return state.turn

    def bag(self, stacks: Iterable[Stack], owners: Mapping[Colour, Side]) -> Bag:
        return get_top_tokens(stacks)

    def describe(self, tokens: Bag) -> str:
        return "the cap" if tokens == (CAP,) else super().describe(tokens)

    def still_in(self, state: State) -> list[Side]:
        return [side for side in range(len(self.players)) if side not in state.out]

    def withdrawn(self, state: State, side: Side) -> State:
        state = replace(state, out=state.out | {side})
        return self._start_turn(state, side) if side == state.turn else state

    def actions(self, state: State) -> Iterator[Action]:
        yield from (notation.create_step(state, source, target) for source, target in generate_steps(state.caps))
        for piece in () if state.has_placed else dict.fromkeys(state.captured[state.turn]):
            yield from (notation.create_power_play(piece, cell) for cell in SQUARES if cell not in state.caps)

    def read(self, state: State, text: str) -> Action:
        return notation.parse_action(state, text)

    def apply(self, state: State, action: Action) -> State:
        match action.cells:
            case (source, target):
                after = apply_step(state, source, target)
                return self._start_turn(after, state.turn + 1) if action.also else after
            case (cell,):
                return apply_power_play(state, notation.parse_placed_piece(action), cell)
        return apply_nests(state, action)

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        if not state.stacks:
            if bags:
                raise Illegal("Lay out the nests first. Pieces can be moved by hand after that.")
            return self._start_turn(state, turn)
        after, _ = apply_tops(state, bags)
        return after if turn == state.turn else self._start_turn(after, turn)

    def allowed(self, state: State, bags: Bags, mover: Side) -> State:
        """Return the arranged state, crediting `mover` with whatever left the board.

        The turn ends only if a stack changed.
        """
        if not state.stacks:
            return self.arranged(state, bags, mover)
        after, loose = apply_tops(state, bags)
        after = replace_captured(after, mover, after.captured[mover] + loose)
        return after if after.stacks == state.stacks else self._start_turn(after, mover + 1)

    def layout(self, state: State) -> Layout:
        squares = zip(SQUARES, state.stacks, strict=False)
        return {cell: _build_heap(stack, cell in state.caps) for cell, stack in squares if stack or cell in state.caps}

    def score(self, state: State) -> Score:
        return tuple(map(_compute_tallies, state.captured))

    def prompt(self, state: State) -> str:
        if not state.stacks:
            return "Lay out the nests."
        held = groupby(sorted(state.captured[state.turn], key=attrgetter("colour")), key=attrgetter("colour"))
        pieces = ", ".join(f"{colour} {''.join(piece.size.letter for piece in own)}" for colour, own in held)
        power_play = " Before that you may make a power play: put one of them on a square with no cap."
        return "Move caps until one erupts." + (
            f" You hold {pieces}.{power_play * (not state.has_placed)}" if pieces else ""
        )

    def outcome(self, state: State) -> Outcome | None:
        for side in self.still_in(state):
            any_colour, one_colour, *_ = _compute_tallies(state.captured[side])
            if one_colour.value >= _ONE_COLOUR_TRIOS_TO_WIN:
                return Outcome((side,), f"{self.name(side)} has three trios of one colour each.")
            if any_colour.value >= _TRIOS_TO_WIN:
                return Outcome((side,), f"{self.name(side)} has five trios.")
        return None

    def evaluate(self, state: State) -> list[float]:
        """Return a value for each captured piece that can be part of a win, and more for whole trios."""
        return [
            sum(min(tally.value, _TRIOS_TO_WIN) * (1 if tally.size else 0.4) for tally in row)
            for row in self.score(state)
        ]

    def attempt(self, state: State, shift: Shift) -> str | None:
        (piece, *_), source, target = shift.tokens, shift.source, shift.target
        if target and not source and piece != CAP:
            return f"place {piece.colour} {piece.size.letter} {target}"
        return super().attempt(state, shift)

    def plans(self, state: State, seen: Bags) -> Iterator[list[Action]]:
        """Yield this side's turns to the table `seen`, and then eruptions followed by the next side's turn."""
        if not state.stacks:
            return
        yield from infer_turns(state, seen)
        for action in (
            notation.create_step(state, *step) for step in generate_steps(state.caps) if step[0] not in find_caps(seen)
        ):
            after = self.apply(state, action)
            if action.also and not self.outcome(after) and _does_source_match(after, action, seen):
                yield from ([action, *turn] for turn in infer_turns(after, seen))

    def charge(self, state: State, changes: Sequence[Shift]) -> tuple[str | None, str] | None:
        return explain_foul(state, changes)

    def halfway(self, state: State, action: Action) -> Iterator[Layout]:
        if action.also:
            yield from map(self.layout, generate_stages(state, *action.cells))

    def matters(self, one: State, other: State) -> bool:
        return (one.turn, one.captured, one.stacks) != (other.turn, other.captured, other.stacks)

    def _start_turn(self, state: State, side: Side) -> State:
        """Return `state` at the start of a turn of `side`, or else of the next side that is still in."""
        return replace(state, turn=self.find_next_active_side(state, side), has_placed=False)


def _does_source_match(after: State, eruption: Action, seen: Bags) -> bool:
    source = eruption.cells[0]
    return tuple(map(create_token, after.get_stack(source)[-1:])) == seen.get(source, ())


@lru_cache(maxsize=1024)
def _build_heap(stack: Pieces, capped: bool) -> tuple[Heap]:
    return (Heap((*map(create_token, stack), *[CAP] * capped)),)


@lru_cache(maxsize=256)
def _compute_tallies(captured: Pieces) -> tuple[Tally, ...]:
    colours = {size: tuple(sorted(piece.colour for piece in captured if piece.size == size)) for size in Size}
    return (
        Tally("Trios", count_trios(captured), _TRIOS_TO_WIN),
        Tally("Of one colour", count_one_colour_trios(captured), _ONE_COLOUR_TRIOS_TO_WIN),
        *(Tally(f"{size.word.title()}s", len(colours[size]), _TRIOS_TO_WIN, size, colours[size]) for size in Size),
    )
