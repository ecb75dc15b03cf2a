"""Plays the computer's seat at a real table: it announces each action, and a person moves its pieces."""

from random import Random
from zlib import crc32

from companion_web.play.session import Session
from rules.actions.rearranging import Rearrangement
from rules.actions.virtual_cards import make_virtual
from rules.actions.withdrawal import Withdrawal
from rules.assistance.corrections import was_forced
from rules.errors import BadInput, Illegal
from rules.opponent import Decision, apply_decision, get_bot_level
from rules.position import DRAW, Position
from rules.referee import Overruled, Tapped, guide_pieces
from rules.text.notation import normalize_notation


def compute_seed(session: Session) -> int:
    """Return a seed that is constant for the game, so a take-back or a restart changes neither cards nor dice."""
    return crc32(session.id.encode())


def is_due(session: Session) -> bool:
    position = session.position
    if session.setting_up or session.paused or position.outcome or not get_bot_level(position.game, position.turn):
        return False
    return _is_laid_out(position)


def is_computer_action(position: Position) -> bool:
    """Return whether the last action of `position` was made by a computer seat."""
    before, last = position.before, position.last
    if not (before and last and get_bot_level(position.game, last.side)):
        return False
    return _is_laid_out(before) and not isinstance(last.action, Rearrangement | Withdrawal)


def needs_person(session: Session, decision: Decision, *, real_dice: bool) -> bool:
    """Return whether a person must roll or turn something up for `decision`, because it exists on the table."""
    position, watched = session.position, session.camera is not None
    if decision.action is None:
        return real_dice or bool(watched and position.roll and position.roll.laid)
    has_person = not all(get_bot_level(position.game, side) for side in range(len(position.game.players)))
    return (real_dice or watched or has_person) and _is_chance_action_due(position)


def make_move(session: Session, decision: Decision) -> None:
    """Play `decision` in `session`. The referee then guides the pieces until the table shows it."""
    position, standing = session.position, session.standing
    after = apply_decision(position, decision, Random(f"dice {compute_seed(session)} {position.length}"))
    if after.bags != position.bags:
        session.match.standing = guide_pieces(standing)
    action = make_virtual(position.game, position.state, after.since(position.length)[0].action)
    session.on_tap(Tapped(action.notation))


def check_may_tap(session: Session, request: Decision | None, notation: str | None = None) -> None:
    """Raise BadInput if the computer is due, unless the tap supplies what its `request` asks a person for.

    `notation` is None for a tap on a cell or a button, which is only part of an action. Anyone may always withdraw,
    or agree a draw.
    """
    position = session.position
    if not is_due(session) or normalize_notation(notation or "").partition(" ")[0] in (DRAW.notation, "withdraw"):
        return
    if request and notation is None and request.action:
        return
    if request and notation is not None:
        try:
            after = position.play(notation)
        except Illegal:
            return  # The referee says why.
        assert after.last
        if after.last.action in position.actions if request.action else after.was_roll:
            return
    raise BadInput(f"It is {position.game.name(position.turn)}'s turn, and it chooses its own moves.")


def revert_moves_for_computer(session: Session, before: Position) -> bool:
    """Take back any move since `before` that a person chose for the computer. Return whether there was one."""
    now = session.position
    shared = now.shared_length(before)
    dropped, added = ([at for at in end.back() if at.length > shared][::-1] for end in (before, now))
    if dropped:
        kept = before if _is_computer_choice(dropped[0]) else None
    else:
        kept = next((at.before for at in added if _is_computer_choice(at)), None)
    if kept:
        session.overrule(Overruled(kept, "The computer chooses its own moves."))
    return kept is not None


def _is_computer_choice(position: Position) -> bool:
    if not (position.before and is_computer_action(position)):
        return False
    return not (position.was_roll or was_forced(position) or _is_chance_action_due(position.before))


def _is_chance_action_due(position: Position) -> bool:
    """Return whether all the legal actions of `position` differ only in what is turned up."""
    actions = position.actions
    return len(actions) > 1 and len(set(map(position.game.decided, actions))) == 1


def _is_laid_out(position: Position) -> bool:
    return position.game.shuffled(position.state, Random(0)) is None
