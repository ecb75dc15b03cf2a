"""The one search: extends hypotheses from their origins, and scores each against the evidence."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from math import inf
from operator import itemgetter
from typing import NamedTuple

from rules.referee.hypothesis import Hypothesis, Origin, OriginKind
from rules.referee.likelihood import Evidence
from rules.referee.transitions import Transitions

GUIDE_TOLERANCE = 1.6
"""By how many actions a game's guide may overestimate what is left to do."""

FIRST_PASS_SPREAD = 2.0
"""The first pass drops hypotheses whose estimate is this much worse than the best."""


class DeferredOrigins(NamedTuple):
    """Origins that are built only if one that costs `min_cost` could still matter."""

    min_cost: float
    generate: Callable[[], Iterable[Origin]]


class Fit(NamedTuple):
    """A hypothesis that may be all that happened, with its total cost."""

    cost: float
    hypothesis: Hypothesis


class SearchResult(NamedTuple):
    fits: list[Fit]
    """Cheapest first."""

    hypotheses: list[Hypothesis]
    """All that were scored, whether they fit or not."""


def search_histories(
    evidence: Evidence, origins: Sequence[Origin], deferred: Sequence[DeferredOrigins] = (), fallback_cost: float = inf
) -> SearchResult:
    """Return the histories that could rival the best one, or an explanation that costs `fallback_cost`."""
    return _BeamSearch(evidence, fallback_cost).run(origins, deferred)


class _BeamSearch:
    def __init__(self, evidence: Evidence, fallback_cost: float) -> None:
        self.evidence, self.config, self.transitions = evidence, evidence.config, Transitions(evidence)
        self.cost_limit = fallback_cost + self.config.margin
        self.fits: list[Fit] = []
        self.scored: dict[int, Hypothesis] = {}
        self.children: dict[int, list[Hypothesis]] = {}
        self.cheapest: dict[Hashable, Hypothesis] = {}
        self.is_settled = False

    def run(self, origins: Sequence[Origin], deferred: Sequence[DeferredOrigins]) -> SearchResult:
        roots = self._create_roots(origins)
        late_roots: list[Hypothesis] | None = None
        is_guided = bool(roots and self.transitions.get_guide(roots[0]))
        for index, width in enumerate(self.config.guided_beam_widths if is_guided else self.config.beam_widths):
            beam = roots
            for depth in range(self.config.max_depth):
                beam = self._advance_beam(beam, width, FIRST_PASS_SPREAD if is_guided and not index else inf)
                if not depth:
                    if late_roots is None:
                        due = (group for group in deferred if group.min_cost < self.cost_limit)
                        late_roots = self._create_roots(origin for group in due for origin in group.generate())
                    beam += late_roots
                if not beam or (index and len(self.scored) > self.config.max_hypothesis_count):
                    break
            if self.is_settled:
                break
        fits = [fit for fit in self.fits if self.cheapest[_get_key(fit.hypothesis)] is fit.hypothesis]
        fits.sort(key=lambda fit: (round(fit.cost, 6), fit.hypothesis.action_count))
        return SearchResult(fits, list(self.scored.values()))

    def _create_roots(self, origins: Iterable[Origin]) -> list[Hypothesis]:
        roots = [root for root in map(Hypothesis.at, origins) if self._is_new(root)]
        for root in roots:
            self._score_hypothesis(root)
        return roots

    def _advance_beam(self, beam: Iterable[Hypothesis], width: int, spread: float) -> list[Hypothesis]:
        """Return the most promising `width` successors of `beam`."""
        # Hypotheses of one depth are peers, so a fit among them does not cut the others short.
        ranked, cost_limit = [], self.cost_limit
        for parent in beam:
            if parent.cost >= cost_limit:
                continue
            if id(parent) not in self.children:
                children = self.transitions.expand(parent, cost_limit)
                self.children[id(parent)] = [child for child in children if self._is_new(child)]
            guide = self.transitions.get_guide(parent)
            for child in self.children[id(parent)]:
                if guide and child.move_count:
                    remaining = guide(child.position.state)
                else:
                    remaining = 0 if guide else self.evidence.fit_cells(child.position).distance
                if not guide or child.is_leaf or child.move_count <= 1:
                    self._score_hypothesis(child)
                if not child.is_leaf and child.cost < self.cost_limit:
                    estimate = child.cost + remaining + len(self.evidence.list_unused_cards(child))
                    ranked.append((estimate, remaining if guide else 0, child))
        ranked.sort(key=itemgetter(0))
        kept = [
            (remaining, child) for estimate, remaining, child in ranked[:width] if estimate <= ranked[0][0] + spread
        ]
        for _, child in kept:
            self._score_hypothesis(child)
        return [child for remaining, child in kept if _can_finish(child, remaining)]

    def _is_new(self, hypothesis: Hypothesis) -> bool:
        key = _get_key(hypothesis)
        if key in self.cheapest and self.cheapest[key].cost <= hypothesis.cost + 1e-9:
            return False
        self.cheapest[key] = hypothesis
        return True

    def _score_hypothesis(self, hypothesis: Hypothesis) -> None:
        if id(hypothesis) in self.scored:
            return
        self.scored[id(hypothesis)] = hypothesis
        if (cost := self.evidence.compute_cost(hypothesis)) == inf:
            return
        self.fits.append(Fit(cost, hypothesis))
        # Once a plain history explains everything, longer ones could only leave the same table.
        is_exact = cost <= hypothesis.cost
        is_plain = not hypothesis.origin.announcement and self.evidence.visited_turn_count <= 2
        margin = (
            self.config.silent_action_cost + self.config.tie_margin if is_exact and is_plain else self.config.margin
        )
        self.cost_limit = min(self.cost_limit, cost + margin)
        self.is_settled |= is_exact and hypothesis.turn_count <= 1 and hypothesis.origin.kind is OriginKind.ACCEPTED


def _get_key(hypothesis: Hypothesis) -> Hashable:
    """Hypotheses with one key have the same future, so only the cheapest is kept."""
    is_own_story = hypothesis.origin.kind is OriginKind.PLAYED_ON and not hypothesis.action_count
    cards = hypothesis.used_cards if hypothesis.cards else None
    last = hypothesis.position.last if hypothesis.unseen_steps else None
    return hypothesis.position.state, hypothesis.throw_count, cards, last, hypothesis.needs_move, is_own_story


def _can_finish(hypothesis: Hypothesis, remaining: float) -> bool:
    """Return whether the dice leave about as many actions as the guide's estimate, `remaining`."""
    if remaining <= GUIDE_TOLERANCE or not (steps := hypothesis.position.steps):
        return True
    return remaining <= sum(not step.done for step in steps) + GUIDE_TOLERANCE
