"""Checks one move against the rules, and names the rule that it breaks in players' words."""

from rules.errors import Illegal
from rules.games.homeworlds.moves import POWERS, Move, Verb
from rules.games.homeworlds.names import Names
from rules.games.homeworlds.notation import POWER_NAMES, describe_grant
from rules.games.homeworlds.pieces import COLOUR_OF, COLOURS, NO_PIECE, PIPS_OF, ColourIndex, describe_piece
from rules.games.homeworlds.state import (
    HOME_KEYS,
    OVERPOPULATION_COUNT,
    Pieces,
    State,
    System,
    count_colours,
    count_population,
    find_smallest_in_bank,
    find_system,
    get_largest_pips,
    has_power,
)
from rules.pieces import Size

NO_ACTION_LEFT = "You have no action left in this turn."


def check_move(state: State, names: Names, move: Move) -> None:
    """Raise Illegal unless the player to move may make `move`."""
    if move.verb is Verb.RENAME:
        _get_system(state, names, move.system)
        if move.system in HOME_KEYS:
            raise Illegal("A homeworld has its player's name, and cannot be renamed.")
        _check_name_is_free(state, names, move.target)
    elif move.verb is Verb.HOMEWORLD:
        if state.has_set_up[state.turn]:
            raise Illegal("You have set up your homeworld already.")
        if not move.from_bank:
            raise Illegal("A homeworld needs at least one star.")
        _check_bank(state, (*move.from_bank, move.ship))
    elif not state.has_set_up[state.turn]:
        raise Illegal("Set up your homeworld first: take two stars and a ship from the bank.")
    elif move.verb is Verb.CATASTROPHE:
        population = count_population(_get_system(state, names, move.system))[move.colour]
        if population < OVERPOPULATION_COUNT:
            raise Illegal(
                f"A catastrophe needs four pieces of one colour, and {names.describe(move.system)} has "
                f"{population or 'no'} {COLOURS[move.colour]}."
            )
    elif move.verb is not Verb.PASS:
        _check_action(state, names, move)


def _check_action(state: State, names: Names, move: Move) -> None:
    if not state.actions_left:
        raise Illegal(NO_ACTION_LEFT)
    system, location = _get_system(state, names, move.system), names.describe(move.system)
    fleet, ship = system.fleets[state.turn], describe_piece(move.ship)
    if not fleet:
        raise Illegal(f"You have no ship at {location}.")
    if move.verb not in (Verb.BUILD, Verb.ATTACK) and move.ship not in fleet:
        raise Illegal(f"You have no {ship} ship at {location}.")
    if move.verb is Verb.SACRIFICE:
        if state.sacrificed != NO_PIECE:
            raise Illegal("You may sacrifice only one ship in a turn.")
        return
    _check_power(state, system, location, POWERS[move.verb])
    match move.verb:
        case Verb.BUILD:
            colour = COLOUR_OF[move.ship]
            if not count_colours(fleet)[colour]:
                raise Illegal(f"You have no {COLOURS[colour]} ship at {location}, so you cannot build one there.")
            _check_bank(state, (move.ship,))
            if (smallest := find_smallest_in_bank(state, colour)) != move.ship:
                raise Illegal(f"A build takes the smallest of its colour in the bank: a {describe_piece(smallest)}.")
        case Verb.TRADE:
            if PIPS_OF[move.from_bank[0]] != PIPS_OF[move.ship]:
                raise Illegal(f"A trade keeps the size, so a {ship} cannot become a {describe_piece(*move.from_bank)}.")
            if move.from_bank[0] == move.ship:
                raise Illegal("A trade must change the ship's colour.")
            _check_bank(state, move.from_bank)
        case Verb.MOVE:
            if move.target == move.system:
                raise Illegal(f"That ship is at {location} already.")
            target = _get_system(state, names, move.target)
            _check_connection(system, location, target.stars, names.describe(move.target))
        case Verb.DISCOVER:
            _check_connection(system, location, move.from_bank, "the new system")
            _check_bank(state, move.from_bank)
            _check_name_is_free(state, names, move.target)
        case Verb.ATTACK:
            if move.ship not in system.fleets[1 - state.turn]:
                raise Illegal(f"{names.people[1 - state.turn]} has no {ship} ship at {location}.")
            if PIPS_OF[move.ship] > (max_pips := get_largest_pips(fleet)):
                raise Illegal(
                    f"Your largest ship at {location} is a {Size(max_pips).word}, too small to take a {ship}."
                )


def _get_system(state: State, names: Names, key: str) -> System:
    if system := find_system(state, key):
        return system
    if key in HOME_KEYS:
        raise Illegal(f"{names.describe(key)} is not on the table.")
    raise Illegal(f"There is no system called {names.describe(key)}.")


def _check_power(state: State, system: System, location: str, colour: ColourIndex) -> None:
    if has_power(state, system, colour):
        return
    if state.sacrificed != NO_PIECE:
        sacrifice = f"{describe_piece(state.sacrificed)} gives {describe_grant(state.sacrificed)}"
        raise Illegal(f"The sacrifice of a {sacrifice}, so you cannot {POWER_NAMES[colour]}.")
    raise Illegal(
        f"{COLOURS[colour].title()} is not available to you at {location}, so you cannot {POWER_NAMES[colour]}."
    )


def _check_bank(state: State, pieces: Pieces) -> None:
    for piece in pieces:
        if pieces.count(piece) > (available := state.bank[piece]):
            raise Illegal(f"The bank has {f'only {available}' if available else 'no'} {describe_piece(piece)} left.")


def _check_connection(system: System, location: str, stars: Pieces, destination: str) -> None:
    if shared := {PIPS_OF[star] for star in system.stars} & {PIPS_OF[star] for star in stars}:
        raise Illegal(f"{location} is not connected to {destination}: both have a {Size(min(shared)).word} star.")


def _check_name_is_free(state: State, names: Names, key: str) -> None:
    if key in names.homes or find_system(state, key):
        raise Illegal(f"There is a system called {names.describe(key)} already. Choose another name.")
