"""Players who are knocked out: their colours become nobody's, and what should leave the board holds nothing up."""

from collections.abc import Set
from dataclasses import replace

from rules.game import AnyGame
from rules.layout import Side
from rules.observation import Observation
from rules.pieces import Stack
from rules.position import Position
from rules.reading import Reading
from rules.referee.standing import Standing
from rules.referee.verdicts import Arrow, Kind, Verdict
from rules.text.phrases import join_words
from rules.text.sides import parse_colours


def observe(position: Position, reading: Reading | None = None, gone: Set[Side] | None = None) -> Observation:
    """A reading without the leftovers of those who are `gone`: by default, the players who are out."""
    game, reading = position.game, reading or Reading({})
    gone = _get_eliminated_sides(position) if gone is None else gone
    if gone:
        cells = {
            cell: tuple(
                replace(g, stacks=tuple(s for s in g.stacks if not _is_owned_by(game, gone, s))) for g in guesses
            )
            for cell, guesses in reading.cells.items()
            if cell not in game.ruins
        }
        reading = replace(reading, cells={**reading.cells, **cells})
    return Observation(reading, game, gone)


def add_removal_reminder(standing: Standing) -> Standing:
    """Asks for the leftovers to be removed, unless there is something more pressing to say."""
    game, out = standing.position.game, _get_eliminated_sides(standing.position)
    if not (out and standing.reading) or standing.position.outcome:
        return standing
    arrows = tuple(
        Arrow(stack.pieces, cell, None, f"Take the {stack.pieces[0].colour} {stack.pieces[0].size.word} off {cell}.")
        for cell, stacks in sorted(standing.reading.table.items())
        for stack in stacks
        if cell not in game.ruins and _is_owned_by(game, out, stack)
    )
    if not arrows:
        return standing
    cells = frozenset(arrow.source for arrow in arrows if arrow.source)
    names = f"{join_words(map(game.name, out))} {'is' if len(out) == 1 else 'are'} out."
    reason = f"{names} Take their pieces off {join_words(cells)}; the others may stay as they are."
    reminder = Verdict(Kind.UNFINISHED, reason, put_back=arrows, cells=cells)
    return replace(standing, notice=standing.notice or reminder, in_step=False)


def _get_eliminated_sides(position: Position) -> frozenset[Side]:
    return position.game.fallen(position.state, position.bags)


def _is_owned_by(game: AnyGame, sides: Set[Side], stack: Stack) -> bool:
    return all(any(piece.colour in parse_colours(game.players[side]) for side in sides) for piece in stack.pieces)
