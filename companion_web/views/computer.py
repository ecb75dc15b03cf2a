"""The changes to the game's view when a bot has a seat."""

from collections import Counter
from dataclasses import asdict, replace
from itertools import takewhile

from companion_web.json_types import Json
from companion_web.play.computer import is_computer_action, is_due
from companion_web.play.session import Session
from companion_web.play.table_in_view import get_seen_table
from companion_web.views.advice import compute_move_arrows
from companion_web.views.headline import Headline
from rules.assistance.corrections import was_forced
from rules.layout import count_tokens
from rules.opponent import Decision, get_bot_level
from rules.position import Position
from rules.referee import Kind

_VIRTUAL_CARDS_NOTE = (
    "The computer deals its own cards. They are not on the table, so you may hold and play the same ones."
)


def add_computer_seats(game_view: Json, session: Session, request: Decision | None) -> Json:
    """Return `game_view` adjusted for bots. `request` is the roll or draw that a bot needs a person to make."""
    position, game = session.position, session.position.game
    if not any(get_bot_level(game, side) for side in range(len(game.players))):
        return game_view
    headline = Headline(**game_view["headline"])
    # To take back only its move would be no use, since it would make the same one again.
    human_position = next(
        (
            earlier
            for earlier in position.back()
            if earlier.last and not (is_computer_action(earlier) or was_forced(earlier))
        ),
        None,
    )
    game_view = {**game_view, "lastChoice": human_position and human_position.length}
    if is_computer_action(position) and (bot_headline := _build_bot_move_headline(session, headline)):
        headline, game_view["mayBeMisread"] = bot_headline, bool(session.standing.notice)
        if position.before and not session.camera:
            game_view["arrows"] = compute_move_arrows(position.before, position)
    if is_due(session):
        if not (request and request.action):
            game_view |= {"offers": None, "mayRollOff": False} | ({} if request else {"roll": None, "prompt": ""})
        if headline.next:
            headline = replace(headline, next=_format_request(position, request))
    elif game.unseen_cards(position.state) and game_view["prompt"] and position.length < 4 * len(game.players):
        game_view["prompt"] += f" {_VIRTUAL_CARDS_NOTE}"
    return {**game_view, "headline": asdict(headline), "computerDue": is_due(session)}


def _build_bot_move_headline(session: Session, default_headline: Headline) -> Headline | None:
    """Return the headline for a bot's last move, or None if `default_headline` applies."""
    position = session.position
    assert position.last and position.before
    name, action_text = position.game.name(position.last.side), f"{position.last.action.words}."
    if default_headline.tone == "over":
        return replace(default_headline, text=f"{name}: {action_text} {default_headline.text}")
    if default_headline.tone == Kind.UNFINISHED and session.referee.guided_from == position.before.bags:
        tables, observed_bags = (position.before.bags, position.bags), get_seen_table(session) or {}
        if all(
            count_tokens(tables[0], cell) | count_tokens(tables[1], cell) >= Counter(bag)
            for cell, bag in observed_bags.items()
        ):
            return Headline(Kind.READY, name, action_text, "Make its move on the table")
        return Headline(Kind.UNFINISHED, "Not its move", f"{name}: {action_text} Follow the marks to put it right.")
    if default_headline.tone == Kind.RESTORED and session.verdict and session.verdict.side is None:
        return Headline(Kind.LEGAL, "In place", f"{name}: {action_text}", default_headline.next)
    if default_headline.tone == Kind.LEGAL and not session.camera:
        turn = list(takewhile(is_computer_action, position.back()))[::-1]
        action_texts = [
            earlier.last.action.words for earlier in turn if earlier.last and earlier.last.side == position.last.side
        ]
        return Headline(Kind.READY, name, f"{'. '.join(action_texts[-5:])}.", default_headline.next)
    return None


def _format_request(position: Position, request: Decision | None) -> str:
    name = position.game.name(position.turn)
    if request is None:
        return f"{name} is thinking"
    if request.action:
        return f"Turn one up for {name}"
    return f"Roll for {name}" + f", keeping {' '.join(map(str, request.keep))}" * bool(request.keep)
