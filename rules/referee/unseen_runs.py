"""The search, for callers that have a table and no referee: which legal histories lead to it?"""

from rules.layout import Bags
from rules.observation import Observation
from rules.position import Position
from rules.referee.beam_search import search_histories
from rules.referee.history import play_forced_passes
from rules.referee.hypothesis import Origin
from rules.referee.likelihood import Evidence
from rules.referee.standing import Standing


def find_unseen_runs(position: Position, seen: Bags, *, may_guess_roll: bool = False) -> list[Position]:
    """Return the likeliest histories from `position` that end in `seen`. Cards are never guessed."""
    evidence = Evidence(Standing(position, {}), Observation.from_bags(position.game, seen))
    fits = [
        (cost, hypothesis.position)
        for cost, hypothesis in search_histories(evidence, [Origin(position)]).fits
        if hypothesis.move_count
        and (may_guess_roll or not hypothesis.rolls)
        and not any(played.action.picks for played in hypothesis.position.since(position.length))
    ]
    return [play_forced_passes(end) for cost, end in fits if cost <= fits[0][0] + evidence.config.tie_margin]
