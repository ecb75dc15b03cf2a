"""Formats a position of any game as plain text, for `print(position)`."""

import re
from collections.abc import Hashable, Iterator, Mapping

from rules.game import Action, AnyGame, Outcome
from rules.layout import NOBODY, Layout, Pile, Side
from rules.pieces import Cell, Colour, Pose

_SQUARE = re.compile(r"([a-z])(\d+)")
_COLOUR_LETTERS: dict[Colour | None, str] = dict(zip(Colour, "rygbkcpotwi", strict=True))
"""The letter of each colour: its first, but k for black, t for clear and i for pink."""


def format_state(game: AnyGame, state: Hashable, last_action: Action | None, outcome: Outcome | None) -> str:
    """Return `state` as text: a grid for a board of files and ranks, and otherwise a list of the occupied cells."""
    layout, captions = game.layout(state), game.captions(state)
    is_grid = all(_SQUARE.fullmatch(cell) for cell in game.board.cells)
    board = (
        [*_format_grid(game, layout), *_format_cell_list(game, {}, captions)]
        if is_grid
        else _format_cell_list(game, layout, captions)
    )
    scores = (_format_score(game, state, side, is_grid) for side in range(len(game.players)))
    return "\n".join([*board, *scores, *_format_status(game, state, last_action, outcome)])


def _format_grid(game: AnyGame, layout: Layout) -> list[str]:
    cells = game.board.cells
    files, ranks = sorted({cell[0] for cell in cells}), sorted({cell[1:] for cell in cells}, key=int, reverse=True)
    symbols = {
        cell: "+".join(_format_pile_symbol(game, pile) for pile in layout.get(cell, ())) or "." for cell in cells
    }
    width, margin = max(map(len, symbols.values())), len(ranks[0])
    rows = [(rank, [symbols.get(file + rank, "") for file in files]) for rank in ranks] + [("", files)]
    return [" ".join([rank.rjust(margin), *(symbol.ljust(width) for symbol in row)]).rstrip() for rank, row in rows]


def _format_pile_symbol(game: AnyGame, pile: Pile) -> str:
    """Return the sizes of `pile` from the bottom up.

    Two players are distinguished by letter case, and more by number. `*` marks an unowned piece, and `~` a lying one.
    """
    if not game.owned_by_colour:
        return "".join(_COLOUR_LETTERS.get(token.colour, "") + token.size.letter for token in pile.tokens)
    figure = game.about.figures.get("".join(token.size.letter for token in pile.tokens))
    symbol, owner = "", None
    for size, side in pile.tokens[-1:] if figure else pile.tokens:
        letter = figure.letter if figure else size.letter
        by_case = len(game.players) == 2
        prefix = "*" if side == NOBODY else "" if by_case else str(side + 1)
        symbol += prefix * (side != owner) + (letter.lower() if by_case and side == 1 else letter)
        owner = side
    return symbol + "~" * (pile.pose is Pose.LYING) + pile.tokens[0].points


def _format_cell_list(game: AnyGame, layout: Layout, captions: Mapping[Cell, str]) -> list[str]:
    lines = []
    for cell in game.board.cells:
        piles = [_describe_pile(game, pile) for pile in layout.get(cell, ())]
        if description := ", ".join(filter(None, [*piles, captions.get(cell)])):
            lines.append(f"{cell}: {description}")
    return lines


def _describe_pile(game: AnyGame, pile: Pile) -> str:
    description, owner = "", None
    for size, side in pile.tokens:
        description += f" {game.name(side)} " * (side != owner) + size.letter
        owner = side
    return description.strip() + " lying" * (pile.pose is Pose.LYING)


def _format_score(game: AnyGame, state: Hashable, side: Side, is_grid: bool) -> str:
    letters = "".join(figure.letter for figure in game.about.figures.values()) or "SML"
    legend = (letters, letters.lower())[side] if len(game.players) == 2 else str(side + 1)
    tallies = (
        f"{tally.label} {tally.value}" + ("" if tally.goal is None else f"/{tally.goal}")
        for tally in game.score(state)[side]
    )
    return f"{game.name(side)}{f' ({legend})' * (is_grid and game.owned_by_colour)}: {', '.join(tallies)}"


def _format_status(
    game: AnyGame, state: Hashable, last_action: Action | None, outcome: Outcome | None
) -> Iterator[str]:
    if last_action:
        yield f"Last: {last_action.notation}"
    if outcome:
        winners = " and ".join(map(game.name, outcome.winners))
        yield f"{f'Won by {winners}' if winners else 'Drawn'}. {outcome.reason}"
    else:
        pending = ", ".join(step.label for step in game.steps(state) if not step.done)
        verb = "roll" if game.roll(state) else "play"
        yield f"{game.name(game.turn(state))} to {verb}{f': {pending}' if pending else ''}."
