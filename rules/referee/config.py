"""Every prior cost, margin and limit of the referee."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RefereeConfig:
    """Costs are negative natural logarithms of odds against one legal move that was plainly seen, which costs 0."""

    # Margins between explanations.

    margin: float = 1.2
    """The lead that an explanation needs over every other. With less, the referee asks."""

    tie_margin: float = 0.05
    """Hypotheses with the same table and costs this close are asked about, if their difference matters."""

    alternative_margin: float = 0.3
    """Hypotheses with the same table and costs this close are all searched from at the next reading."""

    max_misread_cost: float = 4.6
    """A hypothesis whose table is less likely than this is neither offered nor remembered."""

    max_stray_cost: float = 2.3
    """The most that cells outside an accepted move may contradict it."""

    # Actions.

    silent_action_cost: float = 0.1
    """An action that leaves no trace, such as a pass."""

    next_action_cost: float = 0.25
    """A further action in one turn, or one that a throw or a card accounts for."""

    visited_turn_cost: float = 0.75
    """A further turn, if a hand visit or a gap in the video accounts for it."""

    unseen_turn_cost: float = 1.6
    """A further turn, if the number of hand visits is unknown."""

    unvisited_turn_cost: float = 3.3
    """A further turn, beyond the number of hand visits."""

    detour_cost: float = 0.7
    """Added to a further turn that moves a piece a second time, unless a visit accounts for it."""

    max_watched_gap_seconds: float = 4.0
    """If cells were out of sight for longer, hand visits may have been missed."""

    # Dice and cards.

    other_face_cost: float = 0.35
    """A doubtful die shows another face than its likeliest."""

    ignored_throw_cost: float = 3.5
    """A throw was no roll."""

    unseen_roll_cost: float = 1.75
    unseen_card_cost: float = 1.3

    ignored_card_cost: float = 0.7
    """Something that is less likely than not to be a given card was no play."""

    misplaced_pyramid_cost: float = 2.0
    """A pyramid is seen on another domino than the hypothesis says."""

    # Starting from another position than the accepted one.

    played_on_cost: float = 0.5
    """Play went on over a foul, a lost table or a question."""

    rewind_cost: float = 0.6
    """The players put the pieces back to an earlier position."""

    missed_action_cost: float = 1.0
    """The end of a turn was not seen."""

    replaced_move_cost: float = 1.3
    """The mover changed the last move."""

    rival_base_cost: float = 0.4
    rival_weight: float = 0.3
    """A rival costs `rival_base_cost` plus this share of what it lost by, since misreads are overconfident."""

    # What no legal history explains.

    partial_move_cost: float = 1.7
    violation_cost: float = 2.6

    extra_change_cost: float = 1.0
    """Each further piece that a violation moves or takes."""

    lost_cost: float = 25.0

    # Probabilities that a verdict needs of each cell, die or card.

    min_accept_probability: float = 0.6
    min_object_probability: float = 0.85
    min_restore_probability: float = 0.5
    min_die_probability: float = 0.7

    # Limits of the search.

    beam_widths: tuple[int, int] = (6, 40)
    """The first pass, and the second if that finds no single turn that fits."""

    guided_beam_widths: tuple[int, int] = (6, 20)
    max_hypothesis_count: int = 2500
    """The second pass stops after scoring this many, which bounds the time for a table that nothing explains."""

    max_depth: int = 14
    max_turn_count: int = 10

    max_certain_visit_count: int = 3
    """After more visits than this, the search may have missed a legal history, so nobody is accused."""

    moves_per_revisit: int = 3
    """A long run may move a piece a second time this often. With detours enough, any table is legal."""

    max_unseen_capture_count: int = 4
    """With more pieces gone in unseen turns, the players may be clearing up."""

    max_revision_depth: int = 10
    """How many actions back the record may be revised."""

    max_choice_count: int = 6


DEFAULT_CONFIG = RefereeConfig()
