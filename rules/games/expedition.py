"""Expedition: build a city of face-down cards, then explore it for four tokens."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rules.about import About, Rule
from rules.boards.expedition import EXPEDITION
from rules.errors import Illegal, Unreadable
from rules.game import PIP_DIE, Action, CardsSeen, Game, Laid, Outcome, Roll, Score, Tally
from rules.games import lessons
from rules.layout import NOBODY, Bags, Layout, Pile, Shift, Side, Token, find_moving_sides
from rules.parts.box import check_box, only_piece
from rules.parts.cards import FOUR_SUITS, Card, Deck, build_suit
from rules.parts.die import get_rolled_face, read_roll
from rules.parts.squares import beyond
from rules.parts.trees import SIZES
from rules.pieces import Cell, Size
from rules.reading import FACE_DOWN, CardPlaces

TRIOS, TOKENS, TOKEN_THRESHOLD, QUIET_TURNS_TO_END = 2, 4, 5, 40
CITY_CARDS = {2: 16, 3: 18, 4: 20}
MAX_STEPS = {Size.SMALL: 3, Size.MEDIUM: 2, Size.LARGE: 1}
DECK = Deck([*FOUR_SUITS, *build_suit("stars", "x")], "Qh, 10s, or Ax for stars")
PASS = Action("pass", "Has no move, and passes", implied=True)

_LINE = re.compile(r"lay ([a-e][1-5])|enter ([sml])|([a-e][1-5])-([a-e][1-5])|reveal (\S+)|pass|roll.*")


@dataclass(frozen=True)
class State:
    tokens: tuple[int, ...]
    city: tuple[Cell, ...] = ()
    """The cells of the city's cards, in the order laid."""

    face_up: frozenset[tuple[Cell, Card]] = frozenset()
    pyramids: frozenset[tuple[Cell, Token]] = frozenset()
    turn: Side = 0
    turns_since_reveal: int = 0

    arrival: Cell | None = None
    """The cell that a pyramid has just reached, while its card has yet to be turned up or rolled for."""

    leaders: tuple[Side, ...] = ()
    """The sides that may still win, once exploring is over."""

    rolls: tuple[int, ...] = ()
    """What the leaders have rolled so far to settle their tie."""

    laid_by: tuple[Side, ...] = ()
    """The side that laid each card of `city`."""

    out: frozenset[Side] = frozenset()
    """The sides that have withdrawn. Their tokens are not returned."""


class Expedition(Game[State]):
    about = About(
        id="expedition",
        title="Expedition",
        credit='From the "Pyramids" collection at nerderium.com; the title, the player count and both phases are ours',
        summary="Build a city of face-down cards, then explore it for four tokens.",
        equipment="A Zark City deck, a die, four tokens, and two trios for each player",
        needs="Zark City deck, a die",
        minutes="20-30",
        lesson=lessons.EXPEDITION,
        printed_deck="five-suit-deck",
        player_counts=(2, 3, 4),
        setup=(
            "Lay out the mat, or mark a grid of five by five cards. Deal five cards each.",
            "Keep the pyramids and tokens beside the grid, and roll the die where the camera can see it.",
            "The camera reads our printed deck. With a Zark City deck, tap any card that it cannot read, once.",
            "One ordinary deck will do as well: it has no stars, and the same share of cards to roll for.",
        ),
        sheet=(
            Rule("First build the city, then explore it. The most tokens wins, and the die settles a tie."),
            Rule("The game ends when all four tokens are taken, or all the cards are face up."),
            Rule("In turn, lay a card face down and draw: the first on c3, each later one beside another.", house=True),
            Rule("The city has 16 cards, 18 for three players, 20 for four. Your last is your gate.", house=True),
            Rule("Then bring a pyramid onto your gate, or move one. If you can do neither, pass.", house=True),
            Rule("A small goes up to three steps, a medium two, a large one, over empty face-up cards.", house=True),
            Rule("End on a card with no pyramid, or on a smaller opposing one, which returns to its pool.", house=True),
            Rule("Turn up the card you end on. On a jack, queen, king or ace, roll once.", house=True),
            Rule("If the die and your pyramid's pips reach 5, take a token.", house=True),
            Rule("Forty turns in a row with no card turned up also end the game.", house=True),
            Rule(
                "Our copy of the source lacks both phases. Building and exploring, as told here, take their place.",
                house=True,
            ),
        ),
    )
    board = EXPEDITION
    trios = TRIOS
    die_kinds = (PIP_DIE,)
    card_places = CardPlaces(cards=True)

    def start(self) -> State:
        return State((0,) * len(self.players))

    def turn(self, state: State) -> Side:
        return state.leaders[len(state.rolls)] if state.leaders else state.turn

    def roll(self, state: State) -> Roll | None:
        return Roll(1) if state.leaders or state.arrival in dict(state.face_up) else None

    def actions(self, state: State) -> list[Action]:
        if self.roll(state):
            return []
        if self._is_building(state):
            return [
                _create_lay_action(cell) for cell in sorted(EXPEDITION.cells) if not _find_laying_error(state, cell)
            ]
        if state.arrival:
            return [
                _create_reveal_action(card)
                for card in DECK.list_cards_except(frozenset(card for _, card in state.face_up))
            ]
        return list(self._generate_moves(state)) or [PASS]

    def read(self, state: State, text: str) -> Action:
        if not (match := _LINE.fullmatch(text)):
            raise Unreadable(f'"{text}" is not an action. Write lay c3, enter M, c3-c5, reveal Qh, roll 4 or pass.')
        laid, letter, source, target, card = match.groups()
        due, reminder = self._get_due_action(state)
        if due != ("lay" if laid else "reveal" if card else "roll" if text.startswith("roll") else "move"):
            raise Illegal(reminder)
        if due == "roll":
            return _describe_roll(state, read_roll(text))
        if laid:
            _raise_if_illegal(_find_laying_error(state, laid))
            return _create_lay_action(laid)
        if card:
            return _read_reveal(state, DECK.read(card))
        if letter:
            _raise_if_illegal(self._find_entry_error(state, SIZES[letter]))
            return self._create_entry(state, SIZES[letter])
        if source:
            return self._read_move(state, source, target)
        if PASS not in self.actions(state):
            raise Illegal("You may pass only when you can neither enter nor move.")
        return PASS

    def apply(self, state: State, action: Action) -> State:
        if self._is_building(state):
            built = replace(state, city=state.city + action.cells, laid_by=(*state.laid_by, state.turn))
            return replace(
                built, turn=self.find_next_active_side(state, state.turn + 1 if self._is_building(built) else 0)
            )
        if face := get_rolled_face(action):
            return _apply_tie_roll(state, face) if state.leaders else self._apply_search_roll(state, face)
        if state.arrival:
            card = DECK.read(action.notation.split()[1])
            turned = replace(state, face_up=state.face_up | {(state.arrival, card)})
            return turned if card.value in (1, 11, 12, 13) else self._end_turn(turned, turns_since_reveal=0)
        if action == PASS:
            return self._end_turn(state, state.turns_since_reveal + 1)
        pyramids, (*source, target) = dict(state.pyramids), action.cells
        pyramids[target] = pyramids.pop(source[0]) if source else Token(SIZES[action.notation[-1].lower()], state.turn)
        moved = replace(state, pyramids=frozenset(pyramids.items()))
        return (
            self._end_turn(moved, state.turns_since_reveal + 1)
            if target in dict(state.face_up)
            else replace(moved, arrival=target)
        )

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        check_box(self, bags)
        if bags and self._is_building(state):
            raise Illegal("Pyramids come on once the city is built. Tap in its cards first.")
        if outside_cells := bags.keys() - state.city:
            raise Illegal(f"Pyramids stay on the city's cards, and there is none on {min(outside_cells)}.")
        pyramids = frozenset((cell, only_piece(cell, bag)) for cell, bag in bags.items())
        if withdrawn_sides := state.out & {side for _, (_, side) in pyramids}:
            raise Illegal(f"{self.name(min(withdrawn_sides))} is out, and has no pyramids in play.")
        if self._is_building(state) or state.leaders:
            return replace(state, pyramids=pyramids)
        turn = self.find_next_active_side(state, turn)
        waiting = turn == state.turn and any(cell == state.arrival and side == turn for cell, (_, side) in pyramids)
        return replace(state, pyramids=pyramids, turn=turn, arrival=state.arrival if waiting else None)

    def allowed(self, state: State, bags: Bags, mover: Side) -> State:
        """Return the state after an allowed move. A face-down card that `mover` reaches must still be turned up."""
        after = self.arranged(state, bags, mover)
        reached = {cell for cell, token in after.pyramids - state.pyramids if token.side == mover}
        if not state.leaders and (face_down := reached - dict(state.face_up).keys()):
            return replace(after, arrival=min(face_down))
        return super().allowed(state, bags, mover)

    def still_in(self, state: State) -> list[Side]:
        return [side for side in range(len(self.players)) if side not in state.out]

    def fallen(self, state: State, seen: Bags) -> frozenset[Side]:
        return state.out

    def withdrawn(self, state: State, side: Side) -> State:
        """Return the state without the pyramids of `side`. A tie that included it is rolled for again."""
        pyramids = frozenset((cell, token) for cell, token in state.pyramids if token.side != side)
        after = replace(state, pyramids=pyramids, out=state.out | {side})
        if side in state.leaders:
            return replace(after, leaders=tuple(other for other in state.leaders if other != side), rolls=())
        if side != state.turn or state.leaders:
            return after
        return self._end_turn(after, 0 if state.arrival else state.turns_since_reveal)

    def layout(self, state: State) -> Layout:
        return {cell: (Pile((token,)),) for cell, token in sorted(state.pyramids)}

    def prompt(self, state: State) -> str:
        if self._is_building(state):
            deal = "" if state.city else "Deal five cards each. "
            return f"{deal}Lay a card face down: {CITY_CARDS[len(self.players)] - len(state.city)} to go."
        if state.leaders:
            return "Roll to settle the tie. The highest wins."
        if self.roll(state):
            return f"Roll {_get_min_roll(state)} or more to find a token."
        return f"Turn up the card on {state.arrival}." if state.arrival else ""

    def captions(self, state: State) -> dict[Cell, str]:
        gates = {cell: f"face down, {self.name(side)}'s gate" for side, cell in self._get_gates(state).items()}
        shown = dict.fromkeys(state.city, "face down") | ({} if self._is_building(state) else gates)
        return shown | {cell: card.notation + ", gate" * (cell in gates) for cell, card in state.face_up}

    def score(self, state: State) -> Score:
        return tuple((Tally("tokens", tokens),) for tokens in state.tokens)

    def outcome(self, state: State) -> Outcome | None:
        if len(state.leaders) != 1:
            return None
        tied = len(self._find_leaders(state)) > 1
        reason = "won the roll that settled a tie" if tied else "took the most tokens"
        return Outcome(state.leaders, f"{self.name(state.leaders[0])} {reason}.")

    def evaluate(self, state: State) -> list[float]:
        """Return each side's tokens, plus a bonus by size for each pyramid beside a face-down card."""
        values = [float(tokens) for tokens in state.tokens]
        face_down = set(state.city) - dict(state.face_up).keys()
        for cell, (size, side) in sorted(state.pyramids):
            values[side] += size * (
                0.1 if cell == state.arrival else 0.03 if _find_neighbours(cell) & face_down else 0.01
            )
        return values

    def decided(self, action: Action) -> str:
        return "reveal" if action.picks else action.notation

    def deck(self, state: State) -> dict[str, str]:
        hidden = DECK.list_cards_except(frozenset(card for _, card in state.face_up))
        return {FACE_DOWN: "a card"} | {card.notation: card.words for card in hidden}

    def lying(self, state: State) -> dict[Laid, Size | None]:
        faces = {cell: card.notation for cell, card in state.face_up}
        return {Laid(faces.get(cell, FACE_DOWN), cell): None for cell in state.city}

    def card_attempt(self, state: State, seen: CardsSeen, changes: Sequence[Shift]) -> str | None:
        for name, cell in seen.laid:
            if name == FACE_DOWN:
                return f"lay {cell}"
            if cell not in state.city:
                raise Illegal("Cards are laid face down." if self._is_building(state) else "The city is already built.")
            if cell != state.arrival and not self.roll(state):
                raise Illegal(f"A card is turned up only when a pyramid ends on it, so {cell} stays face down.")
        return None

    def awaited(self, state: State, changes: Sequence[Shift]) -> str | None:
        if self._is_building(state):
            return f"Waiting for {self.name(state.turn)} to lay a card. Tap its place, if it is not seen."
        if state.arrival and not self.roll(state) and state.turn not in find_moving_sides(changes):
            return f"Waiting for the card on {state.arrival} to be turned up. Tap it, if it is not seen."
        return None

    def attempt(self, state: State, shift: Shift) -> str | None:
        entering = shift.target and not shift.source
        return f"enter {shift.tokens[0].size.letter}" if entering else super().attempt(state, shift)

    def objection(self, state: State, shift: Shift) -> str | None:
        if shift.target and shift.tokens[0].side != NOBODY and not self._is_building(state):
            self.check_turn(state, shift.tokens[0].side)
            if not shift.source and shift.target != self._get_gate(state):
                return (
                    f"A pyramid enters on its owner's gate, and {self.name(state.turn)}'s is {self._get_gate(state)}."
                )
        return None

    def _is_building(self, state: State) -> bool:
        return len(state.city) < CITY_CARDS[len(self.players)]

    def _get_gates(self, state: State) -> dict[Side, Cell]:
        return {side: cell for side, cell in zip(state.laid_by, state.city, strict=True) if side not in state.out}

    def _get_gate(self, state: State) -> Cell:
        return self._get_gates(state)[state.turn]

    def _get_due_action(self, state: State) -> tuple[str, str]:
        """Return the kind of action that is due, and the message for a player who tries another kind."""
        if self._is_building(state):
            return "lay", f"The city must have {CITY_CARDS[len(self.players)]} cards before it is explored."
        if state.leaders:
            return "roll", "Exploring is over, and the die must settle the tie."
        if self.roll(state):
            return "roll", "A jack, queen, king or ace was turned up, so roll for a token first."
        if state.arrival:
            return "reveal", f"The card on {state.arrival} must be turned up first."
        return "move", f"The city is built and no card is waiting, so {self.name(state.turn)} must enter or move."

    def _generate_moves(self, state: State) -> Iterator[Action]:
        yield from (self._create_entry(state, size) for size in Size if not self._find_entry_error(state, size))
        for source, (size, side) in sorted(state.pyramids):
            for target in sorted(_find_targets(state, source, size)) if side == state.turn else ():
                if not _find_landing_error(state, size, target):
                    yield self._create_move(state, size, source, target)

    def _find_entry_error(self, state: State, size: Size) -> str | None:
        if sum(token == Token(size, state.turn) for _, token in state.pyramids) >= TRIOS:
            return f"{self.name(state.turn)} has no {size.word} left in the pool."
        return _find_landing_error(state, size, self._get_gate(state))

    def _read_move(self, state: State, source: Cell, target: Cell) -> Action:
        if not (token := dict(state.pyramids).get(source)):
            raise Illegal(f"There is no pyramid on {source}.")
        self.check_turn(state, token.side)
        if target not in state.city:
            raise Illegal(f"Pyramids stay on the city's cards, and there is none on {target}.")
        if target not in _find_targets(state, source, token.size):
            steps = ("one step", "up to two steps", "up to three steps")[MAX_STEPS[token.size] - 1]
            raise Illegal(
                f"A {token.size.word} goes {steps} along ranks and files, crossing only empty face-up cards, "
                f"so it cannot go from {source} to {target}."
            )
        _raise_if_illegal(_find_landing_error(state, token.size, target))
        return self._create_move(state, token.size, source, target)

    def _create_entry(self, state: State, size: Size) -> Action:
        gate = self._get_gate(state)
        return Action(
            f"enter {size.letter}",
            f"{size.word.title()} enters on {gate}{self._describe_capture(state, gate)}",
            (gate,),
        )

    def _create_move(self, state: State, size: Size, source: Cell, target: Cell) -> Action:
        description = f"{size.word.title()} {source} to {target}{self._describe_capture(state, target)}"
        return Action(f"{source}-{target}", description, (source, target))

    def _describe_capture(self, state: State, target: Cell) -> str:
        captured = dict(state.pyramids).get(target)
        return f", sending {self.describe((captured,))} back" if captured else ""

    def _apply_search_roll(self, state: State, face: int) -> State:
        found = face >= _get_min_roll(state)
        tokens = tuple(held + (found and side == state.turn) for side, held in enumerate(state.tokens))
        return self._end_turn(replace(state, tokens=tokens), turns_since_reveal=0)

    def _end_turn(self, state: State, turns_since_reveal: int) -> State:
        """Return the state after the turn ends, with the leaders set if exploring is over."""
        explored = bool(state.city) and len(state.face_up) == len(state.city)
        over = sum(state.tokens) == TOKENS or explored or turns_since_reveal >= QUIET_TURNS_TO_END
        turn = self.find_next_active_side(state, state.turn + 1)
        return replace(
            state,
            turn=turn,
            turns_since_reveal=turns_since_reveal,
            arrival=None,
            leaders=self._find_leaders(state) if over else (),
        )

    def _find_leaders(self, state: State) -> tuple[Side, ...]:
        max_tokens = max(state.tokens[side] for side in self.still_in(state))
        return tuple(side for side in self.still_in(state) if state.tokens[side] == max_tokens)


def _raise_if_illegal(reason: str | None) -> None:
    if reason:
        raise Illegal(reason)


def _find_neighbours(cell: Cell) -> set[Cell]:
    return {other for direction in ((1, 0), (-1, 0), (0, 1), (0, -1)) if (other := beyond(cell, *direction))}


def _find_targets(state: State, source: Cell, size: Size) -> set[Cell]:
    open_cards = dict(state.face_up).keys() - dict(state.pyramids).keys()
    reached = {source}
    for _ in range(MAX_STEPS[size]):
        reached |= {
            cell for via in reached & {source, *open_cards} for cell in _find_neighbours(via) if cell in state.city
        }
    return reached - {source}


def _find_laying_error(state: State, cell: Cell) -> str | None:
    if not state.city:
        return None if cell == "c3" else "The first card goes on c3."
    if cell in state.city:
        return f"There is already a card on {cell}."
    if _find_neighbours(cell).isdisjoint(state.city):
        return f"A card goes side by side with another, and none is beside {cell}."
    return None


def _find_landing_error(state: State, size: Size, target: Cell) -> str | None:
    other = dict(state.pyramids).get(target)
    if other and other.side == state.turn:
        return f"You cannot end on your own pyramid, and one stands on {target}."
    if other and other.size >= size:
        return f"You can end only on a smaller opposing pyramid, and that is a {size.word} on a {other.size.word}."
    return None


def _apply_tie_roll(state: State, face: int) -> State:
    rolls = (*state.rolls, face)
    if len(rolls) < len(state.leaders):
        return replace(state, rolls=rolls)
    leaders = tuple(side for side, roll in zip(state.leaders, rolls, strict=True) if roll == max(rolls))
    return replace(state, leaders=leaders, rolls=())


def _read_reveal(state: State, card: Card) -> Action:
    for cell, other in state.face_up:
        if other == card:
            raise Illegal(f"That cannot be {card.words}, which lies face up on {cell}.")
    return _create_reveal_action(card)


def _create_lay_action(cell: Cell) -> Action:
    return Action(f"lay {cell}", f"Lays a card on {cell}", (cell,))


def _get_min_roll(state: State) -> int:
    """Return the lowest roll with which the pyramid that has just arrived finds a token."""
    return TOKEN_THRESHOLD - dict(state.pyramids)[state.arrival or ""].size


def _describe_roll(state: State, roll: Action) -> Action:
    if state.leaders:
        return replace(roll, words=f"{roll.words} to settle the tie")
    found = (get_rolled_face(roll) or 0) >= _get_min_roll(state)
    return replace(roll, words=f"{roll.words}, and {'takes a token' if found else 'finds nothing'}")


def _create_reveal_action(card: Card) -> Action:
    return Action(f"reveal {card.notation}", f"Turns up {card.words}", picks=card.picks)
