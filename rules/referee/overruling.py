"""The players have the last word. Until the table agrees with it, the referee only guides the pieces there."""

from dataclasses import replace

from rules.layout import find_differing_cells
from rules.reading import Reading
from rules.referee import messages
from rules.referee.card_changes import count_cards_at
from rules.referee.commits import accept
from rules.referee.eliminated import observe
from rules.referee.events import Overruled
from rules.referee.restore_steps import arrows
from rules.referee.standing import Standing
from rules.referee.verdicts import Kind, Verdict


def overrule(standing: Standing, ruling: Overruled) -> Standing:
    old, position = standing.position, ruling.position
    fresh = Standing(
        position,
        ruling.colours or standing.table,
        reading=standing.reading,
        denied=standing.denied,
        config=standing.config,
    )
    after = accept(
        replace(fresh, counted=count_cards_at(standing, position)), [position], observe(position, standing.reading)
    )
    if not standing.reading:
        return after
    if ruling.misread:
        told = replace(Reading.of(after.table), dice=standing.reading.dice, cards=standing.reading.cards)
        return replace(after, reading=told, denied=standing.denied or standing.reading, in_step=True)
    shared = old.shared_length(position)
    dropped = (at.bags for at in old.back() if at.length > shared)
    return _add_guidance(replace(after, abandoned=(*standing.abandoned, old.bags, *dropped)))


def restore_denied_reading(standing: Standing) -> Standing:
    """Players who called a reading wrong, and then enter what it showed, have nothing to move on the table."""
    reading = standing.denied
    if not reading or (observed := observe(standing.position, reading)).against(standing.position.bags):
        return standing
    if not (standing.ahead or standing.abandoned):
        return standing
    return replace(accept(replace(standing, reading=reading, denied=None), standing.lines, observed), in_step=True)


def continue_guiding(before: Standing, after: Standing, *, tapped: bool) -> Standing:
    """Lets `after` stand only if it is a tap, or a clear new move. What was taken back must not be played again."""
    if tapped:
        return _add_guidance(replace(after, abandoned=before.abandoned))
    onward = after.position.shared_length(before.position) == before.position.length
    if onward and after.in_step and after.position.bags not in before.abandoned:
        return replace(after, abandoned=())
    return _add_guidance(replace(before, reading=after.reading))


def _add_guidance(standing: Standing) -> Standing:
    position = standing.position
    observed = observe(position, standing.reading)
    # Hidden cells count as last seen, or a hand over the move would pass for its undoing.
    cells = find_differing_cells(observed.bags, position.bags)
    if position.outcome or not cells:
        return replace(accept(standing, standing.lines, observed), in_step=not cells)
    steps = arrows(position.game, observed, observed.bags, standing.table)
    notice = Verdict(Kind.UNFINISHED, messages.FOLLOW_THE_MARKS, put_back=steps, cells=cells)
    return replace(standing, notice=notice, in_step=False)
