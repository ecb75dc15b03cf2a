"""Narrows the legal actions tap by tap. A card game has thousands, so the page gets only the next options."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from rules.assistance import picker
from rules.assistance.corrections import infer_shifts
from rules.errors import Illegal, Unreadable
from rules.game import Action
from rules.pieces import Cell
from rules.position import Position
from rules.text.notation import normalize_notation

MAX_BUTTON_ACTIONS = 8
"""With at most this many actions, each has a button from the start."""


@dataclass(frozen=True)
class NextTaps:
    cells: tuple[Cell, ...] = ()
    picks: tuple[str, ...] = ()
    """The labels of the card buttons tapped so far. They may come before or after `cells`."""

    targets: tuple[Cell, ...] = ()
    """The cells that may be tapped next."""

    buttons: tuple[picker.Offer, ...] = ()

    sources: tuple[Cell, ...] = ()
    """Before any cell is tapped, the cells whose pieces can act."""

    prompt: str = ""
    """The instruction for the next tap."""


@dataclass(frozen=True)
class RefusedMove:
    """A source and a target that form no legal action."""

    source: Cell
    target: Cell


@lru_cache(maxsize=8)
def compute_next_taps(position: Position, cells: tuple[Cell, ...] = (), picks: tuple[str, ...] = ()) -> NextTaps:
    fitting, depth = {} if picks else _filter_by_cells(position, cells), len(cells)
    card_actions = _filter_card_actions(position, cells, picks)
    # Once cards are named, the marks show where just those cards lead.
    marked = _filter_fully_picked(card_actions, picks) or ([] if picks else card_actions)
    routes = fitting | {action: action.cells for action in marked}
    sources = [] if cells else _find_source_cells(position, routes)
    targets = [route[depth] for route in routes.values() if route[depth:] and route[depth] not in sources]

    few = len(fitting) <= MAX_BUTTON_ACTIONS
    actions = [a for a, route in fitting.items() if route == cells or (few and (not cells or not a.cells[depth:]))]
    actions += [
        action
        for action, route in _compute_tap_sequences(position).items()
        if cells and not route and action.also == cells
    ]
    keys = picker.list_offers(position, picks, card_actions)
    buttons = (*(picker.Offer(action.words, action.notation) for action in actions), *keys)
    if not cells and (layout := position.game.shuffled(position.state, Random())):
        buttons = (picker.Offer("Lay them out at random", layout.notation), *buttons)
    offered = NextTaps(cells, picks, tuple(dict.fromkeys(targets)), buttons, tuple(sources))
    prompt = position.game.pick_prompt(position.state, picks) if keys else _format_prompt(offered)
    # The page asks for a roll that is due just above.
    return replace(offered, prompt=f"Or {prompt.lower()}" if prompt and position.roll and not cells else prompt)


def apply_tap(
    position: Position, cells: tuple[Cell, ...], cell: Cell, picks: tuple[str, ...] = ()
) -> NextTaps | Action | RefusedMove:
    """Return the result of tapping `cell` after `cells` and `picks`: more options, an action, or a refusal."""
    tapped = (*cells, cell)
    card_actions = _filter_card_actions(position, tapped, picks)
    fitting = (
        {action: action.cells for action in _filter_fully_picked(card_actions, picks)}
        if picks
        else _filter_by_cells(position, tapped)
    )
    if fitting or card_actions:
        # While any piece can move, a first tap only selects: it may be a slip, or aimed at where a piece should go.
        is_only_placing = cell not in position.bags and not compute_next_taps(position).sources
        settled = list(fitting.values()) == [tapped] and (cells or is_only_placing)
        return next(iter(fitting)) if settled else compute_next_taps(position, tapped, picks)
    if cells[-1:] == (cell,):
        return compute_next_taps(position, cells[:-1], picks)
    if picks:
        return compute_next_taps(position, (cell,) if _filter_card_actions(position, (cell,), picks) else cells, picks)
    if paths := _find_paths_to(position, cells, cell):
        return _skip_ahead(position, cells, paths)
    starts = bool(_filter_by_cells(position, (cell,)) or _filter_card_actions(position, (cell,), ()))
    if len(cells) == 1 and cells[0] in position.bags and not (starts and cell in position.bags):
        return RefusedMove(cells[0], cell)
    return compute_next_taps(position, (cell,)) if starts or cell in position.bags else compute_next_taps(position)


def explain_refusal(position: Position, move: RefusedMove) -> str:
    """Return the rule that `move` breaks, in the game's wording if it has any."""
    game, state, shift = position.game, position.state, infer_shifts(position, move.source, move.target)[0]
    try:
        if charged := game.charge(state, [shift]):
            return charged[1]
        if objection := game.objection(state, shift):
            return objection
        if notation := game.attempt(state, shift):
            game.read(state, normalize_notation(notation))
    except Illegal as refusal:
        return str(refusal)
    except Unreadable:
        pass
    return "That is no move now. Tap a piece and one of the marked places, or use the buttons."


def _find_source_cells(position: Position, routes: dict[Action, tuple[Cell, ...]]) -> list[Cell]:
    """Return the cells whose pieces can act, without those to which a piece can only be added."""

    def get_height(at: Position, cell: Cell) -> int:
        return sum(len(pile.tokens) for pile in at.game.layout(at.state).get(cell, ()))

    def only_adds(action: Action, cell: Cell) -> bool:
        return not routes[action][1:] and get_height(position.after(action), cell) > get_height(position, cell)

    longest = {route[0]: action for action, route in sorted(routes.items(), key=lambda item: len(item[1])) if route}
    return [cell for cell, action in longest.items() if cell in position.bags and not only_adds(action, cell)]


def _format_prompt(offered: NextTaps) -> str:
    marks = " or ".join(["piece"] * bool(offered.sources) + ["place"] * bool(offered.targets))
    if marks:
        return f"Tap a marked {marks}{', or choose here' * bool(offered.buttons)}."
    if offered.buttons:
        return "Choose what happens."
    return "That piece has no move now." if offered.cells else ""


def _find_paths_to(position: Position, cells: tuple[Cell, ...], cell: Cell) -> dict[Action, tuple[Cell, ...]]:
    """Return the path up to `cell` of each action that reaches it after `cells`, as in a multiple jump."""
    depth = len(cells)
    ahead = (action for action in _filter_by_cells(position, cells) if cells and cell in action.cells[depth:])
    return {action: action.cells[: action.cells.index(cell, depth) + 1] for action in ahead}


def _skip_ahead(
    position: Position, cells: tuple[Cell, ...], paths: dict[Action, tuple[Cell, ...]]
) -> NextTaps | Action | RefusedMove:
    path, *others = set(paths.values())
    if not others:
        return apply_tap(position, path[:-1], path[-1])
    buttons = tuple(picker.Offer(action.words, action.notation) for action in paths)
    return replace(
        compute_next_taps(position, cells), buttons=buttons, prompt="There are several ways there. Choose one."
    )


@lru_cache(maxsize=1)
def _compute_tap_sequences(position: Position) -> dict[Action, tuple[Cell, ...]]:
    """Return the cells to tap for each action.

    Actions that share their cells also need the other cells that they change.
    """
    actions = [action for action in position.actions_to_offer() if not action.picks]
    sharing = Counter(action.cells for action in actions)
    differing = Counter(cells for cells, _ in {(action.cells, action.also) for action in actions})

    def needs_more(action: Action) -> bool:
        return differing[action.cells] > 1 if action.cells else sharing[action.cells] > MAX_BUTTON_ACTIONS

    return {action: action.cells + (action.also if needs_more(action) else ()) for action in actions}


def _filter_by_cells(position: Position, cells: tuple[Cell, ...]) -> dict[Action, tuple[Cell, ...]]:
    return {action: route for action, route in _compute_tap_sequences(position).items() if route[: len(cells)] == cells}


def _filter_card_actions(position: Position, cells: tuple[Cell, ...], picks: tuple[str, ...]) -> list[Action]:
    """Return the card actions that match `cells` and `picks`. Without `cells`, only enough to lay out the buttons."""
    actions = _list_card_moves(position) if cells else position.actions_to_offer(picks)
    return [action for action in actions if action.cells[: len(cells)] == cells and picker.extends_picks(action, picks)]


@lru_cache(maxsize=1)
def _list_card_moves(position: Position) -> list[Action]:
    return [action for action in position.actions if action.picks and action.cells]


def _filter_fully_picked(actions: list[Action], picks: tuple[str, ...]) -> list[Action]:
    """Return the `actions` that lack only their last button after `picks`."""
    return [action for action in actions if len(action.picks) == len(picks) + 1]
