"""The checks with a perfect camera: the game is seated at any point, and the referee follows it."""

from collections.abc import Iterable, Sequence

from rules.game.conformance.faults import require
from rules.game.conformance.playouts import RandomAction
from rules.pieces import Face
from rules.position import Position
from rules.reading import Die, Reading
from rules.referee import Answer, Event, Kind, Standing, Tapped, begin, judge
from rules.seating import Seats, advance
from rules.seating.orientation import orientations


def check_seated(positions: Iterable[Position]) -> None:
    """Check that a camera that joins at each of `positions` is seated, in every orientation of the board."""
    for position in positions:
        game, standing = position.game, begin(position)
        for seating in orientations(game.board, mirrors=game.mirrors):
            seats, after = advance(Seats(), standing, Reading.of(seating.for_tracker(standing.table)))
            chosen = game.chosen_starts() and after.position.length == position.length
            seated = seats.seated and (after.position is position or chosen)
            require(seated, f"It is not seated with the board turned {seating.turn} quarters.", position)


def check_refereed(played: Sequence[RandomAction]) -> None:
    """Check that the referee accepts each of the actions `played`."""
    standing = None
    for position, faces in played:
        before = position.before or position
        standing = standing or begin(before)
        for event in _create_events(before, position, faces):
            standing = _judge_event(standing, event, position)
        require(_has_followed(standing, position), "The referee does not see the last action.", position)


def _create_events(before: Position, position: Position, faces: Sequence[Face]) -> list[Event]:
    """Return the events for the last action of `position`: the dice thrown, any tap, and the table after it."""
    table = Reading.of(begin(position).table)
    if before.roll and faces:
        if before.roll.laid:
            laid = (Die(face, cell=cell) for face, cell in zip(faces, position.game.board.cells, strict=False))
            return [Reading(table.cells, dice=tuple(laid))]
        dice = tuple(map(Die, faces))
        return [Reading(Reading.of(begin(before).table).cells, dice=dice, throw=dice), table]
    (last,) = position.since(before.length)
    unseen = last.action.picks or (position.bags == before.bags and not last.action.implied)
    return [Tapped(last.action.notation), table] if unseen else [table]


def _judge_event(standing: Standing, event: Event, position: Position) -> Standing:
    standing, verdict = judge(standing, event)
    if verdict:
        objection = verdict.then or verdict
        require(objection.kind is not Kind.ILLEGAL, f"The referee calls it illegal: {objection.reason}", position)
    if verdict and verdict.kind is Kind.UNSURE:
        # Only different actions that leave the very same table may be asked about.
        states = [choice.position and choice.position.state for choice in verdict.choices]
        fair = verdict.reason.startswith("More than one") and position.state in states
        require(fair, f"The referee asks: {verdict.reason}", position)
        standing, _ = judge(standing, Answer(states.index(position.state)))
    return standing


def _has_followed(standing: Standing, position: Position) -> bool:
    """Return whether the referee has reached `position`, ignoring passes, which leave the table unchanged."""
    acted = next((at for at in position.back() if not (at.last and at.last.action.implied)), position)
    return any(at.length == acted.length and at.state == acted.state for line in standing.lines for at in line.back())
