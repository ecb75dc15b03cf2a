from dataclasses import replace

import numpy as np

from rules.pieces import Colour, Piece, Size, Stack
from rules.reading import CellHypothesis, Reading
from vision.tracking import TrackerConfig
from vision.tracking.observers.cells.changes import CellChanges
from vision.tracking.observers.cells.verification import DeferredVerification

SMALL, LARGE = ((Stack((Piece(size, Colour.RED),)),) for size in (Size.SMALL, Size.LARGE))
STILL = CellChanges({"h8": 0}, frozenset(), frozenset(), frozenset(), np.zeros((1, 1)))
MOVE = replace(STILL, sigmas={"h8": 30}, strong=frozenset({"h8"}))


def make_posteriors(stacks, probability):
    return {"a1": (CellHypothesis(stacks, probability),)}


def test_a_doubtful_move_is_read_again_later_and_only_a_sure_contradiction_counts():
    verification = DeferredVerification(TrackerConfig())
    verification.confirm({"a1": SMALL}, {}, Reading(make_posteriors(SMALL, 0.7)), time=10)
    assert [verification.take_due_cells(STILL, time) for time in (10.5, 12, 14)] == [set(), {"a1"}, set()]
    assert verification.apply_results(make_posteriors(LARGE, 0.8), {"a1": SMALL}) == (
        make_posteriors(SMALL, 1),
        frozenset(),
    )
    assert verification.apply_results(make_posteriors(LARGE, 0.95), {"a1": SMALL}) == (
        make_posteriors(LARGE, 0.95),
        {"a1"},
    )


def test_a_sure_move_is_not_read_again():
    verification = DeferredVerification(TrackerConfig())
    verification.confirm({"a1": SMALL}, {}, Reading(make_posteriors(SMALL, 0.99)), time=10)
    assert not verification.take_due_cells(MOVE, 20)


def test_players_who_overrule_the_second_look_too_are_left_in_peace():
    verification = DeferredVerification(TrackerConfig())
    verification.confirm({}, {}, Reading(make_posteriors(SMALL, 0.99)), time=10)
    assert verification.take_due_cells(MOVE, 20) == {"a1"}
    cells, revised = verification.apply_results(make_posteriors(SMALL, 0.99), {})
    assert revised == {"a1"}
    verification.confirm({}, {}, Reading(cells, revised=revised), time=21)
    assert not verification.take_due_cells(MOVE, 30)


def test_a_stack_that_players_corrected_can_still_give_a_piece_to_another_cell():
    red = [Piece(size, Colour.RED) for size in (Size.LARGE, Size.SMALL)]
    verification, confirmed = DeferredVerification(TrackerConfig()), {"a1": (Stack(tuple(red)),)}
    verification.confirm(confirmed, {}, Reading(make_posteriors(LARGE, 0.99)), time=10)
    assert verification.take_due_cells(MOVE, 20) == {"a1"}
    assert verification.apply_results(make_posteriors(LARGE, 0.8), confirmed)[0] == make_posteriors(confirmed["a1"], 1)
    launched = make_posteriors(LARGE, 0.8) | {"h8": (CellHypothesis(SMALL),)}
    assert verification.apply_results(launched, confirmed) == (launched, frozenset())


def test_a_doubtful_cell_that_changes_faintly_under_a_hand_is_read_as_any_other():
    verification = DeferredVerification(TrackerConfig())
    verification.confirm({"a1": SMALL}, {}, Reading(make_posteriors(SMALL, 0.7)), time=10)
    assert not verification.take_due_cells(replace(STILL, visited=frozenset({"a1"})), 12, changed={"a1"})
    assert verification.apply_results(make_posteriors(LARGE, 0.8), {"a1": SMALL})[0] == make_posteriors(LARGE, 0.8)
