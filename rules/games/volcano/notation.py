"""Formats and parses Volcano's steps and power plays."""

import re
from functools import cache

from rules.errors import Illegal, Unreadable
from rules.game import Action
from rules.games.volcano.eruptions import State, compute_lines, generate_flow, would_erupt
from rules.games.volcano.nests import read_nests
from rules.parts.trees import SIZES
from rules.pieces import Cell, Colour, Piece

_STEP = re.compile(r"(erupt )?([a-e][1-5])-([a-e][1-5])")
_POWER_PLAY = re.compile(rf"place ({'|'.join(Colour)}) ([sml]) ([a-e][1-5])")


def create_step(state: State, source: Cell, target: Cell) -> Action:
    if not would_erupt(state, state.caps, source, target):
        return create_quiet_step(source, target)
    thrown = list(generate_flow(state, source, target))
    captures = " and ".join(describe_piece(piece) for piece, _, captured in thrown if captured)
    words = f"Cap {source} to {target} erupts, and takes {captures or 'nothing'}"
    return Action(f"erupt {source}-{target}", words, (source, target), tuple(cell for _, cell, _ in thrown))


@cache
def create_power_play(piece: Piece, cell: Cell) -> Action:
    return Action(
        f"place {piece.colour} {piece.size.letter} {cell}", f"Power play: {describe_piece(piece)} on {cell}", (cell,)
    )


def describe_piece(piece: Piece) -> str:
    return f"{piece.colour} {piece.size.word}"


def parse_placed_piece(action: Action) -> Piece:
    _, colour, letter, _ = action.notation.split()
    return Piece(SIZES[letter.lower()], Colour(colour))


def parse_action(state: State, text: str) -> Action:
    """Return the legal action that `text` names in `state`. Raises Unreadable or Illegal."""
    first, *words = text.replace(",", " ").split() or [""]
    if first == "board":
        if state.stacks:
            raise Illegal("The nests are laid out only once, at the start.")
        return read_nests(words)
    if text == "pass":
        raise Illegal("There is no passing. Your turn ends with an eruption.")
    stepped, placed = _STEP.fullmatch(text), _POWER_PLAY.fullmatch(text)
    if (stepped or placed) and not state.stacks:
        raise Illegal('The nests come first: write "board" and their 24 colours, from a1 to e5, leaving out c3.')
    if stepped:
        return _read_step(state, stepped[2], stepped[3], erupting=bool(stepped[1]))
    if placed:
        return _read_power_play(state, Piece(SIZES[placed[2]], Colour(placed[1])), placed[3])
    raise Unreadable(f'"{text}" is not a move. Write b4-c4 for a quiet step, erupt c4-d3, or place yellow L a3.')


@cache
def create_quiet_step(source: Cell, target: Cell) -> Action:
    return Action(f"{source}-{target}", f"Cap {source} to {target}", (source, target))


def _read_step(state: State, source: Cell, target: Cell, *, erupting: bool) -> Action:
    if source not in state.caps:
        raise Illegal(f"Only caps move, and there is none on {source}.")
    if target not in compute_lines(source):
        raise Illegal(f"A cap steps to one of the eight squares around it, so it cannot go from {source} to {target}.")
    if target in state.caps:
        raise Illegal(f"Nothing goes on top of a cap, and {target} has one.")
    action, further = create_step(state, source, target), compute_lines(source)[target]
    if action.also and not erupting:
        top = describe_piece(state.get_stack(source)[-1])
        raise Illegal(f"A cap that steps from {source} to {target} erupts: the {top} must flow to {further[0]}.")
    if erupting and not action.also:
        stop = f"{further[0]} has a cap" if further else f"the board ends beyond {target}"
        cause = stop if state.get_stack(source) else f"{source} is bare"
        raise Illegal(f"Nothing erupts, because {cause}. That is a quiet step: {action.notation}.")
    return action


def _read_power_play(state: State, piece: Piece, cell: Cell) -> Action:
    if state.has_placed:
        raise Illegal("You have made this turn's power play already.")
    if piece not in state.captured[state.turn]:
        raise Illegal(
            f"A power play puts back a piece that you have captured, and you have no {describe_piece(piece)}."
        )
    if cell in state.caps:
        raise Illegal(f"Nothing goes on top of a cap, and {cell} has one.")
    return create_power_play(piece, cell)
