"""The star map as plain data for the page, which lays it out and holds no rules."""

from rules.games.homeworlds.moves import Move, Verb, apply_move, end_turn, generate_moves
from rules.games.homeworlds.names import Names, capitalize_name
from rules.games.homeworlds.notation import describe_grant, format_move
from rules.games.homeworlds.pieces import COLOUR_OF, COLOURS, NO_PIECE, PIECES, YELLOW, format_piece
from rules.games.homeworlds.state import (
    HOME_KEYS,
    State,
    System,
    are_connected,
    choose_key,
    find_overpopulations,
)


def describe_star_map(state: State, names: Names, *, interactive: bool) -> dict[str, object]:
    """Return the systems, their connections and the bank; if `interactive`, also what the player to move may do."""
    systems = [system for system in state.systems if system.stars or system.key in HOME_KEYS]
    scene: dict[str, object] = {
        "turn": state.turn,
        "systems": [_describe_system(state, system, names) for system in systems],
        "connections": [
            [system.key, other.key]
            for index, system in enumerate(systems)
            for other in systems[:index]
            if system.stars and other.stars and are_connected(system.stars, other.stars)
        ],
        "bank": {format_piece(piece): state.bank[piece] for piece in PIECES},
    }
    if interactive:
        is_setting_up = not state.has_set_up[state.turn]
        moves = () if is_setting_up else generate_moves(state, choose_key(state, names.homes))
        scene["play"] = {
            "isSettingUp": is_setting_up,
            "actionsLeft": state.actions_left,
            "hasSacrificed": state.sacrificed != NO_PIECE,
            "moves": [_describe_move(state, move, names) for move in moves],
        }
    return scene


def _describe_system(state: State, system: System, names: Names) -> dict[str, object]:
    home = HOME_KEYS.index(system.key) if system.key in HOME_KEYS else None
    return {
        "key": system.key,
        "cell": system.cell,
        "name": capitalize_name(system.key) if home is None else names.people[home],
        "notation": names.format(system.key),
        "home": home,
        "stars": list(map(format_piece, system.stars)),
        "fleets": [list(map(format_piece, fleet)) for fleet in system.fleets],
        "overpopulated": [COLOURS[colour] for other, colour in find_overpopulations(state) if other is system],
    }


def _describe_move(state: State, move: Move, names: Names) -> dict[str, object]:
    after = apply_move(state, move)
    # A homeworld may stand empty while a sacrifice can still bring a ship back to it.
    can_return = after.actions_left and after.sacrificed != NO_PIECE and COLOUR_OF[after.sacrificed] == YELLOW
    is_losing = state.turn in end_turn(after).losers and not can_return
    return {
        "notation": format_move(move, names),
        "verb": move.verb,
        "system": move.system,
        "ship": format_piece(move.ship),
        "target": move.target,
        "fromBank": "".join(map(format_piece, move.from_bank)),
        "colour": COLOURS[move.colour] if move.verb is Verb.CATASTROPHE else "",
        "grant": describe_grant(move.ship) if move.verb is Verb.SACRIFICE else "",
        "isLosing": is_losing,
    }
