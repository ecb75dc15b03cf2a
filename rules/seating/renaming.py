"""The same play, by players with other names."""

from contextlib import suppress
from dataclasses import replace

from rules.actions.rearranging import Rearrangement, create_rearrangement
from rules.actions.withdrawal import Withdrawal, create_withdrawal
from rules.errors import BadInput, Illegal, Unreadable
from rules.game import Action, AnyGame
from rules.position import Position
from rules.referee import Standing, begin
from rules.text.sides import are_colours, get_default_players


def with_first_player(position: Position, side: int, *, people_too: bool = True) -> Position:
    """The players go round, so that whatever was done so far was this player's doing."""
    game = position.game
    names = game.names[side:] + game.names[:side] if people_too else None
    return replayed(position, game.with_players(game.players[side:] + game.players[:side], names))


def in_colours(position: Position) -> Position:
    """Where a record has people for its players, they keep their names and get the usual colours."""
    game = position.game
    if are_colours(game.players) or not game.owned_by_colour:
        return position
    names = [game.name(side) for side in range(len(game.players))]
    with suppress(BadInput):  # A name may be too long to keep.
        return replayed(position, game.with_players(get_default_players(len(names)), names))
    return replayed(position, game.with_players(get_default_players(len(names))))


def with_game(standing: Standing, game: AnyGame) -> Standing:
    """Open questions and doubts are carried over, since each of their answers is a position too."""
    known: dict[Position, Position] = {}
    renamed = standing.map_positions(lambda position: replayed(position, game, known))
    return replace(renamed, table=begin(renamed.position, standing.table).table)


def replayed(position: Position, game: AnyGame, known: dict[Position, Position] | None = None) -> Position:
    """Lines that shared a past still do, if they are replayed with one `known`."""
    known = {} if known is None else known
    for old in reversed(list(position.back())):
        if old not in known and game.options != old.game.options:
            # The pieces start elsewhere, so no state can be kept.
            before = old.before and known[old.before]
            known[old] = before.play(old.last.action.notation) if before and old.last else Position.start(game)
        elif old not in known:
            known[old] = (
                _same_step(known[old.before], old).mark_inferred(bool(old.last and old.last.inferred))
                if old.before
                else Position(game, old.state)
            )
    return known[position]


def _same_step(position: Position, old: Position) -> Position:
    if old.last and isinstance(action := old.last.action, Rearrangement):
        return position.after(create_rearrangement(position.game, action.changes, action.turn, action.poses))
    if old.last and isinstance(old.last.action, Withdrawal):
        return position.after(create_withdrawal(position.game, old.last.side))
    with suppress(Illegal, Unreadable):
        if old.last and (after := _in_new_words(position, old.game, old.last.action)).state == old.state:
            return after
    # The action names a player.
    return next(after for after in map(position.after, position.actions) if after.state == old.state)


def _in_new_words(position: Position, old: AnyGame, action: Action) -> Position:
    """Reading the action again is slower, so it is done only if its words name somebody."""
    named = any(old.name(side) in action.words for side in range(len(old.players)))
    return position.play(action.notation) if named else position.after(action)
