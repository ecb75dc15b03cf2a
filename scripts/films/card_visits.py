"""Turns the steps of a game with cards or dominoes into hand visits. Nothing is tapped."""

from collections.abc import Iterator, Sequence
from itertools import chain, count, pairwise
from random import Random

import numpy as np

from rules.game import Laid
from rules.layout import compute_shifts
from rules.pieces import Piece
from rules.position import Position
from rules.reading import FACE_DOWN
from rules.referee import Kind, begin, steps_of
from rules.text.sides import parse_colours
from scripts.films.card_assets import CardAssets
from scripts.films.hand_visits import HandVisit
from scripts.films.scenario_steps import ScenarioStep, sample_illegal_table
from vision.cards.answers import JOKER
from vision.synthetic.cards.film import CardFilm, Deed
from vision.synthetic.film import Shot

_FIDGET_PROBABILITY, _CARDS_FIRST_PROBABILITY = 0.2, 0.5
_FAN_SPACING_MM = 21


class CardPerformer:
    def __init__(self, film: CardFilm, assets: CardAssets, rng: Random) -> None:
        self._film, self._assets, self._rng = film, assets, rng
        self._pile: list[int] = []
        self._keys = count()

    def generate_visits(self, steps: Sequence[ScenarioStep], foul_interval: int) -> Iterator[HandVisit]:
        """Yield the visits for `steps`. Each one's `shot` must be consumed before the next is requested."""
        film, rng, next_foul_index = self._film, self._rng, foul_interval // 2
        for number, (earlier, step) in enumerate(pairwise(steps), 1):
            before, after, side = earlier.position, step.position, earlier.position.turn % 2
            assert after.last
            if step.faces:
                yield HandVisit(film.throw(step.faces, side), Kind.LEGAL, after)
                continue
            if after.last.action.implied:
                continue
            if rng.random() < _FIDGET_PROBABILITY:
                yield HandVisit(self._sample_fidget(before, side), None, before)
            names = after.game.discarded(after.last.action)
            cards = self._discard_cards(names, side)
            has_effect = _get_visible_state(after) != _get_visible_state(before)
            foul = self._sample_foul(earlier, after, steps) if number > next_foul_index and has_effect else None
            if names and has_effect and (foul or rng.random() < _CARDS_FIRST_PROBABILITY):
                yield HandVisit(cards, None, before)
                cards = iter(())
            if foul:
                next_foul_index += foul_interval
                yield HandVisit(foul[0], Kind.ILLEGAL, before)
                yield HandVisit(foul[1], Kind.RESTORED, before)
            yield HandVisit(chain(cards, self._apply_effect(before, after, side)), Kind.LEGAL, after)
            if names and set(names) <= after.game.deck(after.state).keys():
                yield HandVisit(self._collect_discards(side), None, after)

    def _discard_cards(self, names: Sequence[str], side: int) -> Shot:
        """Yield the frames in which `names` are fanned onto the pile, so that a corner of each is visible."""
        rng, operations = self._assets.rng, []
        angle, middle = rng.uniform(0, 7), self._assets.pile + rng.uniform(-14, 14, 2)
        for index, name in enumerate(self._rng.sample(names, len(names))):
            self._pile.append(key := next(self._keys))
            spot = middle + np.array([np.cos(angle), np.sin(angle)]) * _FAN_SPACING_MM * (index - (len(names) - 1) / 2)
            operations.append(self._film.laying(key, self._assets.flat(name), spot, angle - 0.06 * index))
        if operations:
            yield from self._film.do([(middle, lambda: [operation() for _, operation in operations])], side)

    def _collect_discards(self, side: int) -> Shot:
        """Yield the frames in which the pile is removed for shuffling."""
        operations = [self._film.lifting(key) for key in self._pile]
        self._pile = []
        yield from self._film.do([(self._assets.pile, lambda: [operation() for _, operation in operations])], side)

    def _apply_effect(self, before: Position, after: Position, side: int) -> Shot:
        """Yield the frames that change the board of `before` into that of `after`."""
        film, game = self._film, after.game
        laid_before, laid_after = game.lying(before.state), game.lying(after.state)
        if not (game.card_places and game.card_places.dominoes):
            if operations := [self._place_card(laid) for laid in sorted(laid_after.keys() - laid_before.keys())]:
                yield from film.do(operations, side)
            if after.bags != before.bags:
                yield from film.move(begin(after).table, side, self._rng.choice([0.2, 0.2, 0.2, 1.8]))
            return
        operations = [film.perching(tile, None) for tile in laid_before if laid_before[tile] and tile not in laid_after]
        operations += [film.lifting(tile) for tile in laid_before if tile not in laid_after]
        for tile in (tile for tile in laid_after if tile not in laid_before):
            slots, rng = self._assets.slots(tile.cell or ""), self._assets.rng
            free = (s for s in slots if all(np.hypot(*(s - middle)) > 20 for _, middle, _ in film.flats.values()))
            angle = np.pi / 2 + np.pi * rng.integers(2) + rng.normal(0, 0.03)
            operations.append(film.laying(tile, self._assets.flat(*tile), next(free), angle))
        if operations:
            yield from film.do(operations, side)
        for tile in (tile for tile in laid_after if laid_after[tile] != laid_before.get(tile)):
            owner, size = game.players[list(game.board.cells).index(tile.cell or "")], laid_after[tile]
            yield from film.do([film.perching(tile, Piece(size, parse_colours(owner)[0]) if size else None)], side)

    def _place_card(self, card: Laid) -> Deed:
        rng, middle = self._assets.rng, self._film.studio.centre(card.cell or "")
        angle = np.pi * rng.integers(2) + rng.normal(0, 0.035)
        return self._film.laying(card.cell, self._assets.flat(card.name), middle + rng.normal(0, 1.5, 2), angle)

    def _sample_foul(
        self, earlier: ScenarioStep, after: Position, steps: Sequence[ScenarioStep]
    ) -> tuple[Shot, Shot] | None:
        """Return a foul and its undoing, or None: the effect of other cards, or a misplaced card or pyramid."""
        film, before, game = self._film, earlier.position, after.game
        side = before.turn % 2
        assert after.last
        if names := set(game.discarded(after.last.action)):
            legal_states = [
                _get_visible_state(before.after(action)) for action in game.actions_discarding(before.state, names)
            ]
            others = map(before.after, self._rng.sample(before.actions, min(len(before.actions), 12)))
            foul = next(
                (at for at in others if _get_visible_state(at) not in legal_states and _is_evident_foul(at, after)),
                None,
            )
            return (self._apply_effect(before, foul, side), self._apply_effect(foul, before, side)) if foul else None
        if [laid.name for laid, _ in steps_of(after)] == [FACE_DOWN]:
            excluded_cells = {cell for _, cell in game.lying(before.state)}.union(
                *(visit.cells for visit in before.actions)
            )
            cell = self._rng.choice(sorted(game.board.cells.keys() - excluded_cells) or [""])

            def lift_card() -> Shot:
                yield from film.do([film.lifting(cell)], side)

            return (film.do([self._place_card(Laid(FACE_DOWN, cell))], side), lift_card()) if cell else None
        table = None if steps_of(after) else sample_illegal_table(earlier, steps, self._rng)
        return (film.move(table, side), film.move(earlier.table, side)) if table else None

    def _sample_fidget(self, position: Position, side: int) -> Shot:
        """Return a harmless visit: a nudged card or tile, a hand laid face up, a stray card or a resting hand."""
        film, assets, rng = self._film, self._assets, self._rng
        unplayed = sorted(name for name in position.game.deck(position.state) if name != FACE_DOWN and ":" not in name)
        held = zip(rng.sample(unplayed, 3), (-_FAN_SPACING_MM, 0, _FAN_SPACING_MM), strict=True)
        options = [
            [film.laying(("hand", x), assets.flat(name), assets.hand + np.array([x, 0]), 0) for name, x in held],
            [],
        ]
        loose = [key for key, size in position.game.lying(position.state).items() if not size and key in film.flats]
        for key in (key for key in (*self._pile[-1:], *rng.sample(loose, min(len(loose), 1))) if key in film.flats):
            (flat, middle, angle), far = film.flats[key], 12 if key in self._pile else 1
            nudge = assets.rng.uniform(-1, 1, 3) * (far, 3 + far, 0.03 * far)
            options.append([film.laying(key, flat, middle + nudge[:2], angle + nudge[2])])
        if self._pile:
            self._pile.append(key := next(self._keys))
            options.append([film.laying(key, assets.flat(rng.choice([JOKER, FACE_DOWN])), assets.pile, rng.random())])
        operations = rng.choice(options)
        if self._pile and operations is not options[-1]:
            self._pile.pop()
        return (
            film.do(operations, side) if operations else film.rest(rng.choice(sorted(film.studio.board.cells)), 2, side)
        )


def _get_visible_state(position: Position) -> object:
    return position.bags, position.game.lying(position.state)


def _is_evident_foul(foul: Position, legal: Position) -> bool:
    """Return whether `foul` is visibly illegal. A lifted tile may only be held, unless the card requires a lift."""
    assert foul.before
    moves = compute_shifts(foul.game.board, foul.before.bags, foul.bags)
    lifts = [[lifted for laid, lifted in steps_of(each) if laid.cell] for each in (foul, legal)]
    return any(shift.target for shift in moves) or lifts[0] == [False] or lifts == [[True], [True]]
