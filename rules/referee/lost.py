"""When the table cannot be followed: what the camera sees, and the ways back, likeliest first."""

from collections.abc import Iterator
from contextlib import suppress

from rules.errors import Illegal
from rules.game import AnyGame
from rules.layout import Bags, Shift, compute_shifts
from rules.observation import Observation
from rules.referee.adopting import allowing, as_it_stands
from rules.referee.restore_steps import arrows
from rules.referee.standing import Standing
from rules.referee.unseen_runs import find_unseen_runs
from rules.referee.verdicts import Choice, Kind, Verdict

MAX_DESCRIBED_SHIFT_COUNT = 2


def create_lost_verdict(standing: Standing, observed: Observation) -> Verdict:
    position, game = standing.position, standing.position.game
    seen = observed.over(position.bags)
    changes = sorted(
        compute_shifts(game.board, position.bags, seen), key=lambda shift: not (shift.source and shift.target)
    )
    told = [_describe_shift(game, shift) for shift in changes[:MAX_DESCRIBED_SHIFT_COUNT]]
    if more := len(changes) - len(told):
        told.append(f"and {more} more")
    choices = tuple(_generate_recovery_choices(standing, seen))
    way = f'Put the pieces back, or choose "{choices[0].words}".' if choices else "Put the pieces back."
    return Verdict(
        Kind.LOST,
        f"The table no longer matches the game: {'; '.join(told)}. {way}",
        put_back=arrows(game, observed, seen, standing.table),
        choices=choices,
        cells=observed.against(position.bags),
    )


def _generate_recovery_choices(standing: Standing, seen: Bags) -> Iterator[Choice]:
    position = standing.position
    if earlier := next((at for at in position.back() if at.bags == seen), None):
        yield Choice(f"Go back to before move {earlier.length + 1}", earlier)
    # A game with a guide has had the rest of its turn searched already, and no roll is guessed.
    guided = position.game.guide(position.state, seen)
    for after in () if guided else find_unseen_runs(position, seen)[:1]:
        yield Choice(", then ".join(played.action.words for played in after.since(position.length)), after)
    foul = standing.fault and standing.fault.verdict.kind is Kind.ILLEGAL
    if foul and (allowed := allowing(position, compute_shifts(position.game.board, position.bags, seen))):
        yield Choice("Let it stand", allowed)
    with suppress(Illegal):
        for edited in as_it_stands(position, seen):
            yield Choice(f"Go on from this table, {position.game.name(edited.turn)} to play", edited)


def _describe_shift(game: AnyGame, shift: Shift) -> str:
    pieces = game.describe(shift.tokens)
    if shift.source and shift.target:
        return f"{pieces} is on {shift.target}, not {shift.source}"
    return f"{pieces} is missing from {shift.source}" if shift.source else f"{pieces} has come onto {shift.target}"
