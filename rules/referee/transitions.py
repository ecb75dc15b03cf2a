"""The transition model: the ways to extend a hypothesis by one action, each at its prior cost."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from math import log

from rules.errors import Illegal, Unreadable
from rules.game import Action
from rules.layout import find_differing_cells
from rules.position import Position
from rules.referee.card_changes import Change, Step, shows_step, steps_of
from rules.referee.hypothesis import AssumedRoll, Hypothesis, OriginKind
from rules.referee.likelihood import Evidence
from rules.referee.rolls import generate_roll_variants
from rules.referee.throws import Faces, Throw, ThrowKind, generate_faces
from rules.referee.verdicts import Topic

Guide = Callable[[Hashable], float]

SHORT_RUN_TURN_COUNT = 2
"""This turn and one reply: the limit from a doubtful origin, and in games where a longer run fits nearly any table."""

MAX_DETOUR_COUNT, MAX_REVISIT_COUNT = 3, 2
MAX_COSTED_ACTION_COUNT = 4
"""Further actions in one run are nearly free, or a long legal turn would look like a foul."""


class Transitions:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.config = evidence, evidence.config
        self._guides: dict[Position, Guide | None] = {}

    def get_guide(self, hypothesis: Hypothesis) -> Guide | None:
        """Return the game's estimate of the actions left in the current turn of `hypothesis`, if it has one."""
        start = hypothesis.turn_start
        if start not in self._guides:
            self._guides[start] = start.game.guide(start.state, self.evidence.seen_after_knockouts)
        return self._guides[start]

    def expand(self, hypothesis: Hypothesis, cost_limit: float) -> list[Hypothesis]:
        """Return the successors of `hypothesis`. Those that must cost `cost_limit` or more may be left out."""
        if hypothesis.is_leaf or hypothesis.position.outcome:
            return []
        return [*self._generate_rolls(hypothesis, cost_limit), *self._generate_moves(hypothesis, cost_limit)]

    # Moves.

    def _generate_moves(self, hypothesis: Hypothesis, cost_limit: float) -> Iterator[Hypothesis]:
        evidence, position = self.evidence, hypothesis.position
        mismatches = evidence.fit_cells(position).mismatches
        has_cards = bool(evidence.list_unused_cards(hypothesis))
        step_cost = min(self._price_move(hypothesis), self.config.next_action_cost if has_cards else cost_limit)
        may_move = (
            (mismatches or evidence.suspects or has_cards)
            and hypothesis.cost + step_cost < cost_limit
            and (hypothesis.is_turn_paid or hypothesis.turn_count < self._get_turn_limit(hypothesis))
        )
        if not may_move:
            if evidence.throws[hypothesis.throw_count :] or hypothesis.needs_move:
                silent = position.game.actions_near(position.state, frozenset())
                yield from (self._add_action(hypothesis, action) for action in silent if action.implied)
            return
        children = [self._add_action(hypothesis, action) for action in self._propose_actions(hypothesis)]
        children = [child for child in children if self._is_admissible(child)]
        plans = None if hypothesis.move_count else position.game.plans(position.state, evidence.seen_after_knockouts)
        if plans is None:
            yield from children
            return
        yield from (child._replace(is_leaf=True) for child in children)
        if all(evidence.fit_cells(child.position).mismatches for child in children):
            for plan in sorted(plans, key=len):
                planned = hypothesis
                for action in plan:
                    planned = self._add_action(planned, action)
                if planned.move_count:
                    yield planned._replace(is_leaf=True, needs_move=False)

    def _propose_actions(self, hypothesis: Hypothesis) -> Iterable[Action]:
        evidence, position, game = self.evidence, hypothesis.position, hypothesis.position.game
        # With visits enough, a piece may have gone and come back, which no cell shows.
        may_return = not hypothesis.move_count and (evidence.standing.visit_count or 0) > SHORT_RUN_TURN_COUNT
        if self.get_guide(hypothesis) or (may_return and not game.card_places):
            return position.actions
        cells = evidence.fit_cells(position).mismatches
        if hypothesis.turn_count < SHORT_RUN_TURN_COUNT:
            cells |= evidence.suspects | hypothesis.touched | evidence.hidden
        if not (evidence.cards or self._may_lack_discard):
            return game.actions_near(position.state, cells)
        names = self._discard_names - {name for _, name in hypothesis.cards}
        is_read = any(change.is_sure for change in evidence.cards)
        near = () if is_read else game.actions_near(position.state, cells)
        return chain(game.actions_discarding(position.state, names), near)

    @cached_property
    def _discard_names(self) -> set[str]:
        position = self.evidence.standing.position
        if self._may_lack_discard:
            return set(position.game.deck(position.state))
        return {name for change in self.evidence.cards if not change.cell for name in change.names}

    @cached_property
    def _may_lack_discard(self) -> bool:
        """A tile was laid or a pyramid moved in a game where each needs a card, and none was read."""
        evidence, position = self.evidence, self.evidence.standing.position
        places = position.game.card_places if evidence.observed.reading.cards is not None else None
        if not (places and places.discards and places.dominoes) or any(not card.cell for card in evidence.cards):
            return False
        is_laid = any(not change.lifted for change in evidence.cards)
        return is_laid or any(shift.target for shift in evidence.list_shifts(position))

    def _get_turn_limit(self, hypothesis: Hypothesis) -> int:
        game, origin = hypothesis.position.game, hypothesis.origin
        is_doubtful = origin.kind is not OriginKind.ACCEPTED and (origin.announcement or not origin.remark)
        is_short = is_doubtful or game.hides_pieces or self.get_guide(hypothesis)
        return SHORT_RUN_TURN_COUNT if is_short else self.config.max_turn_count

    def _price_move(self, hypothesis: Hypothesis) -> float:
        """Return the cost of the next move, apart from any detour."""
        config, evidence = self.config, self.evidence
        if not hypothesis.move_count:
            return 0.0
        if hypothesis.is_turn_paid:
            is_long = hypothesis.move_count >= MAX_COSTED_ACTION_COUNT
            return 1.1 * config.tie_margin if is_long else config.next_action_cost
        if hypothesis.turn_count + 1 <= evidence.visited_turn_count:
            return config.visited_turn_cost
        standing = evidence.standing
        is_counted = standing.visit_count is not None and standing.unseen_seconds <= config.max_watched_gap_seconds
        return config.unvisited_turn_cost if is_counted else config.unseen_turn_cost

    def _add_action(self, hypothesis: Hypothesis, action: Action) -> Hypothesis:
        config, evidence, before = self.config, self.evidence, hypothesis.position
        after = before.apply_legal(action)
        is_same_turn = after.turn == before.turn
        turn_start = hypothesis.turn_start if is_same_turn else after
        changed = find_differing_cells(before.bags, after.bags)
        steps = steps_of(after) if evidence.cards or self._may_lack_discard else []
        if not (changed or steps):
            return hypothesis._replace(
                position=after,
                cost=hypothesis.cost + config.silent_action_cost,
                turn_start=turn_start,
                is_turn_paid=hypothesis.is_turn_paid and is_same_turn,
                needs_move=True,
            )
        cards, unseen_steps = self._match_cards(hypothesis, steps) if steps else ((), ())
        is_new_turn = not hypothesis.move_count or not (hypothesis.is_turn_paid or cards)
        cost = min(self._price_move(hypothesis), config.next_action_cost) if cards else self._price_move(hypothesis)
        cost += sum(log(change.names[change.name] / change.names[name]) for change, name in cards)
        cost += config.unseen_card_cost * bool(unseen_steps)
        is_detour = is_revisit = False
        if is_new_turn and hypothesis.move_count:
            is_revisit = bool(action.cells) and action.cells[0] in hypothesis.touched - hypothesis.origin.touched
            cost += config.detour_cost * (is_revisit and hypothesis.turn_count + 1 > evidence.visited_turn_count)
            is_revisit &= len(after.bags) >= len(before.bags) and hypothesis.turn_count >= (
                evidence.standing.visit_count or 0
            )
            is_detour = evidence.fit_cells(after).distance >= evidence.fit_cells(before).distance
        return hypothesis._replace(
            position=after,
            cost=hypothesis.cost + cost,
            turn_start=turn_start,
            move_count=hypothesis.move_count + 1,
            turn_count=hypothesis.turn_count + is_new_turn,
            detour_count=hypothesis.detour_count + is_detour,
            revisit_count=hypothesis.revisit_count + is_revisit,
            is_turn_paid=is_same_turn,
            touched=hypothesis.touched | changed,
            unconfirmed=changed | hypothesis.unconfirmed if hypothesis.is_turn_paid else changed,
            cards=hypothesis.cards + cards,
            unseen_steps=unseen_steps,
            needs_move=False,
            is_leaf=bool(unseen_steps),
        )

    def _is_admissible(self, child: Hypothesis) -> bool:
        """Cards are never guessed in a long run, nor for an action that shows nothing else."""
        last = child.position.last
        if last and last.action.picks and child.turn_count > SHORT_RUN_TURN_COUNT:
            return False
        if child.revisit_count > MAX_REVISIT_COUNT:
            return False
        return child.detour_count <= MAX_DETOUR_COUNT and not (
            child.unseen_steps and not (child.cards or child.touched)
        )

    def _match_cards(
        self, hypothesis: Hypothesis, steps: Iterable[Step]
    ) -> tuple[tuple[tuple[Change, str], ...], tuple[Step, ...]]:
        """Return the card changes that show `steps`, and the steps that none shows. Discards count in their order."""
        since = max((change.look for change, _ in hypothesis.cards if not change.cell), default=0)
        free = [change for change in self.evidence.list_unused_cards(hypothesis) if change.cell or change.look >= since]
        matched, unseen = dict[Change, str](), []
        for step in steps:
            fitting = [change for change in free if change not in matched and shows_step(change, step)]
            if fitting:
                matched[max(fitting, key=lambda change: (change.names[step[0].name], -change.look))] = step[0].name
            else:
                unseen.append(step)
        return tuple(matched.items()), tuple(unseen)

    # Rolls.

    def _generate_rolls(self, hypothesis: Hypothesis, cost_limit: float) -> Iterator[Hypothesis]:
        evidence, position, roll = self.evidence, hypothesis.position, hypothesis.position.roll
        if not roll:
            if evidence.compute_throw_cost(hypothesis) and hypothesis.rolls and hypothesis.move_count:
                yield from self._generate_shorter_turns(hypothesis)
            return
        if roll.laid:
            yield from self._generate_laid_rolls(hypothesis)
            return
        for index in range(hypothesis.throw_count, len(evidence.throws)):
            throw = evidence.throws[index]
            if throw.die_count == roll.count and not throw.is_incomplete:
                yield from self._generate_seen_rolls(hypothesis, throw, index + 1)
            if throw.is_used or (throw.is_firm and not throw.is_doubtful):
                break
        if evidence.fit_cells(position).mismatches and not any(
            it.throw.kind is ThrowKind.UNSEEN for it in hypothesis.rolls
        ):
            cost = self._unseen_roll_cost + (self._price_move(hypothesis) + self.config.detour_cost) * bool(
                hypothesis.move_count
            )
            if hypothesis.cost + cost < cost_limit and not (hypothesis.move_count and self.get_guide(hypothesis)):
                yield from self._generate_unseen_rolls(hypothesis, cost)

    def _generate_seen_rolls(self, hypothesis: Hypothesis, throw: Throw, throw_count: int) -> Iterator[Hypothesis]:
        position, config = hypothesis.position, self.config
        # A throw that was waiting for this very action, such as a card or a row of dice, needs no move to confirm it.
        is_awaited = bool(hypothesis.action_count and position.before and position.last) and (
            throw.game_length == hypothesis.origin.position.length and _calls_for_roll(position)
        )
        needs_move = throw.kind is ThrowKind.TENTATIVE and not is_awaited
        extra_cost = config.silent_action_cost * (2 if needs_move else -(throw.kind is ThrowKind.TENTATIVE))
        for faces, cost in generate_faces(throw, position, config):
            if child := self._add_roll(hypothesis, throw, faces, cost + extra_cost):
                yield child._replace(throw_count=throw_count, needs_move=needs_move)

    def _generate_unseen_rolls(self, hypothesis: Hypothesis, cost: float) -> Iterator[Hypothesis]:
        position, config = hypothesis.position, self.config
        assert position.roll
        unknown = Throw((), position.roll.count, ThrowKind.UNSEEN, is_doubtful=True)
        options = [(unknown, faces, cost) for faces in position.game.possible_rolls(position.state)]
        if position.roll.best:
            options = [(unknown, position.roll.best, cost)]
            dice = self.evidence.observed.reading.dice
            if len(dice) == position.roll.count and all(die.chance >= config.min_die_probability for die in dice):
                lying = Throw(dice, len(dice), ThrowKind.UNSEEN)
                options.insert(0, (lying, tuple(die.face for die in dice), cost - config.silent_action_cost))
        for throw, faces, option_cost in options:
            if child := self._add_roll(hypothesis, throw, faces, option_cost):
                yield child._replace(needs_move=child.position.bags == position.bags, unconfirmed=frozenset())

    @cached_property
    def _unseen_roll_cost(self) -> float:
        config, evidence, notice = self.config, self.evidence, self.evidence.standing.notice
        if notice and notice.topic is Topic.UNSEEN_ROLL:
            return config.played_on_cost
        # A throw that came with the move is far more likely to be the roll that the move is meant to use.
        has_throw = any(throw.is_firm for throw in evidence.throws)
        is_contradicted = has_throw and evidence.visited_turn_count < config.max_certain_visit_count
        return config.unseen_roll_cost + config.violation_cost * is_contradicted

    def _generate_shorter_turns(self, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        """The next throw shows that the turn is over, as it would be had its doubtful roll been another."""
        roll = hypothesis.rolls[-1]
        if roll.throw.kind is ThrowKind.UNSEEN and not self.evidence.fit_cells(hypothesis.position).mismatches:
            for faces, _, variant in generate_roll_variants(roll, hypothesis.position, self.config):
                if variant.roll:
                    rolls = (*hypothesis.rolls[:-1], roll._replace(faces=faces))
                    yield hypothesis._replace(position=variant, rolls=rolls, turn_start=variant, is_turn_paid=False)

    def _generate_laid_rolls(self, hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        position, dice = hypothesis.position, self.evidence.observed.reading.dice
        die_counts = Counter(die.cell for die in dice)
        clear = (die for die in dice if die_counts[die.cell] == 1 and die.chance >= self.config.min_die_probability)
        for action in position.game.laid_rolls(position.state, {die.cell: die.face for die in clear if die.cell}):
            after = position.apply_legal(action)
            if not self.evidence.fit_cells(after).mismatches:
                cost = hypothesis.cost - self.config.silent_action_cost
                yield hypothesis._replace(position=after, cost=cost, turn_start=after, needs_move=False)

    def _add_roll(self, hypothesis: Hypothesis, throw: Throw, faces: Faces, cost: float) -> Hypothesis | None:
        with suppress(Illegal, Unreadable):
            after = hypothesis.position.after_roll(faces)
            return hypothesis._replace(
                position=after,
                cost=hypothesis.cost + cost,
                turn_start=after,
                is_turn_paid=after.turn == hypothesis.position.turn,
                unconfirmed=frozenset(),
                rolls=(*hypothesis.rolls, AssumedRoll(hypothesis, throw, faces)),
            )
        return None


def _calls_for_roll(position: Position) -> bool:
    """Return whether the last action is one that players often follow with a throw before it can be seen."""
    before, last = position.before, position.last
    return bool(before and last and (last.action.picks or (before.roll and before.roll.laid)))
