"""Explains a table that no turn produces, and lists the tables that an eruption passes through."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rules.errors import Illegal
from rules.games.volcano import notation
from rules.games.volcano.eruptions import INDEX, State, compute_lines, generate_flow, would_erupt
from rules.games.volcano.inference import find_quiet_path
from rules.games.volcano.tops import CAP
from rules.layout import Shift
from rules.pieces import Cell

_MAX_DETOUR_STEPS = 4


def explain_foul(state: State, changes: Sequence[Shift]) -> tuple[str | None, str] | None:
    """Return the notation that `changes` suggest and the rule that they break, or None."""
    caps = [(shift.source, shift.target) for shift in changes if CAP in shift.tokens and shift.source and shift.target]
    others = [shift for shift in changes if shift.tokens != (CAP,)]
    if not caps:
        moved = next((shift for shift in others if shift.source and shift.target), None)
        rule = "Only caps are moved. Other pieces move by erupting."
        return (f"{moved.source}-{moved.target}", rule) if moved else None
    if len(caps) > 1:
        return None, "Quiet steps and one eruption cannot leave the table like this."
    ((source, target),) = caps
    attempt = f"{source}-{target}"
    if target not in compute_lines(source):
        return attempt, f"A cap moves a square at a time, and no quiet steps lead from {source} to {target}."
    if others and would_erupt(state, state.caps, source, target):
        return attempt, f"That is not how {source} erupts: {_describe_flow(state, source, target)}."
    try:
        notation.parse_action(state, f"erupt {attempt}" if others else attempt)
    except Illegal as refusal:
        return attempt, str(refusal)
    return None


def generate_stages(state: State, source: Cell, target: Cell) -> Iterator[State]:
    """Yield the state after each piece of an eruption lands, before any capture is removed.

    The cap's step alone is a stage only if a few quiet steps could have made it. Otherwise the player forgot to erupt.
    """
    stage = replace(state, caps=state.caps - {source} | {target})
    if find_quiet_path(state, stage.caps, _MAX_DETOUR_STEPS):
        yield stage
    for piece, cell, _ in generate_flow(state, source, target):
        stacks = list(stage.stacks)
        stacks[INDEX[source]], stacks[INDEX[cell]] = stage.get_stack(source)[:-1], (*stage.get_stack(cell), piece)
        yield (stage := replace(stage, stacks=tuple(stacks)))


def _describe_flow(state: State, source: Cell, target: Cell) -> str:
    return ", then ".join(
        f"the {notation.describe_piece(piece)} {'is captured on' if captured else 'lands on'} {cell}"
        for piece, cell, captured in generate_flow(state, source, target)
    )
