"""The thresholds by which the tracker decides.

A `_log` value is a difference of log intensities, so 0.1 is about 10% of the brightness. A `_sigma` value is a multiple
of the measured noise. A `_widths` value is a multiple of a die's width.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class TrackerConfig:
    # Motion
    wake_fraction: float = 0.07
    """Change in a thumbnail pixel, over the mean brightness, at which a frame is processed."""
    max_sleep_seconds: float = 1
    """Interval at which a frame is processed even if its thumbnail is unchanged."""
    motion_detail_log: float = 0.03
    """Change of fine detail, above the noise, at which a pixel has moved."""
    same_pattern_correlation: float = 0.85
    """Local correlation of detail at which a change is one of light or focus."""
    min_band_log: float = 0.004
    """Mean change of the rows' gains between frames from which a lamp may be flickering."""
    band_mean_seconds: float = 3
    """Time over which each row's gain is averaged while a lamp flickers."""

    # Scheduling
    settle_seconds: float = 0.12
    """Time without motion after which the board is read."""
    slide_seconds: float = 0.4
    """The same, if motion continues where a change was just read."""
    max_slide_seconds: float = 6
    motion_timeout_seconds: float = 3
    """Time after which the board is read despite continuing motion."""
    blurred_ratio: float = 0.85
    """Sharpness, over the background's, below which the networks wait for up to `blur_timeout_seconds`."""
    blur_timeout_seconds: float = 2
    idle_interval_seconds: float = 0.2
    """Interval between the frames requested of a still table."""
    hand_interval_seconds: float = 0.13
    """The same while a hand covers `deep_hand_mm2` of the board, and so cannot leave at once."""
    deep_hand_mm2: float = 8000

    # Board pose
    search_interval_seconds: float = 0.3
    """Interval between searches for a lost board."""
    template_search_interval_seconds: float = 2
    """The same for a board that is found by its template, which costs more."""
    relocate_interval_seconds: float = 15
    """Interval at which a found board is located again, in case it creeps."""
    pose_tolerance_mm: float = 2
    """Corner displacement at which a newly located pose replaces the current one."""
    aligned_correlation: float = 0.9
    """Correlation of edges with the background below which the board may have moved."""
    stabilize_seconds: float = 2
    """Time without camera motion after which the pose is no longer followed from frame to frame."""
    table_margin_mm: float = 500
    """Maximum distance from the board at which dice, cards and reserves are observed."""

    # Occlusion
    new_edge_log: float = 0.025
    """Change of fine detail that no change of illumination causes."""
    occluded_pixel_log: float = 0.12
    """Difference from the background at which a pixel may be occluded."""
    same_surface_correlation: float = 0.7
    """Correlation of a region's detail with the background's at which only its illumination has changed."""
    min_fingers_mm2: float = 1500
    """Minimum area of fingers that reach over the board's edge."""
    min_hand_mm2: float = 6000
    max_stand_in_width_mm: float = 55
    """A still occluder that is narrower than this is a tall stand-in."""
    absorb_seconds: float = 0.4
    """Time without motion after which an occluder is tested for being the new background."""
    min_visit_seconds: float = 0.8
    resting_hand_seconds: float = 1.5
    """Time after which play may continue around a hand."""
    resting_arm_seconds: float = 4
    """Time after which a still object beside the board becomes background."""
    occluded_cell_fraction: float = 0.1
    long_occlusion_seconds: float = 4
    """Time after which the players are told that a cell is occluded."""
    max_shadow_tint_radians: float = 0.06
    max_shadow_log: float = 1.1
    arm_outline_log: float = 0.06
    """Mean gradient that an arm's outline adds to the table's."""

    # Changed cells
    faint_change_sigma: float = 2.5
    """Change in a cell at which it is read."""
    strong_change_sigma: float = 6
    """Change in a cell that only a piece causes."""
    unchanged_prior: float = 0.01
    """Probability that a cell holds something else although its pixels are unchanged."""
    faint_change_prior: float = 0.15
    touched_prior: float = 0.5
    """The same where a piece may only have been straightened."""
    strong_change_prior: float = 0.8

    # Reading cells
    confident_probability: float = 0.9
    """Probability below which a cell is uncertain, and is verified `verification_seconds` after it was accepted."""
    verification_seconds: float = 1.5
    single_pass_probability: float = 0.97
    """Probability from which a change is reported after one pass of the networks."""
    retry_probability: float = 0.85
    """Probability below which a reading waits `retry_seconds` for another pass."""
    retry_seconds: float = 0.13
    retry_drift: float = 0.15
    """Change of probability between passes at which a result has not converged."""
    default_pass_count: int = 2
    max_pass_count: int = 5
    setup_pass_count: int = 3
    """Passes over the whole board during set-up, `setup_interval_seconds` apart, while the camera settles."""
    setup_interval_seconds: float = 1
    sharper_ratio: float = 1.25
    """Gain in contrast at which another pass over the same object is new evidence."""
    reserve_settle_seconds: float = 0.5

    # Appearance
    independent_sample_count: float = 4
    """Number of independent pixels that one piece's silhouette is worth."""
    max_pixel_odds: float = 20
    """Bound on the likelihood ratio of one pixel, for a piece against the board."""
    changed_pixel_odds: float = 10
    """Likelihood ratio of a changed pixel, for a changed surface against an unchanged one."""
    min_changed_pixel_log: float = 0.05
    appearance_change_prior: float = 0.1
    """Probability that a cell holds something else, before its appearance is weighed."""
    min_stand_in_odds: float = 2.5
    """Median likelihood ratio of the starting pieces' pixels against the board at which they are taken to be there."""
    nudge_prior: float = 0.05
    """Probability that a piece is moved within its cell during a turn."""
    placement_spread_mm: float = 8
    """Standard deviation of a piece's distance from its cell's centre, along each axis."""
    appearance_decay: float = 0.7
    """Weight that earlier positions keep in the colour model when another is confirmed."""

    # A die
    min_die_corner_log: float = 0.02
    """Minimum gradient per pixel, in the flattest direction, on a die."""
    rolling_corner_fraction: float = 0.35
    """Fraction of that gradient that a die keeps under motion blur."""
    die_search_seconds: float = 0.19
    """Time without motion after which a region is searched for dice."""
    idle_die_search_seconds: float = 0.6
    """The same while the known dice lie untouched and nothing rolls."""
    die_retry_seconds: float = 0.4
    """Time without motion up to which the search is repeated during a throw."""
    die_rest_seconds: float = 0.26
    """Time without motion at which a die counts: a third of a second, less a frame."""
    die_probability: float = 0.5
    """Probability from which a detection is a die, and from which its face is legible."""
    confident_die_probability: float = 0.7
    unmoved_correlation: float = 0.7
    """Correlation with its template at which a visible die has not moved."""
    reappeared_correlation: float = 0.93
    """The same for a die that has been occluded."""
    held_fraction: float = 0.25
    """Fraction of the table round a die that a hand holding it covers."""
    held_timeout_seconds: float = 3
    """Time without motion at which a die counts although it seems to be in a hand."""

    # A throw
    same_position_widths: float = 0.3
    nudge_widths: float = 1.2
    """Distance within which a die with the same face was nudged."""
    scatter_widths: float = 0.7
    """Change in the distances between dice at which they were not slid together."""
    collision_widths: float = 4
    """Distance that a resting die travels when another hits it, within `collision_seconds`."""
    collision_seconds: float = 0.6
    hidden_die_timeout_seconds: float = 0.8
    """Maximum wait for a die that may be occluded, or may become legible."""
    next_die_timeout_seconds: float = 2
    roll_timeout_seconds: float = 5
    throw_priority_seconds: float = 0.9
    """Age at which a throw is reported ahead of a move that is still being read."""

    # Cards
    card_settle_seconds: float = 0.4
    card_change_log: float = 0.16
    card_timeout_seconds: float = 1
    """Maximum time for which a move waits for a card that the same hand has laid."""
