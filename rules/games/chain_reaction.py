"""Chain Reaction: cards grow and shrink each player's map of dominoes."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

from rules.about import About, Option, Rule
from rules.boards.areas import FOUR_AREAS, TWO_AREAS
from rules.errors import Illegal, Unreadable
from rules.game import Action, CardsSeen, Game, Laid, Outcome, Score, Tally
from rules.games import lessons
from rules.layout import NOBODY, Bags, Layout, Shift, Side
from rules.parts.box import check_box
from rules.parts.cards import FOUR_SUITS, Card, Deck, Piles
from rules.parts.trees import SIZES, build_tree
from rules.pieces import Cell, Size
from rules.reading import CardPlaces
from rules.text.notation import normalize_notation

INITIAL_HAND_SIZE, TRIOS = 5, 5
DECK = Deck(FOUR_SUITS, "7d, 10s or Qh")

_CARD_NAMES = frozenset(card.notation for card in DECK.cards)
_LINE = re.compile(r"(\S+)(?: (?:(.+) )?(\d)[-:|/](\d)(?: ([sml]))?)?")
_NOTATION_EXAMPLES = {"diamonds": "7d 6:1", "hearts": "Qh 6:1 M", "spades": "2s 6:1", "clubs": "Kc blue 4:4"}
_RESHUFFLES = {
    "1": "the game ends",
    "2": "reshuffle the discards once",
    "3": "reshuffle the discards twice",
    "endless": "always reshuffle, as published (very long)",
}
"""By the number of times through the draw pile, which is what records keep."""
_PICK_PROMPTS = {
    "diamonds": ("Tap the new tile's higher end.", "Tap the tile."),
    "hearts": ("Tap the tile that gets a pyramid.", "Tap the pyramid's size."),
    "spades": ("Tap the tile that goes back to the boneyard.",),
    "clubs": ("Tap whose tile goes back to the boneyard.", "Tap the tile that goes back."),
}

Tile = tuple[int, int]
"""The higher end first."""

Map = frozenset[tuple[Tile, Size | None]]


class CardEffect(NamedTuple):
    owner: Side
    tile: Tile
    size: Size | None = None


@dataclass(frozen=True)
class State:
    """The state of a game. Once every map is started, the side that is due has already drawn."""

    maps: tuple[Map, ...]
    piles: Piles
    turn: Side = 0
    passes: int = 0
    """How many turns have ended with the draw pile empty."""

    out: frozenset[Side] = frozenset()
    """The sides that have withdrawn, and removed their maps."""

    @property
    def started(self) -> bool:
        return all(laid or side in self.out for side, laid in enumerate(self.maps))


class ChainReaction(Game[State]):
    about = About(
        id="chain-reaction",
        title="Chain Reaction",
        credit='From the "Pyramids" collection at nerderium.com',
        summary="Play cards to grow your map of dominoes, and to shrink your rivals'.",
        equipment="A deck of 52 cards, and a domino set and five trios for each player",
        needs="Cards, dominoes",
        minutes="20-30",
        lesson=lessons.CHAIN_REACTION,
        player_counts=(2, 3, 4),
        options=(
            Option("set", "The highest double in each domino set", ("6", "3", "4", "5", "9")),
            Option("passes", "When the draw pile runs out", tuple(_RESHUFFLES), words=_RESHUFFLES),
            Option("scoring", "Scoring (occupied: a tile's pips times its pyramid's)", ("pips", "occupied")),
        ),
        setup=(
            "Take an area each, clockwise in turn order. Keep your boneyard and pyramids outside it.",
            "Deal five cards each. One after another, in turn order, turn up a tile into your area.",
            "Play cards face up on one pile, beside the board where two areas meet. Any ordinary deck will do.",
        ),
        sheet=(
            Rule("Draw a card, discard one, and apply its suit."),
            Rule("Diamonds: turn up a tile from your boneyard, and lay it beside one in your map."),
            Rule("Hearts: put one of your pyramids on a free tile, or swap one for a larger one."),
            Rule("Spades: return a tile to the boneyard. Clubs: return one of an opponent's to theirs."),
            Rule("Hearts and spades act on your own map. A tile holds one pyramid, and need not match.", house=True),
            Rule("A map may be split, but its last tile stays. A card must take effect if it can.", house=True),
            Rule("A pyramid on a returned tile goes back to its owner."),
            Rule("When a boneyard is empty the game ends, and the most pips on a map wins."),
            Rule("When the draw pile runs out, the discards are shuffled into a new one."),
            Rule(
                "A boneyard hardly ever empties, so by default we do not reshuffle: the game ends after the turn that "
                "draws the last card. The lobby offers one reshuffle, two, or all. Ties share the win.",
                house=True,
            ),
            Rule("With occupied scoring, a tile scores its pips times those of the pyramid on it.", house=True),
            Rule(
                "As published, pyramids score nothing. Occupied scoring is an option of ours.",
                house=True,
            ),
        ),
    )

    board = TWO_AREAS
    trios = TRIOS
    mirrors = True
    captures = False
    card_places = CardPlaces(discards=True, dominoes=True)

    def __init__(self, players: Sequence[str], options: Mapping[str, str] | None = None) -> None:
        super().__init__(players, options)
        self.board = TWO_AREAS if len(players) == 2 else FOUR_AREAS
        self._areas = tuple(self.board.cells)
        self._tiles = [(high, low) for high in range(int(self.options["set"]) + 1) for low in range(high + 1)]

    def start(self) -> State:
        return State((frozenset(),) * len(self.players), Piles(len(DECK.cards) - INITIAL_HAND_SIZE * len(self.players)))

    def turn(self, state: State) -> Side:
        return state.turn

    def actions(self, state: State) -> Iterator[Action]:
        return self.actions_discarding(state, _CARD_NAMES)

    def actions_discarding(self, state: State, names: Set[str]) -> Iterator[Action]:
        if not state.started:
            yield from (_create_start_action(tile) for tile in self._tiles)
            return
        cards = [card for card in DECK.list_cards_except(state.piles.discards) if card.notation in names]
        effects = {suit: self._list_effects(state, suit) for suit in {card.suit for card in cards}}
        for card in cards:
            options: Sequence[CardEffect | None] = effects[card.suit] or [None]
            yield from (self._create_action(state, card, effect) for effect in options)

    def actions_near(self, state: State, cells: frozenset[Cell]) -> Iterator[Action]:
        """Return no actions, since a pyramid does not identify the card that was played."""
        return iter(())

    def read(self, state: State, text: str) -> Action:
        card, effect = self._parse_action(state, text)
        if effect and effect.tile not in self._tiles:
            raise Illegal(f"A double-{self.options['set']} set has no {_format_tile(effect.tile)}.")
        if not state.started:
            if card or not effect:
                raise Illegal(f"Each player first turns up a tile, as in start 5:3. {self.name(state.turn)} is next.")
            return _create_start_action(effect.tile)
        if not card:
            raise Illegal("Every map has been started. Play a card.")
        state.piles.check_in_play(card)
        if effect and (reason := self._find_effect_error(state, card.suit, effect)):
            raise Illegal(reason)
        if not effect and self._list_effects(state, card.suit):
            raise Illegal(
                f"A card must take effect when it can. Write {card.suit} like {_NOTATION_EXAMPLES[card.suit]}."
            )
        return self._create_action(state, card, effect)

    def apply(self, state: State, action: Action) -> State:
        card, effect = self._parse_action(state, normalize_notation(action.notation))
        maps = list(state.maps)
        if effect:
            others = frozenset(laid for laid in maps[effect.owner] if laid[0] != effect.tile)
            returned = card and card.suit in ("spades", "clubs")
            maps[effect.owner] = others if returned else others | {(effect.tile, effect.size)}
        return self._end_turn(replace(state, maps=tuple(maps), piles=state.piles.discard_cards([card] if card else [])))

    def still_in(self, state: State) -> list[Side]:
        return [side for side in range(len(self.players)) if side not in state.out]

    def fallen(self, state: State, seen: Bags) -> frozenset[Side]:
        return state.out

    def withdrawn(self, state: State, side: Side) -> State:
        """Return the state without the map of `side`, whose hand is put aside unseen."""
        maps = tuple(frozenset() if owner == side else laid for owner, laid in enumerate(state.maps))
        after = replace(state, maps=maps, out=state.out | {side})
        return self._end_turn(after) if side == state.turn else after

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        check_box(self, bags)
        for area, bag in bags.items():
            if reason := self.objection(state, Shift(bag, None, area)):
                raise Illegal(reason)
        maps = []
        for side, laid in enumerate(state.maps):
            sizes = [size for size, _ in bags.get(self._areas[side], ())]
            if len(sizes) > len(laid):
                raise Illegal(f"{self.name(side)}'s map has too few tiles for that many pyramids.")
            maps.append(_assign_pyramids(laid, sizes))
        return replace(
            state, maps=tuple(maps), turn=self.find_next_active_side(state, turn) if state.started else state.turn
        )

    def allowed(self, state: State, bags: Bags, mover: Side) -> State:
        """Return the arranged state with the same side due, since only a card ends a turn."""
        return self.arranged(state, bags, state.turn)

    def layout(self, state: State) -> Layout:
        sizes = [sorted(size for _, size in laid if size) for laid in state.maps]
        return {
            self._areas[side]: tuple(build_tree([size], side) for size in own) for side, own in enumerate(sizes) if own
        }

    def prompt(self, state: State) -> str:
        if not state.started:
            return "Deal five cards each. " * (not any(state.maps)) + "Turn up a tile from your boneyard."
        if not state.piles.left and str(state.passes + 1) == self.options["passes"]:
            return "Draw the last card, then play one. This turn ends the game."
        return f"Draw a card, then play one.{state.piles.reminder}"

    def pick_prompt(self, state: State, picked: Sequence[str]) -> str:
        if state.started and len(picked) < 2:
            return super().pick_prompt(state, picked)
        steps = _PICK_PROMPTS[picked[0].lower()] if state.started else _PICK_PROMPTS["diamonds"]
        return steps[len(picked) % 2]

    def territories(self) -> list[tuple[Cell]]:
        return [(area,) for area in self._areas[: len(self.players)]]

    def captions(self, state: State) -> dict[Cell, str]:
        """Return each area's tiles, with the letter of the pyramid on each."""
        tiles = [
            [_format_tile(tile) + (size.letter if size else "") for tile, size in sorted(own)] for own in state.maps
        ]
        return {area: " ".join(own) for area, own in zip(self._areas, tiles, strict=False) if own}

    def score(self, state: State) -> Score:
        occupied = self.options["scoring"] == "occupied"
        points = [sum(sum(tile) * ((size or 0) if occupied else 1) for tile, size in laid) for laid in state.maps]
        label = "points" if occupied else "pips"
        return tuple((Tally(label, points[side]), Tally("tiles", len(laid))) for side, laid in enumerate(state.maps))

    def outcome(self, state: State) -> Outcome | None:
        emptied = any(len(laid) == len(self._tiles) for laid in state.maps)
        if not emptied and str(state.passes) != self.options["passes"]:
            return None
        points = [tallies[0].value for tallies in self.score(state)]
        winners = tuple(side for side in self.still_in(state) if points[side] == max(points))
        cause = "A boneyard is empty" if emptied else "The draw pile has run out"
        return Outcome(winners, f"{cause}, and the best map scores {max(points)}.")

    def decided(self, action: Action) -> str:
        """Return only the card for a diamond or a start, since the tile is drawn at random from the boneyard."""
        head = action.notation.split()[0]
        return head if head == "start" or head.endswith("d") else action.notation

    def unseen_cards(self, state: State) -> list[str]:
        return [card.notation for card in DECK.list_cards_except(state.piles.discards)]

    def mark_discards_virtual(self, before: State, after: State) -> State:
        return replace(after, piles=after.piles.mark_virtual(before.piles))

    def get_virtual_discards(self, state: State) -> set[str]:
        return {card.notation for card in state.piles.virtual}

    def hand_size(self, state: State, side: Side) -> int:
        return INITIAL_HAND_SIZE + (side == state.turn and state.started)

    def deck(self, state: State) -> dict[str, str]:
        cards = {card.notation: card.words for card in DECK.list_cards_except(state.piles.discards)}
        return cards | {_format_tile(tile): f"the {_format_tile(tile)}" for tile in self._tiles}

    def lying(self, state: State) -> dict[Laid, Size | None]:
        maps = zip(self._areas, state.maps, strict=False)
        return {Laid(_format_tile(tile), area): size for area, own in maps for tile, size in own}

    def discarded(self, action: Action) -> list[str]:
        return [word for word in action.notation.split()[:1] if word in _CARD_NAMES]

    def card_attempt(self, state: State, seen: CardsSeen, changes: Sequence[Shift]) -> str | None:
        """Return the notation that `seen` suggests, or None.

        A starting tile that is turned up out of turn is not an error.
        """
        if not (state.started and seen.played):
            return None
        card, area = DECK.read(seen.played[0]), self._areas[state.turn]
        placed = [shift for shift in changes if shift.target]
        if any(cell != area for cell in [*(laid.cell for laid in seen.laid), *(shift.target for shift in placed)]):
            raise Illegal(f"It is {self.name(state.turn)}'s turn, and a player adds only to their own map.")
        if seen.laid and card.suit != "diamonds":
            raise Illegal(f"Only diamonds lay a tile, and the card is {card.words}.")
        if placed and card.suit != "hearts":
            raise Illegal(f"Only hearts bring on a pyramid, and the card is {card.words}.")
        if seen.laid[1:] or placed[1:]:
            raise Illegal("A card takes effect only once.")
        for tile, cell in seen.lifted if card.suit in ("spades", "clubs") else ():
            if card.suit == "clubs":
                return f"{card.notation} {self.players[self._areas.index(cell or area)]} {tile}"
            if cell != area:
                raise Illegal("Spades return a tile of your own, not an opponent's.")
            return f"{card.notation} {tile}"
        if placed:
            raise Illegal("Hearts put one of your pyramids on a free tile, or swap one for a larger one.")
        return None

    def awaited(self, state: State, changes: Sequence[Shift]) -> str | None:
        if any(self.objection(state, shift) for shift in changes):
            return None
        return (
            f"Waiting for {self.name(state.turn)}'s {'card' if state.started else 'tile'}. Tap it, if it is not seen."
        )

    def objection(self, state: State, shift: Shift) -> str | None:
        if shift.target and any(side == NOBODY or self._areas[side] != shift.target for _, side in shift.tokens):
            return "A pyramid goes only on a tile of its owner's own map."
        return None

    def _end_turn(self, state: State) -> State:
        """Return the state after the turn ends and the next player has drawn."""
        after = replace(
            state, turn=self.find_next_active_side(state, state.turn + 1), passes=state.passes + (not state.piles.left)
        )
        return replace(after, piles=state.piles.draw_card()) if state.started else after

    def _parse_action(self, state: State, text: str) -> tuple[Card | None, CardEffect | None]:
        """Return the card and the effect that `text` names. The card is None for the tile that starts a map."""
        if not (match := _LINE.fullmatch(text)):
            raise Unreadable(
                f'"{text}" is not an action. Write start 5:3, {", ".join(_NOTATION_EXAMPLES.values())}, or a card.'
            )
        head, name, one, other, letter = match.groups()
        card = None if head == "start" else DECK.read(head)
        if not one:
            return card, None
        suit, names = card and card.suit, [normalize_notation(player) for player in self.players]
        if (bool(name), bool(letter)) != (suit == "clubs", suit == "hearts"):
            raise Unreadable(
                f'"{text}" is not an action. Write it like {_NOTATION_EXAMPLES.get(suit or "", "start 5:3")}.'
            )
        if name and name not in names:
            raise Illegal(f'Nobody is called "{name}". The players are {", ".join(self.players)}.')
        tile = (int(max(one, other)), int(min(one, other)))
        return card, CardEffect(names.index(name) if name else state.turn, tile, SIZES.get(letter))

    def _list_effects(self, state: State, suit: str) -> list[CardEffect]:
        owners = range(len(self.players)) if suit == "clubs" else [state.turn]
        sizes: Sequence[Size | None] = list(Size) if suit == "hearts" else [None]
        effects = (
            CardEffect(owner, tile, size)
            for owner in owners
            for tile in (self._tiles if suit == "diamonds" else sorted(dict(state.maps[owner])))
            for size in sizes
        )
        return [effect for effect in effects if not self._find_effect_error(state, suit, effect)]

    def _find_effect_error(self, state: State, suit: str, effect: CardEffect) -> str | None:
        """Return why a card of `suit` cannot have `effect`, or None."""
        laid, name, tile = dict(state.maps[effect.owner]), self.name(effect.owner), _format_tile(effect.tile)
        if suit == "diamonds":
            return f"The {tile} is already in {name}'s map, not the boneyard." if effect.tile in laid else None
        if suit == "clubs" and effect.owner == state.turn:
            return "Clubs return a tile of an opponent's, not one of your own."
        if effect.tile not in laid:
            return f"{name}'s map has no {tile}."
        if not effect.size:
            return "A map's last tile cannot be returned." if len(laid) == 1 else None
        if (old := laid[effect.tile]) and old >= effect.size:
            return f"A pyramid is swapped only for a larger one, and the {tile} has a {old.word}."
        return f"{name} has no {effect.size.word} left." if [*laid.values()].count(effect.size) >= TRIOS else None

    def _create_action(self, state: State, card: Card, effect: CardEffect | None) -> Action:
        title = f"{card.rank} of {card.suit}"
        if not effect:
            return Action(card.notation, f"{title}: no effect", picks=card.picks)
        tile, owner = _format_tile(effect.tile), self.name(effect.owner)
        if effect.size:
            notation, description = f"{tile} {effect.size.letter}", f"a {effect.size.word} on the {tile}"
            picks: tuple[str, ...] = (tile, effect.size.word.title())
        elif card.suit == "diamonds":
            notation, description, picks = tile, f"lays the {tile}", _list_tile_picks(effect.tile)
        elif card.suit == "spades":
            notation, description, picks = tile, f"returns the {tile}", (tile,)
        else:
            notation, description, picks = (
                f"{self.players[effect.owner]} {tile}",
                f"returns {owner}'s {tile}",
                (owner, tile),
            )
        if old := dict(state.maps[effect.owner]).get(effect.tile):
            description += f", and the {old.word} comes off it"
        changed = (self._areas[effect.owner],) if effect.size or old else ()
        return Action(f"{card.notation} {notation}", f"{title}: {description}", also=changed, picks=card.picks + picks)


def _assign_pyramids(laid: Map, sizes: Sequence[Size]) -> Map:
    """Return the map with pyramids of `sizes`.

    Existing ones keep their tiles, and a new one takes a vacated tile, or else the highest free one.
    """
    new, kept, free = list(sizes), [], []
    for tile, size in sorted(laid, key=lambda placed: (placed[1] is not None, sum(placed[0]), placed[0]), reverse=True):
        if size and size in new:
            new.remove(size)
            kept.append((tile, size))
        else:
            free.append(tile)
    return frozenset([*kept, *((tile, new.pop() if new else None) for tile in free)])


def _format_tile(tile: Tile) -> str:
    return f"{tile[0]}:{tile[1]}"


def _list_tile_picks(tile: Tile) -> tuple[str, str]:
    return f"{tile[0]}:\N{HORIZONTAL ELLIPSIS}", _format_tile(tile)


def _create_start_action(tile: Tile) -> Action:
    return Action(f"start {_format_tile(tile)}", f"Starts with the {_format_tile(tile)}", picks=_list_tile_picks(tile))
