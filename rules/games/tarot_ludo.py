"""Tarot Ludo: a race in which discards of one suit take the place of the die."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import combinations, groupby, islice

from rules.about import About, Option, Rule
from rules.actions.virtual_cards import VirtualPlay
from rules.boards.ludo import LUDO, PATHS
from rules.errors import Illegal, Unreadable
from rules.game import Action, CardsSeen
from rules.games import lessons
from rules.layout import NOBODY, Bags, Shift, Side, find_moving_sides
from rules.parts.cards import Card, Deck, Piles
from rules.parts.track import POOL, Race, Runner, Runners, Track
from rules.parts.trees import SIZES
from rules.pieces import Cell, Size
from rules.reading import CardPlaces

INITIAL_HAND_SIZE, MAX_HAND_SIZE, MAX_DISCARD_SIZE = 3, 5, 3
LAST_STEP = 56
MAX_OFFERED_DISCARDS = 6
"""The number of discards that are offered for a move that the camera has seen."""

PASS = Action("pass", "Has no card to enter with, and passes", implied=True)

_RANKS = {**{str(value): str(value) for value in range(1, 11)}, "Jack": "J", "Knight": "N", "Queen": "Q", "King": "K"}
DECK = Deck(
    [
        *(
            Card(suit, value, rank, letter + suit[0])
            for suit in ("wands", "cups", "swords", "pentacles")
            for value, (rank, letter) in enumerate(_RANKS.items(), 1)
        ),
        *(Card("trumps", value, str(value), f"t{value}") for value in range(1, 22)),
        Card("trumps", 22, "Fool", "t0"),
    ],
    "7c, Jw, Ns, 10p or t21",
)

_ORDINARY_SUITS = {"wands": "clubs", "cups": "hearts", "swords": "spades", "pentacles": "diamonds"}
_INDICES = {
    card.notation: f"{card.notation[1:]}x"
    if card.suit == "trumps"
    else ("A" if card.value == 1 else card.notation[:-1]) + _ORDINARY_SUITS[card.suit][0]
    for card in DECK.cards
}
"""What the camera reads in each card's corner."""
BY_INDEX = {_INDICES[card.notation]: card for card in DECK.cards}
_DECKS = {"tarot": "78 tarot cards", "ordinary": "52 ordinary cards, with no knights or trumps"}

Discard = tuple[Card, ...]


@dataclass(frozen=True)
class State:
    """The state of a game. The side that is due has already drawn."""

    runners: Runners
    hands: tuple[int, ...]
    piles: Piles
    turn: Side = 0


class TarotLudo(Race[State]):
    about = About(
        id="tarot-ludo",
        title="Tarot Ludo",
        credit='From the "Pyramids" collection at nerderium.com; the title and the player count are ours',
        summary="Ludo played with tarot cards: discard one suit, and move by its total.",
        equipment="A ludo board, a tarot deck of 78 cards, and a trio for each player",
        needs="Ludo board, tarot deck",
        minutes="20-40",
        lesson=lessons.TAROT_LUDO,
        printed_deck="tarot-deck",
        player_counts=(2, 3, 4),
        options=(Option("deck", "The deck", tuple(_DECKS), advanced=True, words=_DECKS),),
        setup=(
            "Take a corner each, clockwise in turn order. Two players sit opposite each other.",
            "Keep your trio in your yard, off the track. Deal three cards each.",
            "Play cards face up beside the middle of one side of the board, with a corner of each showing.",
            "The camera reads our printed deck. With a tarot of your own, tap each card the first time it is played.",
            "An ordinary deck will do, under the option for it: clubs are wands, hearts cups, spades swords, and "
            "diamonds pentacles.",
        ),
        sheet=(
            Rule("Draw a card, then discard one to three cards of one suit and apply them."),
            Rule("Jack is 11, Knight 12, Queen 13, King 14. Trumps are a fifth suit; the Fool is 22.", house=True),
            Rule("The discard moves one pyramid by its total: 51 steps round, then up your column.", house=True),
            Rule("Instead, a discard with a court card or a trump may enter a pyramid on step 1.", house=True),
            Rule("Opposing pyramids that you land on must start again."),
            Rule("Your own pyramids may share a square, and move one at a time.", house=True),
            Rule("A pyramid stops on the square outside its home, and needs a further move to enter."),
            Rule("With no playable cards, pass, and discard down to five."),
            Rule("Only a player with no pyramid on the board may pass, and never throws a court or trump.", house=True),
            Rule("The first with all three pyramids home wins."),
            Rule(
                "The source has a table of card combinations, which our copy lacks. The card values and totals here "
                "take its place, and they make a pass far rarer.",
                house=True,
            ),
        ),
    )
    board = LUDO
    trios = 1
    finished = "home"
    card_places = CardPlaces(discards=True)

    @cached_property
    def track(self) -> Track:
        return Track(PATHS[::2] if len(self.players) == 2 else PATHS[: len(self.players)])

    def start(self) -> State:
        count = len(self.players)
        extras = (card for card in DECK.cards if card.suit == "trumps" or card.rank == "Knight")
        absent = frozenset(extras if self._is_deck_ordinary else ())
        piles = Piles(len(DECK.cards) - len(absent) - INITIAL_HAND_SIZE * count, absent=absent)
        return _draw_card(State(self.track.create_runners(self.trios), (INITIAL_HAND_SIZE,) * count, piles))

    def actions(self, state: State) -> Iterator[Action]:
        yield from self._list_passes(state)
        for discard in _filter_holdable(state, _list_discards()):
            for runner in self._list_unfinished_runners(state):
                if step := _compute_target_step(runner, discard):
                    yield self._create_play_action(state, runner, step, discard)

    def actions_near(self, state: State, cells: frozenset[Cell]) -> Iterator[Action]:
        """Yield only the simplest few discards for each move within `cells`, since there are thousands."""
        yield from (action for action in self._list_passes(state) if action.implied)
        for runner in self._list_unfinished_runners(state):
            for step, discards in _group_discards_by_step(runner.step).items():
                if cells.issuperset(self.track.cells(runner.side, runner.step, step)):
                    likely = islice(_filter_holdable(state, discards), MAX_OFFERED_DISCARDS)
                    yield from (self._create_play_action(state, runner, step, discard) for discard in likely)

    def actions_to_offer(self, state: State, picked: Sequence[str]) -> Iterator[Action]:
        yield from self._list_passes(state)
        depth, racing, offered = len(picked), self._list_unfinished_runners(state), Counter[tuple[str, ...]]()
        for discard, picks in _map_discards_to_picks(self._is_deck_ordinary).items():
            button = picks[: depth + 1]
            if offered[button] < 2 and picks[:depth] == tuple(picked) and any(_filter_holdable(state, [discard])):
                plays = [
                    self._create_play_action(state, runner, step, discard)
                    for runner in racing
                    if (step := _compute_target_step(runner, discard))
                ]
                offered[button] += len(plays)
                yield from plays

    def read(self, state: State, text: str) -> Action:
        match text.replace(",", " ").split():
            case ["pass", *names] if len(names) <= 1:
                return self._read_pass(state, _read_cards(state, names))
            case ["play", *names, letter] if names and letter in SIZES:
                return self._read_play(state, _read_cards(state, names), SIZES[letter])
        raise Unreadable(f'"{text}" is not an action. Write play 7c Jc M, pass, or pass 3w.')

    def apply(self, state: State, action: Action) -> State:
        verb, *names = action.notation.lower().split()
        runner = self._find_runner(state, SIZES[names.pop()]) if verb == "play" else None
        discard = tuple(map(DECK.read, names))
        runners = (
            self.track.move_runner(state.runners, runner, _compute_target_step(runner, discard))
            if runner
            else state.runners
        )
        hands = tuple(hand - len(discard) * (side == state.turn) for side, hand in enumerate(state.hands))
        return _draw_card(State(runners, hands, state.piles.discard_cards(discard), self.next_side(state)))

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        """Return the arranged state, moving the drawn card to the hand of `turn`."""
        turn = self.find_next_active_side(state, turn)
        hands = tuple(hand + (side == turn) - (side == state.turn) for side, hand in enumerate(state.hands))
        return State(self.build_runners(state, bags), hands, state.piles, turn)

    def allowed(self, state: State, bags: Bags, mover: Side) -> State:
        """Return the state after an allowed move, which is assumed to cost one card. The next player draws."""
        after = super().allowed(state, bags, mover)
        return after if after.turn == state.turn else replace(after, piles=after.piles.draw_card())

    def withdrawn(self, state: State, side: Side) -> State:
        """Return the state without the pyramids of `side`, whose hand is put aside unseen."""
        after = replace(state, runners=tuple(runner for runner in state.runners if runner.side != side))
        return _draw_card(replace(after, turn=self.next_side(state))) if side == state.turn else after

    def prompt(self, state: State) -> str:
        steps = ["Deal three cards each."] if state == self.start() else []
        if self.track.list_on_board(state.runners, state.turn):
            steps.append("Draw a card, then play one to three of one suit.")
        else:
            entry = "a court card" if self._is_deck_ordinary else "a court card or a trump"
            otherwise = (
                "tap one of your six cards, to throw it away and pass"
                if state.hands[state.turn] > MAX_HAND_SIZE
                else "pass"
            )
            steps.append(f"Draw a card. Enter with {entry}, or else {otherwise}.")
        return " ".join(steps) + state.piles.reminder

    def pick_prompt(self, state: State, picked: Sequence[str]) -> str:
        steps = ("Tap the suit.", "Tap the card, or the lowest of several.")
        return steps[len(picked)] if len(picked) < len(steps) else "Choose the move, once every card is tapped."

    def evaluate(self, state: State) -> list[float]:
        """Return the race's values, plus a bonus for each card in hand."""
        return [value + 0.25 * hand for value, hand in zip(super().evaluate(state), state.hands, strict=True)]

    def unseen_cards(self, state: State) -> list[str]:
        return [card.notation for card in DECK.list_cards_except(state.piles.out_of_play)]

    def mark_discards_virtual(self, before: State, after: State) -> State:
        return replace(after, piles=after.piles.mark_virtual(before.piles))

    def get_virtual_discards(self, state: State) -> set[str]:
        return {card.notation for card in state.piles.virtual}

    def hand_size(self, state: State, side: Side) -> int:
        return state.hands[side]

    def actions_holding(self, state: State, hand: Set[str]) -> list[Action]:
        held = [discard for discard in _list_discards() if all(card.notation in hand for card in discard)]
        reached = [
            (runner, _compute_target_step(runner, discard), discard)
            for discard in held
            for runner in self._list_unfinished_runners(state)
        ]
        plays = [self._create_play_action(state, runner, step, discard) for runner, step, discard in reached if step]
        return plays or [action for action in self._list_passes(state) if set(action.notation.split()[1:]) <= hand]

    def deck(self, state: State) -> dict[str, str]:
        return {
            _INDICES[card.notation]: self._rename_suits(card.words)
            for card in DECK.list_cards_except(state.piles.out_of_play)
        }

    def discarded(self, action: Action) -> list[str]:
        words = () if isinstance(action, VirtualPlay) else action.notation.split()
        return [_INDICES[word] for word in words if word in _INDICES]

    def actions_discarding(self, state: State, names: Set[str]) -> Iterator[Action]:
        yield from (action for action in self._list_passes(state) if names >= set(self.discarded(action)))
        cards = sorted(BY_INDEX[name] for name in names)
        suits = [tuple(suit) for _, suit in groupby(cards, key=lambda card: card.suit)]
        discards = [
            discard for suit in suits for count in range(MAX_DISCARD_SIZE) for discard in combinations(suit, count + 1)
        ]
        for discard in _filter_holdable(state, discards):
            for runner in self._list_unfinished_runners(state):
                if step := _compute_target_step(runner, discard):
                    yield self._create_play_action(state, runner, step, discard)

    def card_attempt(self, state: State, seen: CardsSeen, changes: Sequence[Shift]) -> str | None:
        moved = [shift.tokens[0] for shift in changes if shift.target and shift.tokens[0].side != NOBODY]
        own = [size for size, side in moved if side == state.turn]
        if moved and not own:
            self.check_turn(state, moved[0].side)
        if len(own) > 1:
            raise Illegal("A discard moves only one pyramid.")
        size = own[0] if own else max(self._list_unfinished_runners(state), key=lambda runner: runner.step).size
        return " ".join(["play", *(BY_INDEX[name].notation for name in seen.played), size.letter])

    def matters(self, runner: State, other: State) -> bool:
        return runner != other

    def awaited(self, state: State, changes: Sequence[Shift]) -> str | None:
        if state.turn not in find_moving_sides(changes) and any(action.picks for action in self._list_passes(state)):
            return f"Waiting for the card that {self.name(state.turn)} throws away. Tap it, if it is not seen."
        return None

    def objection(self, state: State, shift: Shift) -> str | None:
        if (reason := super().objection(state, shift)) or not shift.target or shift.tokens[0].side == NOBODY:
            return reason
        runner = self._find_runner(state, shift.tokens[0].size)
        step = self.track.step(runner.side, shift.target) or POOL
        if any(_filter_holdable(state, _group_discards_by_step(runner.step).get(step, []))):
            return None
        if runner.step == POOL and step != 1:
            return "A pyramid enters on its first step, and goes no further that turn."
        return f"No cards that {self.name(runner.side)} could hold in one suit add up to {step - runner.step}."

    @property
    def _is_deck_ordinary(self) -> bool:
        return self.options["deck"] == "ordinary"

    def _rename_suits(self, text: str) -> str:
        """Return `text` with each tarot suit named as on the players' deck."""
        suits = _ORDINARY_SUITS if self._is_deck_ordinary else {}
        return " ".join(suits.get(word, word) for word in text.split())

    def _create_discarding_pass(self, card: Card) -> Action:
        picks = (*_map_discards_to_picks(self._is_deck_ordinary)[card,], "Throw it away")
        return Action(f"pass {card.notation}", f"Passes, throwing away {self._rename_suits(card.words)}", picks=picks)

    def _find_runner(self, state: State, size: Size) -> Runner:
        return next(runner for runner in state.runners if (runner.side, runner.size) == (state.turn, size))

    def _list_unfinished_runners(self, state: State) -> list[Runner]:
        return [runner for runner in state.runners if runner.side == state.turn and runner.step < self.track.finish]

    def _list_passes(self, state: State) -> list[Action]:
        if self.track.list_on_board(state.runners, state.turn):
            return []
        if state.hands[state.turn] <= MAX_HAND_SIZE:
            return [PASS]
        return [
            self._create_discarding_pass(card)
            for card in DECK.list_cards_except(state.piles.out_of_play)
            if not _can_enter(card)
        ]

    def _create_play_action(self, state: State, runner: Runner, step: int, discard: Discard) -> Action:
        cells = self.track.cells(runner.side, runner.step, step)
        move = "enters" if runner.step == POOL else "goes home" if step > LAST_STEP else f"to {cells[-1]}"
        move, suit, ranks = f"{runner.size.word.title()} {move}", discard[0].suit, [card.rank for card in discard]
        if captured := _find_rivals(self.track, state.runners, runner.side, step):
            move += f", sending {' and '.join(dict.fromkeys(self.name(other.side) for other in captured))} back"
        notation = " ".join(["play", *(card.notation for card in discard), runner.size.letter])
        words = f"{' + '.join(ranks)} of {self._rename_suits(suit)}: {move}"
        return Action(notation, words, cells, picks=(*_map_discards_to_picks(self._is_deck_ordinary)[discard], move))

    def _read_play(self, state: State, discard: Discard, size: Size) -> Action:
        runner, hand = self._find_runner(state, size), state.hands[state.turn]
        if len(discard) > MAX_DISCARD_SIZE or len({card.suit for card in discard}) > 1:
            raise Illegal("A discard is one to three cards, all of one suit.")
        if len(discard) > hand:
            raise Illegal(f"{self.name(state.turn)} holds only {hand} card{'s' * (hand > 1)}.")
        if runner.step == self.track.finish:
            raise Illegal(f"{self.name(state.turn)}'s {size.word} is already home.")
        if not (step := _compute_target_step(runner, discard)):
            raise Illegal("A pyramid enters only on a discard with a court card or a trump.")
        return self._create_play_action(state, runner, step, discard)

    def _read_pass(self, state: State, thrown: Discard) -> Action:
        if self.track.list_on_board(state.runners, state.turn):
            raise Illegal("Any card can move a pyramid, so you may pass only with none on the board.")
        if (hand := state.hands[state.turn]) <= MAX_HAND_SIZE:
            if thrown:
                raise Illegal(f"You throw a card away only from a hand of six, and this one is of {hand}.")
            return PASS
        if not thrown:
            raise Illegal("A player who passes with six cards must throw one away, as in pass 3w.")
        if _can_enter(thrown[0]):
            raise Illegal("A court card or a trump could enter a pyramid, so you cannot pass with it.")
        return self._create_discarding_pass(thrown[0])


# Thousands of discards lead to the same few squares.
_find_rivals = lru_cache(maxsize=64)(Track.rivals)


def _draw_card(state: State) -> State:
    hands = tuple(hand + (side == state.turn) for side, hand in enumerate(state.hands))
    return replace(state, hands=hands, piles=state.piles.draw_card())


def _can_enter(card: Card) -> bool:
    return card.suit == "trumps" or card.value > 10


def _compute_target_step(runner: Runner, discard: Discard) -> int:
    """Return the step to which `discard` takes `runner`, or `POOL` if it cannot enter."""
    if runner.step == POOL:
        return int(any(map(_can_enter, discard)))
    return (
        LAST_STEP + 1 if runner.step == LAST_STEP else min(runner.step + sum(card.value for card in discard), LAST_STEP)
    )


@cache
def _list_discards() -> list[Discard]:
    """Return every possible discard, shortest first."""
    suits = [tuple(cards) for _, cards in groupby(DECK.cards, key=lambda card: card.suit)]
    return [cards for count in range(1, MAX_DISCARD_SIZE + 1) for suit in suits for cards in combinations(suit, count)]


@cache
def _map_discards_to_picks(is_deck_ordinary: bool) -> dict[Discard, tuple[str, ...]]:
    suits = _ORDINARY_SUITS if is_deck_ordinary else {}
    return {
        cards: (suits.get(cards[0].suit, cards[0].suit).title(), *(card.rank for card in cards))
        for cards in _list_discards()
    }


@cache
def _group_discards_by_step(source: int) -> dict[int, list[Discard]]:
    groups: dict[int, list[Discard]] = {}
    for discard in _list_discards():
        if step := _compute_target_step(Runner(0, source, Size.SMALL), discard):
            groups.setdefault(step, []).append(discard)
    return groups


def _filter_holdable(state: State, discards: Sequence[Discard]) -> Iterator[Discard]:
    """Return those of `discards` that the side that is due might be holding."""
    hand, out_of_play = state.hands[state.turn], state.piles.out_of_play
    return (discard for discard in discards if len(discard) <= hand and out_of_play.isdisjoint(discard))


def _read_cards(state: State, names: Sequence[str]) -> Discard:
    cards = sorted(map(DECK.read, names))
    for card in cards:
        state.piles.check_in_play(card)
        if cards.count(card) > 1:
            raise Illegal(f"The deck has {card.words} only once.")
    return tuple(cards)
