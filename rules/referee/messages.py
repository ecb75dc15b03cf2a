"""The referee's questions and remarks. `explain_illegal`, `lost` and `restore_steps` word fouls and the ways back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rules.actions.rearranging import Rearrangement
from rules.referee.card_changes import Change, summarize_changes
from rules.referee.hypothesis import Hypothesis, OriginKind
from rules.referee.verdicts import Kind, Verdict
from rules.text.phrases import join_words

if TYPE_CHECKING:
    from rules.pieces import Cell
    from rules.position import Position
    from rules.referee.throws import Throw

# Questions.

NO_ROLL = "No roll was seen. What was it?"
ONLY_LIFTED = "More than one thing looks like this. Was the piece only lifted?"
WHICH_MOVE = "More than one move leaves the table like this. Which was it?"
WHICH_PLAY = "More than one play leaves the table like this. Which was it?"
WHICH_CARDS = "Which cards were played?"
MOVES_WENT_UNSEEN = "Several moves may have gone unseen, and none that fit were found. What happened?"
CARD_LEFT_OVER = "Not every card that was laid down fits the move. What was played?"
PYRAMID_BEHIND_ANOTHER = "One pyramid stands behind another. Is this what was played?"
TABLE_MISFITS_CARDS = "The table does not seem to fit the cards. Tap what was played."


def describe_unclear(cells: frozenset[Cell]) -> str:
    return f"It is hard to see {join_words(cells) if cells else 'the table'}. What happened?"


def describe_foul_or_moves(hypothesis: Hypothesis) -> str:
    """Return the question for a table that fits both a foul and `hypothesis`."""
    if hypothesis.origin.kind is OriginKind.REPLACEMENT:
        return "Moves went unseen, so their order is a guess. Was the last one changed?"
    if hypothesis.origin.kind is OriginKind.REVISION:
        return "That is legal only if something earlier was misread. Was it?"
    return f"One move cannot do that. Were there {'two' if hypothesis.move_count == 2 else 'several'}?"


def describe_doubtful_throw(throw: Throw) -> str:
    if len(throw.dice) > throw.die_count:
        return f"That is too many dice: the roll takes {throw.die_count}. Which count?"
    if len(throw.dice) < throw.die_count:
        return "A die is missing. Throw it, or say what was rolled."
    if any(die.chance == 0 for die in throw.dice):
        return "That does not look like a die of this game. What was rolled?"
    return "A die is hard to read. What was rolled?"


def describe_unspent_actions(position: Position) -> str:
    left = [step.label for step in position.steps if not step.done]
    name = position.game.name(position.turn)
    return f"{name} still has {join_words(left) if left else 'an action'} to take. Finish or skip?"


def describe_unseen_card(*, is_unread: bool) -> str:
    return f"{'The card cannot be read' if is_unread else 'No card was seen'}. Which was played?"


def describe_doubtful_card(*, is_tile: bool) -> str:
    return f"A {'tile' if is_tile else 'card'} is hard to read. What was played?"


# Answers.

NOTHING_CHANGED = "Nothing changed"
NO_PLAY = "That was no play"
NOT_LEGAL = "That was not a legal move"
ROLL_AGAIN = "Roll again"
FINISH = "Finish"
SKIP = "Skip"


def describe_history(start: Position, end: Position) -> str:
    """Return the actions that `end` has and `start` has not."""
    shared = start.shared_length(end)
    if shared == end.length:
        return f"Go back to before move {shared + 1}"
    return ", then ".join(played.action.words for played in end.since(shared)) + " instead" * (shared < start.length)


# What is waited for.

HIDDEN_MOVE = "Waiting to see the whole move: part of the board is hidden."
NEARLY_BACK = "Nearly back."
FOLLOW_THE_MARKS = "Follow the marks on the diagram."
UNREAD_CARD = "A card cannot be read. If it is a play, tap it in, and it will be known by its look."


def describe_missing_dice(missing_count: int) -> str:
    return f"Waiting for {missing_count} more {'die' if missing_count == 1 else 'dice'}."


def describe_unread_cards(position: Position, changes: Sequence[Change]) -> Verdict | None:
    """Return the request for a tap if one of `changes` cannot be read. Play goes on without it."""
    if not any(change.is_unread for change in changes):
        return None
    places = position.game.card_places
    is_tile = places and places.dominoes and all(change.cell for change in changes)
    reason = "A tile cannot be read. If it is a play, tap it in." if is_tile else UNREAD_CARD
    return Verdict(Kind.UNFINISHED, reason, awaits_tap=True)


def describe_awaited_play(position: Position, changes: Sequence[Change], rule: str) -> str:
    deck, seen = position.game.deck(position.state), summarize_changes([change for change in changes if change.is_sure])
    if seen.played:
        cards = " and ".join(deck[name] for name in seen.played)
        return f"{cards[0].upper()}{cards[1:]}. {rule or 'Waiting for the rest of the move.'}"
    if any(change.is_unread for change in changes):
        return UNREAD_CARD
    if seen.lifted:
        return f"Waiting for a card, or for the {seen.lifted[0].name} to come back."
    return rule or f"Waiting for {position.game.name(position.turn)}."


def describe_misplayed_cards(words: str) -> str:
    return f"The pyramids must follow the cards played. {words}."


# What was inferred or changed.

TABLE_MATCHES = "The table matches the game again."
PIECES_BACK = "The pieces are back. Play on."
NEW_GAME = "The pieces went back to the start, so the game begins again."
TABLE_ADOPTED = "Play went on, so the table is taken as it stood. The moves that led to it are not known."
TWO_ACTIONS_AT_ONCE = "Two actions were made at once, so the turn is completed with both."
PLAYED_ON_OVER_QUESTION = "A move was hard to see, and play went on, so the likeliest is taken."
PLAYED_ON_OVER_CARD = "A card was hard to read, and play went on, so the likeliest is taken."
NO_FACE_ALLOWS = "No face of the unread die allows that."


def describe_catching_up(move_count: int) -> str:
    return f"Caught up with {move_count} moves that went unseen. They are worked out from the table."


def describe_inferred_roll(notation: str, *, is_seen: bool) -> str:
    cause = "The dice were not clear" if is_seen else "No throw was seen, and play went on"
    return f'{cause}. "{notation}" is what the moves allow.'


def describe_unseen_turn_end(position: Position) -> str:
    return f"The end of {position.game.name(position.turn)}'s turn was not seen, and play went on."


def describe_due_player(position: Position) -> str:
    return f"It was {position.game.name(position.turn)}'s turn, as the table shows."


def describe_allowed_foul(allowed: Position, attempt: str | None) -> str:
    name = allowed.game.name(allowed.last.side if allowed.last else allowed.turn)
    return f"Play went on, so {name}'s {attempt or 'move'} stands, though it was not legal."


def describe_revision(old: Position, new: Position) -> str:
    shared = old.shared_length(new)
    was, now = old.since(shared), new.since(shared)
    if not now:
        return f"The table is as it was before move {shared + 1}, so the game goes back there."
    if not was or isinstance(was[0].action, Rearrangement):
        return f"The camera now sees what it missed at move {shared + 1}: {now[0].action.words}."
    return f"Move {shared + 1} was misread as {was[0].action.notation}. It was {now[0].action.notation}."
