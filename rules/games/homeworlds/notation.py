"""Parses and formats moves in the notation of SuperDuperGames, and describes them in words."""

import re

from rules.errors import Unreadable
from rules.games.homeworlds.moves import PASS, Move, Verb
from rules.games.homeworlds.names import Names, normalize_name
from rules.games.homeworlds.pieces import (
    COLOUR_OF,
    COLOURS,
    NO_PIECE,
    PIPS_OF,
    ColourIndex,
    Piece,
    describe_piece,
    format_piece,
    make_piece,
)
from rules.games.homeworlds.state import HOME_KEYS, State, choose_key

POWER_NAMES = ("attack", "move", "build", "trade")
"""By colour."""

_EXAMPLES = {
    Verb.HOMEWORLD: "Homeworld B3 Y1 G3",
    Verb.BUILD: "Build G1 Vega",
    Verb.TRADE: "Trade G1 Y1 Vega",
    Verb.MOVE: "Move G1 Vega Rigel",
    Verb.DISCOVER: "Discover G1 Vega B2 Rigel",
    Verb.ATTACK: "Attack G1 Vega",
    Verb.SACRIFICE: "Sacrifice G3 Vega",
    Verb.CATASTROPHE: "Catastrophe Vega Green",
    Verb.RENAME: "Rename Vega Arrakis",
}

_VERB_SPELLINGS = {**{verb.value: verb for verb in Verb}, "construct": Verb.BUILD}
"""A prefix selects the first spelling that it fits, so "c" is a catastrophe and "con" a build."""

_COLOUR_LETTERS = "".join(colour[0] for colour in COLOURS)
_PIECE = re.compile(rf"([{_COLOUR_LETTERS}])([123])|([123])([{_COLOUR_LETTERS}])")


def parse_verb(word: str) -> Verb | None:
    letters = word.lower().rstrip("*.!")
    return next((verb for spelling, verb in _VERB_SPELLINGS.items() if letters and spelling.startswith(letters)), None)


def parse_move(state: State, names: Names, text: str) -> Move:
    """Return the move that `text` names, legal or not. Words after its arguments are ignored. Raises Unreadable."""
    first, *words = re.sub(r"^(\s*\w+)-", r"\1 -", text.lower().rstrip("* \t")).split() or [""]
    if not (verb := parse_verb(first)):
        raise Unreadable(
            f'"{text}" is not an action. Start with Homeworld, Build, Trade, Move, Discover, Attack, Sacrifice, '
            "Catastrophe or Pass."
        )
    try:
        return _parse_arguments(state, names, verb, words)
    except ValueError:
        raise Unreadable(f'"{text}" cannot be read. Write it like "{_EXAMPLES[verb]}".') from None


def _parse_arguments(state: State, names: Names, verb: Verb, words: list[str]) -> Move:
    """Raises ValueError if an argument is missing or malformed."""
    match verb, words:
        case Verb.PASS, _:
            return PASS
        case Verb.HOMEWORLD, _:
            first, second, ship, *_ = " ".join(words).replace("-", " - ").split()
            stars = tuple(sorted(_parse_piece(star) for star in (first, second) if star != "-"))
            return Move(verb, HOME_KEYS[state.turn], _parse_piece(ship), stars)
        case Verb.BUILD | Verb.ATTACK | Verb.SACRIFICE, [ship, system, *_]:
            return Move(verb, names.resolve(state, system), _parse_piece(ship))
        case Verb.TRADE, [ship, received, system, *_]:
            return Move(verb, names.resolve(state, system), _parse_piece(ship), (_parse_piece(received),))
        case Verb.MOVE, [ship, system, target, *_]:
            return Move(verb, names.resolve(state, system), _parse_piece(ship), (), names.resolve(state, target))
        case Verb.DISCOVER, [ship, system, star, *rest]:
            key = (rest and normalize_name(rest[0])) or choose_key(state, names.homes)
            return Move(verb, names.resolve(state, system), _parse_piece(ship), (_parse_piece(star),), key)
        case Verb.CATASTROPHE, [system, colour, *_]:
            return Move(verb, names.resolve(state, system), colour=_parse_colour(colour))
        case Verb.RENAME, [system, *rest] if key := normalize_name("_".join(rest)):
            return Move(verb, names.resolve(state, system), target=key)
    raise ValueError(words)


def _parse_piece(word: str) -> Piece:
    """Parse "g3" or "3g". Any suffix is ignored: an owner's seat, as in "y2n", or a stray character."""
    if not (found := _PIECE.match(word)):
        raise ValueError(word)
    return make_piece(_parse_colour(found[1] or found[4]), int(found[2] or found[3]))


def _parse_colour(word: str) -> ColourIndex:
    return _COLOUR_LETTERS.index(word[0])


def format_move(move: Move, names: Names) -> str:
    ship, system, target = format_piece(move.ship), names.format(move.system), names.format(move.target)
    from_bank = [format_piece(piece) for piece in sorted(move.from_bank, key=lambda piece: -PIPS_OF[piece])]
    match move.verb:
        case Verb.PASS:
            arguments = []
        case Verb.HOMEWORLD:
            arguments = [*[*from_bank, format_piece(NO_PIECE)][:2], ship]
        case Verb.TRADE:
            arguments = [ship, *from_bank, system]
        case Verb.CATASTROPHE:
            arguments = [system, COLOURS[move.colour].title()]
        case Verb.RENAME:
            arguments = [system, target]
        case _:
            arguments = [ship, system, *from_bank, target]
    return " ".join([move.verb.title(), *filter(None, arguments)])


def describe_move(move: Move, names: Names) -> str:
    """Return `move`, which is not a pass, as the predicate of a sentence about its player."""
    system, target = names.describe(move.system), names.describe(move.target)
    if move.verb is Verb.CATASTROPHE:
        return f"Triggers a {COLOURS[move.colour]} catastrophe at {system}"
    if move.verb is Verb.RENAME:
        return f"Renames {system} to {target}"
    ship, from_bank = describe_piece(move.ship), " and ".join(map(describe_piece, move.from_bank))
    match move.verb:
        case Verb.HOMEWORLD:
            stars = f"{from_bank} stars" if move.from_bank[1:] else f"a {from_bank} star"
            return f"Sets up a homeworld of {stars}, with a {ship} ship"
        case Verb.BUILD:
            return f"Builds a {ship} at {system}"
        case Verb.TRADE:
            return f"Trades a {ship} for a {from_bank} at {system}"
        case Verb.MOVE:
            return f"Moves a {ship} from {system} to {target}"
        case Verb.DISCOVER:
            return f"Discovers {target}, a {from_bank} star, with a {ship} from {system}"
        case Verb.ATTACK:
            return f"Captures a {ship} at {system}"
    return f"Sacrifices a {ship} at {system}, for {describe_grant(move.ship)}"


def describe_grant(ship: Piece) -> str:
    """Return what a sacrifice of `ship` grants, such as "3 builds"."""
    return f"{PIPS_OF[ship]} {POWER_NAMES[COLOUR_OF[ship]]}{'s' * (PIPS_OF[ship] > 1)}"
