"""One referee for every game: `begin` once, then `judge` each event.

standing = begin(Position.start(game), table)
standing, verdict = judge(standing, reading)
if standing.in_step:
    tracker.confirm(seating.for_tracker(standing.table))
"""

from rules.referee.adopting import allowing, as_it_stands, is_only_edited
from rules.referee.card_changes import steps_of
from rules.referee.config import RefereeConfig
from rules.referee.eliminated import observe
from rules.referee.events import Answer, Event, Overruled, Tapped, Waited
from rules.referee.history import generate_successors, play_forced_passes
from rules.referee.judge import begin, begin_again, guide_pieces, judge
from rules.referee.restore_steps import arrows
from rules.referee.standing import Standing
from rules.referee.unseen_runs import find_unseen_runs
from rules.referee.verdicts import Arrow, Choice, Kind, Topic, Verdict
from rules.referee.view import RefereeView

__all__ = [
    "Answer",
    "Arrow",
    "Choice",
    "Event",
    "Kind",
    "Overruled",
    "RefereeConfig",
    "RefereeView",
    "Standing",
    "Tapped",
    "Topic",
    "Verdict",
    "Waited",
    "allowing",
    "arrows",
    "as_it_stands",
    "begin",
    "begin_again",
    "find_unseen_runs",
    "generate_successors",
    "guide_pieces",
    "is_only_edited",
    "judge",
    "observe",
    "play_forced_passes",
    "steps_of",
]
