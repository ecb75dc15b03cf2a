"""Tables that no line of play explains, and that are still nobody's fault."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise
from math import dist

from rules.layout import NOBODY, Bags, Shift, compute_shifts, count_tokens, find_differing_cells, get_bags
from rules.observation import Observation
from rules.pieces import Cell, Pose
from rules.position import Position
from rules.referee import messages
from rules.referee.carrying import add_hidden_captures, compute_visible_shifts
from rules.referee.history import find_last_move
from rules.referee.hypothesis import Hypothesis, OriginKind
from rules.referee.restore_steps import arrows, describe_instruction
from rules.referee.standing import Standing
from rules.referee.throws import ThrowKind
from rules.referee.verdicts import Kind, Verdict
from rules.text.phrases import join_words

MAX_MOVES_IN_A_FOUL, MAX_EMPTIED_CELLS_IN_A_FOUL = 3, 4

MAX_FALL_DISTANCE = 1.5
"""In cell widths."""


def describe_partial_move(
    standing: Standing, observed: Observation, hypotheses: Sequence[Hypothesis]
) -> Verdict | None:
    """The `unfinished` verdict for this table, if it is on its way somewhere legal."""
    position, game = standing.position, standing.position.game
    seen = observed.over(position.bags)
    calm = Verdict(Kind.UNFINISHED, cells=observed.against(position.bags))
    guided = replace(calm, put_back=arrows(game, observed, seen, standing.table))
    changes = add_hidden_captures(compute_visible_shifts(position, seen), standing.table, observed)

    if standing.fault and is_between(position.bags, standing.fault.seen, seen):
        return replace(guided, reason=messages.NEARLY_BACK)
    if not is_misplayed(standing, seen) and (awaited := game.awaited(position.state, changes)):
        return replace(calm, reason=awaited, awaits_tap=True)
    if not any(shift.target for shift in changes):
        if any(game.taken(position.state, shift) for shift in changes):
            return None
        gone = f"{game.describe(changes[0].tokens)} from" if len(changes) == 1 else "the pieces from"
        return replace(guided if standing.fault else calm, reason=f"Waiting for {gone} {join_words(calm.cells)}.")
    moved = find_last_move(position)
    if moved and moved.before and moved.last and is_between(moved.before.bags, moved.bags, seen, tidy=True):
        name, move = game.name(moved.last.side), moved.last.action.notation
        return replace(calm, reason=f"{name} took back {move}. Waiting for {name}'s move.")
    # Where a piece has taken the place of its like, every capture that it could have made would seem half done.
    for line in hypotheses if changes == compute_visible_shifts(position, seen) else ():
        if _is_under_way(line, seen):
            undoing = compute_visible_shifts(line.position, seen) if game.hides_pieces else ()
            to_do = [Shift(shift.tokens, shift.target, shift.source) for shift in undoing]
            rest = [
                describe_instruction(game, shift)
                for shift in to_do or compute_shifts(game.board, seen, line.position.bags)
            ]
            return replace(calm, reason=" ".join(["Nearly done.", *rest[:3]]))
    if observed.hidden and any(shift.source is None for shift in changes):
        return describe_hidden_move(calm.cells)
    return None


def describe_lag(standing: Standing, observed: Observation) -> Verdict | None:
    """The `unfinished` verdict for a table on which tapped moves have yet to be made."""
    position = standing.position
    seen, cells = observed.over(position.bags), observed.against(position.bags)
    earlier = [shown.bags for shown in islice(position.back(), 1, standing.ahead + 1)]
    each_behind = earlier[1:] and all(any(seen.get(cell) == bags.get(cell) for bags in earlier) for cell in cells)
    part_way = any(is_between(bags, position.bags, seen) for bags in earlier)
    if not (cells and earlier and (each_behind or part_way or _is_overtaken(position, earlier[-1], seen))):
        return None
    steps = arrows(position.game, observed, seen, standing.table)
    reason = "Waiting for the table to catch up with the page."
    if position.last and not position.last.action.cells and not position.last.action.implied:
        reason = f"{position.last.action.words}. {reason}"
    return Verdict(Kind.UNFINISHED, reason, put_back=steps, cells=cells)


def _is_overtaken(position: Position, followed: Bags, seen: Bags) -> bool:
    """The next player has moved, while the tapped move is still unmade. Its piece has not been moved back."""
    if position.last and position.last.action.picks:
        return False  # Tapped cards may turn out to be the next player's.
    changing, game = find_differing_cells(followed, position.bags), position.game
    replied = game.movers(position.state, compute_shifts(game.board, followed, seen)) == {position.turn}
    return replied and bool(changing) and changing.isdisjoint(find_differing_cells(followed, seen))


def is_misplayed(standing: Standing, seen: Bags) -> bool:
    """Whether the table differs from the cards just tapped, in the very cells that they change."""
    position = standing.position
    if not (standing.ahead and position.before and position.last and position.last.action.picks):
        return False
    return bool(find_differing_cells(position.before.bags, position.bags) & find_differing_cells(position.bags, seen))


def describe_hidden_move(cells: frozenset[Cell]) -> Verdict:
    return Verdict(Kind.UNFINISHED, messages.HIDDEN_MOVE, cells=cells)


def _is_under_way(line: Hypothesis, seen: Bags) -> bool:
    after, before = line.position, line.position.before
    is_replacement = line.origin.kind is OriginKind.REPLACEMENT
    is_short = (
        line.action_count == 1 if is_replacement else line.origin.kind is OriginKind.ACCEPTED and line.turn_count <= 2
    )
    if not (line.move_count and is_short and before and after.last) or any(
        it.throw.kind is ThrowKind.UNSEEN for it in line.rolls
    ):
        return False
    # Far from the accepted position, a missing piece could make an illegal capture pass for half a legal move.
    tidy = is_replacement or line.action_count > 1
    stages = [*map(get_bags, after.game.halfway(before.state, after.last.action)), after.bags]
    return any(is_between(start, end, seen, tidy=tidy) for start, end in pairwise([before.bags, *stages]))


def is_between(start: Bags, end: Bags, seen: Bags, *, tidy: bool = False) -> bool:
    """Whether `seen` is part of the way from `start` to `end`. Unless `tidy`, other pieces may be lifted too."""
    changing, changed = find_differing_cells(start, end), find_differing_cells(start, seen)
    if tidy and not changed <= changing:
        return False
    fits_each_cell = all(
        count_tokens(seen, cell) <= count_tokens(start, cell) | count_tokens(end, cell) for cell in changed
    )
    return fits_each_cell and count_tokens(seen, *changing) <= count_tokens(start, *changing) | count_tokens(
        end, *changing
    )


def is_no_single_foul(position: Position, seen: Bags) -> bool:
    """Too much has changed, or by too many hands, to accuse one player of one move."""
    game, state = position.game, position.state
    changes = compute_visible_shifts(position, seen)
    targets = [shift.target for shift in changes if shift.target]
    if len(targets) > MAX_MOVES_IN_A_FOUL or (len(targets) > 2 and len(game.movers(state, changes)) > 1):
        return True
    if len({shift.source for shift in changes if not shift.target}) > MAX_EMPTIED_CELLS_IN_A_FOUL:
        return True  # They are clearing up.
    # With dice, two players' moves have a roll between them, and that went unseen.
    unforced = (shift for shift in changes if shift.source not in targets and not game.taken(state, shift))
    return bool(game.die_kinds) and len({game.mover(state, shift) for shift in unforced} - {NOBODY}) > 1


def describe_fallen_piece(standing: Standing, observed: Observation) -> Verdict | None:
    """Return the `unfinished` verdict if all that changed is that a piece now lies beside the cell that it stood in."""
    position, game = standing.position, standing.position.game
    if game.stacks or game.pointing or game.lying_name:
        return None
    match compute_shifts(game.board, position.bags, seen := observed.over(position.bags)):
        case [Shift(tokens, str(source), str(target))]:
            guesses = observed.reading.cells[target]
            lying = sum(guess.chance for guess in guesses if any(it.pose is Pose.LYING for it in guess.stacks))
            was_upright = all(stack.pose is Pose.UPRIGHT for stack in standing.table[source])
            reach = MAX_FALL_DISTANCE * min(dist(*pair) for pair in pairwise(game.board.cells[source]))
            is_near = dist(game.board.centre(source), game.board.centre(target)) < reach
            if was_upright and is_near and lying >= standing.config.min_object_probability:
                reason = f"Stand {game.describe(tokens)} up: it has fallen from {source} onto {target}."
                put_back = arrows(game, observed, seen, standing.table)
                return Verdict(Kind.UNFINISHED, reason, put_back=put_back, cells=frozenset({source, target}))
    return None
