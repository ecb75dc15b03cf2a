"""A camera returns to a game whose table has gone forwards or backwards without it."""

from dataclasses import replace

from rules.observation import Observation
from rules.position import Position
from rules.reading import Reading
from rules.referee import Choice, Kind, Verdict, find_unseen_runs, observe
from rules.rewinding import find_closer_ancestor
from rules.seating.setup import SetUp, seat_at
from rules.seating.setup_check import wrong_cells


def check_rewound(setup: SetUp, reading: Reading) -> SetUp | None:
    """Return `setup`, still not ready, if `reading` fits an earlier position better than the current one, else None.

    If it shows that position exactly, the verdict asks whether to go back to it. No action is ever inferred.
    """
    position = setup.position
    observed = observe(position, setup.seating.for_game(reading))
    *_, start = position.back()
    earlier = find_closer_ancestor(position, lambda bags: wrong_cells(observed, bags))
    # A board that is set up afresh may face another way.
    if start.bags and start.bags != position.bags and seat_at(start, reading, named=True).ready:
        earlier = next(ancestor for ancestor in position.back() if ancestor.bags == start.bags)
    elif earlier is None:
        return None
    elif wrong_cells(observed, earlier.bags):
        return replace(setup, nearly=False)
    if earlier.bags == start.bags:
        question = "The pieces stand as at the start. Is this a new game, or were the moves taken back?"
    else:
        question = f"The pieces stand as they did before move {earlier.length + 1}. Were the later moves taken back?"
    reason = f"{question} To play on, follow the marks on the diagram."
    choice = Choice(f"Go back to before move {earlier.length + 1}", earlier)
    verdict = replace(setup.verdict, kind=Kind.UNSURE, reason=reason, choices=(choice,))
    return replace(setup, verdict=verdict, nearly=False)


def gone_on(setup: SetUp, reading: Reading) -> SetUp | None:
    """The set-up made ready, if legal play leads to the table. The referee then finds that play in `seen`."""
    position = setup.position
    observed = observe(position, setup.seating.for_game(reading))
    ends = find_unseen_runs(position, _only_plain_changes(position, observed).bags, may_guess_roll=True)
    if not ends:
        return None
    seen = observed.paint(position.game.layout(ends[0].state), setup.table)
    return replace(setup, seen=seen, verdict=Verdict(Kind.READY, "The game has gone on meanwhile."), nearly=False)


def _only_plain_changes(position: Position, observed: Observation) -> Observation:
    """Looks alone misread a few pieces that have not moved."""
    table, wrong = observed.paint(position.game.layout(position.state), {}), wrong_cells(observed, position.bags)
    kept = {cell: stacks for cell, stacks in table.items() if cell not in wrong}
    changed = {cell: stacks for cell, stacks in observed.reading.table.items() if cell in wrong}
    return observe(position, Reading.of({**kept, **changed}))
