"""How unlikely the evidence is under a hypothesis: the cells, the dice and the cards."""

from collections.abc import Iterable, Set
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import NamedTuple

from rules.game import Laid
from rules.layout import Bags, Shift, Side, compute_shifts
from rules.observation import Observation
from rules.pieces import Cell
from rules.position import Position
from rules.reading import CellHypothesis, Reading
from rules.referee.card_changes import Change, list_card_changes
from rules.referee.carrying import colours_agree
from rules.referee.eliminated import observe
from rules.referee.hypothesis import Hypothesis, OriginKind
from rules.referee.standing import Standing
from rules.referee.throws import ThrowKind

MAX_SUSPECT_PROBABILITY = 0.95
"""A cell that is read less surely than this may hold something else."""


class CellFit(NamedTuple):
    mismatches: frozenset[Cell]
    """The cells in sight whose likeliest content is not the position's."""

    cost: float

    distance: float
    """`cost` with each cell capped at 1: about how many cells have yet to change."""


class Evidence:
    """All that the referee has seen and not yet accounted for."""

    def __init__(self, standing: Standing, observed: Observation | None = None) -> None:
        """`observed` takes the place of the state's last reading."""
        self.standing, self.config, self.throws = standing, standing.config, standing.throws
        self.observed = observed or observe(standing.position, standing.reading)
        self.hidden = self.observed.hidden
        self._is_fixed = observed is not None
        self._observations = {frozenset(self.observed.gone): self.observed}
        self._fits: dict[Position, CellFit] = {}

    @cached_property
    def all_cards(self) -> list[Change]:
        """The cards and dominoes that have come or gone, those that cannot be read included."""
        return list_card_changes(self.standing) if self.observed.reading.cards is not None else []

    @cached_property
    def cards(self) -> list[Change]:
        return [change for change in self.all_cards if change.names]

    @cached_property
    def suspects(self) -> frozenset[Cell]:
        """The cells in sight that are read doubtfully."""
        in_sight = self.observed.reading.cells.keys() - self.hidden
        return frozenset(cell for cell in in_sight if self.observed.confidence(cell) < MAX_SUSPECT_PROBABILITY)

    @cached_property
    def seen_after_knockouts(self) -> Bags:
        """The likeliest table, read as if the players whom it shows to be out were out."""
        position = self.standing.position
        fallen = position.game.fallen(position.state, self.observed.over(position.bags))
        return self._observe_without(fallen).over(position.bags)

    @cached_property
    def visited_turn_count(self) -> float:
        """How many turns the hand visits or a gap in the video can account for."""
        standing = self.standing
        return inf if standing.unwatched else standing.visit_count or 0

    @cached_property
    def may_hide_moves(self) -> bool:
        """Whether there were more hand visits than the search can surely account for."""
        position, visit_count = self.standing.position, self.standing.visit_count or 0
        # A game's own plans are complete only for one turn.
        is_planned = visit_count > 1 and position.game.plans(position.state, position.bags) is not None
        return is_planned or visit_count > self.config.max_certain_visit_count

    def observe(self, position: Position) -> Observation:
        """Return the reading as `position` sees it: a knock-out changes what the colours mean."""
        return self._observe_without(position.game.fallen(position.state, position.bags))

    def fit_cells(self, position: Position) -> CellFit:
        if (fit := self._fits.get(position)) is None:
            observed, bags = self.observe(position), position.bags
            mismatches = observed.against(bags)
            costs = [observed.compute_cell_cost(cell, bags) for cell in mismatches]
            fit = self._fits[position] = CellFit(mismatches, sum(costs), sum(min(cost, 1) for cost in costs))
        return fit

    def shows_move(self, cells: Iterable[Cell], position: Position) -> bool:
        """Return whether each of `cells` in sight plainly shows the change from the accepted table to `position`."""
        observed, before, config = self.observe(position), self.standing.position.bags, self.config
        return all(
            observed.compute_cell_cost(cell, position.bags) <= config.margin
            and observed.compute_completion_probability(cell, before, position.bags) >= config.min_accept_probability
            for cell in cells
            if cell not in self.hidden
        )

    def remove_flicker(self) -> Reading | None:
        """Return the reading with doubtful stray cells as the accepted table has them, or None if there are none."""
        position, observed = self.standing.position, self.observed
        mismatches = self.fit_cells(position).mismatches
        carried = {
            cell for it in self.list_shifts(position) if it.source and it.target for cell in (it.source, it.target)
        }
        strays = {
            it for it in mismatches - carried if observed.compute_cell_cost(it, position.bags) <= self.config.margin
        }
        if not strays or strays == mismatches:
            return None
        steady = {cell: (CellHypothesis(self.standing.table.get(cell, ())),) for cell in strays}
        return replace(observed.reading, cells={**observed.reading.cells, **steady})

    def list_shifts(self, position: Position) -> list[Shift]:
        """Return what has been carried where, if the table went from `position` to the likeliest one."""
        return compute_shifts(position.game.board, position.bags, self.observe(position).over(position.bags))

    def list_unused_cards(self, hypothesis: Hypothesis) -> list[Change]:
        used = hypothesis.used_cards if self.cards else frozenset()
        return [change for change in self.cards if change not in used]

    def compute_throw_cost(self, hypothesis: Hypothesis) -> float:
        """Return the cost of the throws that `hypothesis` takes for no roll."""
        ignored = self.throws[hypothesis.throw_count :]
        if any(throw.is_firm for throw in ignored):
            return self.config.ignored_throw_cost * sum(throw.is_firm for throw in ignored)
        return self.config.next_action_cost * any(throw.kind is ThrowKind.SCATTERED for throw in ignored)

    def compute_cost(self, hypothesis: Hypothesis) -> float:
        """Return the total cost if `hypothesis` is all that happened, or infinity if that is implausible."""
        if hypothesis.needs_move or any(laid.cell for laid, _ in hypothesis.unseen_steps):
            return inf
        cell_cost, unused = self.fit_cells(hypothesis.position).cost, self.list_unused_cards(hypothesis)
        if cell_cost > self.config.max_misread_cost or any(change.is_likely for change in unused):
            return inf
        if hypothesis.move_count and not hypothesis.cards and hypothesis.position.bags == self.standing.position.bags:
            return inf  # Moves that cancel out would fit any table.
        if hypothesis.origin.kind is OriginKind.ACCEPTED:
            actions = hypothesis.position.since(hypothesis.origin.position.length)
            if not colours_agree(actions, hypothesis.position, self.standing.table, self.observed):
                return inf
        card_cost = self.config.ignored_card_cost * len(unused) + self.compute_placement_cost(hypothesis)
        return hypothesis.cost + cell_cost + card_cost + self.compute_throw_cost(hypothesis)

    def compute_placement_cost(self, hypothesis: Hypothesis) -> float:
        """Return the cost of the pyramids that are seen on one domino, and that `hypothesis` puts on another."""
        if not hypothesis.move_count or not (cards := self.observed.reading.cards):
            return 0.0
        names = {serial: laid.name for serial, laid in self.standing.counted.items()}
        names |= {change.serial: name for change, name in hypothesis.cards}
        lying = hypothesis.position.game.lying(hypothesis.position.state)
        carrying = (card for card in cards if card.carries and card.cell in hypothesis.touched)
        misplaced = (lying.get(Laid(names.get(card.serial, ""), card.cell)) != card.carries for card in carrying)
        return self.config.misplaced_pyramid_cost * any(misplaced)

    def _observe_without(self, fallen: Set[Side]) -> Observation:
        key = frozenset(fallen)
        if key not in self._observations and not self._is_fixed:
            self._observations[key] = observe(self.standing.position, self.standing.reading, key)
        return self._observations.get(key, self.observed)
