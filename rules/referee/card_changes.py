"""Keeps count of cards and dominoes: which of those in view the game has taken in, and which are news."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from rules.actions.rearranging import Rearrangement
from rules.game.cards import CardsSeen, Laid
from rules.pieces import Cell
from rules.position import Position
from rules.reading import FACE_DOWN, Card
from rules.referee.standing import Standing

MIN_CARD_PROBABILITY = 0.8
"""A name that is less likely than this is asked about."""

MIN_NAME_PROBABILITY = 0.03
MIN_LIKELY_PROBABILITY = 0.5
NO_PLAY = Laid("")


@dataclass(frozen=True, eq=False)
class Change:
    """A card or a domino that has come, or gone."""

    serial: int
    cell: Cell | None
    names: Mapping[str, float]
    """The chance of each name that the game allows, likeliest first. There are none if it could not be read."""

    look: int = 0
    lifted: bool = False

    back: bool = False
    """On the discard pile, what seems a back is no play. But it may be a picture card, which a tap will name."""

    @property
    def is_unread(self) -> bool:
        return not (self.names or self.back)

    @property
    def name(self) -> str:
        return next(iter(self.names), "")

    @property
    def is_likely(self) -> bool:
        return self.names.get(self.name, 0) >= MIN_LIKELY_PROBABILITY

    @property
    def is_sure(self) -> bool:
        return self.names.get(self.name, 0) >= MIN_CARD_PROBABILITY


Step = tuple[Laid, bool]
"""One thing that an action does with a card or a domino, and whether that is to lift it."""


def steps_of(after: Position) -> list[Step]:
    """Of the last action. A card that is turned up is laid anew, and its back is not missed."""
    if not (after.before and after.last) or isinstance(after.last.action, Rearrangement):
        return []
    game = after.game
    was, now = game.lying(after.before.state).keys(), game.lying(after.state).keys()
    come = [*map(Laid, game.discarded(after.last.action)), *sorted(now - was)]
    return [*((each, False) for each in come), *((each, True) for each in sorted(was - now) if each.name != FACE_DOWN)]


def shows_step(change: Change, step: Step) -> bool:
    return (change.cell, change.lifted) == (step[0].cell, step[1]) and step[0].name in change.names


def summarize_changes(changes: Sequence[Change]) -> CardsSeen:
    return CardsSeen(
        [change.name for change in changes if not change.cell],
        [Laid(change.name, change.cell) for change in changes if change.cell and not change.lifted],
        [Laid(change.name, change.cell) for change in changes if change.lifted],
    )


def list_card_changes(standing: Standing) -> list[Change]:
    """What the game has yet to take in, oldest first."""
    position, counted, cards = standing.position, recognize_cards(standing), _get_cards_in_view(standing)
    deck, lying = position.game.deck(position.state), position.game.lying(position.state)
    changes = []
    for card in sorted((card for card in cards if card.serial not in counted), key=lambda card: card.serial):
        possible = (pair for pair in card.names if pair[1] >= MIN_NAME_PROBABILITY and pair[0] in deck)
        names = {name: chance for name, chance in possible if Laid(name, card.cell) not in lying}
        changes.append(Change(card.serial, card.cell, names, card.look, back=_is_back(card) and not card.cell))
    there = {counted.get(card.serial) for card in cards}
    gone = {laid: serial for serial, laid in counted.items() if laid in lying and laid not in there}
    places = position.game.card_places
    if places and places.dominoes:
        changes += [Change(serial, laid.cell, {laid.name: 1}, lifted=True) for laid, serial in gone.items()]
    return changes


def recognize_cards(standing: Standing) -> dict[int, Laid]:
    """`standing.counted`, with all else in view that is no news: what the game already has, and foreign cards."""
    position, game = standing.position, standing.position.game
    lying, deck = game.lying(position.state), game.deck(position.state)
    counted = {serial: laid for serial, laid in standing.counted.items() if laid in lying or not laid.cell}
    cards = _get_cards_in_view(standing)
    unclaimed = lying.keys() - {counted.get(card.serial) for card in cards}
    for card in sorted((card for card in cards if card.serial not in counted), key=lambda card: -card.chance):
        if card.cell:
            here = sorted(laid for laid in unclaimed if laid.cell == card.cell)
            if known := _match_lying_card(here, card, alone=bool(game.card_places and game.card_places.cards)):
                counted[card.serial] = known
                unclaimed.discard(known)
        elif owed := _match_tapped_card(standing, counted, card):
            counted[card.serial] = owed
        elif card.chance >= MIN_LIKELY_PROBABILITY and card.names[0][0] not in deck and not _is_back(card):
            counted[card.serial] = NO_PLAY
    return counted


def count_cards_at(standing: Standing, position: Position) -> Mapping[int, Laid]:
    """The count once the game stands there, however it got there: a card that was misread takes the name tapped."""
    if not _get_cards_in_view(standing):
        return standing.counted
    counted, changes = recognize_cards(standing), list_card_changes(standing)
    shared = standing.position.shared_length(position)
    new = list(islice(position.back(), position.length - shared))[::-1]
    steps = [step for at in new for step in steps_of(at)]
    taken = _match_steps(changes, steps)
    counted |= {change.serial: laid for change, laid in taken.items() if not change.lifted}
    edited = shared < standing.position.length or any(at.last and type(at.last.action) is Rearrangement for at in new)
    latest = max((change.look for change in taken), default=-1)
    for change in changes:
        if change.lifted and (steps or edited):
            del counted[change.serial]
        elif change not in taken and not change.cell and (edited or change.look <= latest):
            counted[change.serial] = NO_PLAY
        elif change not in taken and standing.fault and change.look < latest:
            counted[change.serial] = NO_PLAY  # Play has gone on over it.
    return counted


def dismiss_cards(standing: Standing) -> Mapping[int, Laid]:
    """The count if nothing that is news was a play."""
    changes = list_card_changes(standing)
    gone = {change.serial for change in changes if change.lifted}
    counted = recognize_cards(standing) | {change.serial: NO_PLAY for change in changes}
    return {serial: laid for serial, laid in counted.items() if serial not in gone}


def _get_cards_in_view(standing: Standing) -> Sequence[Card]:
    return (standing.reading and standing.reading.cards) or ()


def _is_back(card: Card) -> bool:
    return bool(card.names) and card.names[0][0] == FACE_DOWN


def _match_lying_card(here: Sequence[Laid], card: Card, *, alone: bool) -> Laid | None:
    """Which of the things that the game has in its cell a card is. `alone` says that a cell holds only one."""
    named = (Laid(name, card.cell) for name, chance in card.names if chance >= MIN_NAME_PROBABILITY)
    if alone:
        return next((laid for laid in here if _is_back(card) or laid.name != FACE_DOWN), None)
    return next(
        (laid for laid in named if laid in here), here[0] if here and card.chance < MIN_LIKELY_PROBABILITY else None
    )


def _match_tapped_card(standing: Standing, counted: Mapping[int, Laid], card: Card) -> Laid | None:
    """A card that was tapped before it was laid down. Until its move is made, so may any be that cannot be read."""
    last = standing.position.last
    names = standing.position.game.discarded(last.action) if last else ()
    seen = {counted[other.serial].name for other in _get_cards_in_view(standing) if other.serial in counted}
    owed = [name for name in names if name not in seen]
    if named := next((name for name, chance in card.names if chance >= MIN_NAME_PROBABILITY and name in owed), None):
        return Laid(named)
    return NO_PLAY if owed and standing.ahead and (not card.names or _is_back(card)) else None


def _match_steps(changes: Sequence[Change], steps: Sequence[Step]) -> dict[Change, Laid]:
    """By name, and then whatever is left alone in the same place."""
    taken: dict[Change, Laid] = {}
    left = []
    for step in steps:
        if change := max(
            _generate_unmatched(changes, taken, step), key=lambda each: each.names.get(step[0].name, 0), default=None
        ):
            if shows_step(change, step):
                taken[change] = step[0]
            else:
                left.append(step)
    for step in left:
        free = list(_generate_unmatched(changes, taken, step))
        free = [change for change in free if change.look == free[-1].look]
        alike = [other for other in left if (other[0].cell, other[1]) == (step[0].cell, step[1])]
        if free:
            taken[free[-1]] = step[0] if len(free) == len(alike) == 1 else NO_PLAY
    return taken


def _generate_unmatched(changes: Sequence[Change], taken: Mapping[Change, Laid], step: Step) -> Iterator[Change]:
    return (each for each in changes if each not in taken and (each.cell, each.lifted) == (step[0].cell, step[1]))
