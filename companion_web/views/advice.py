"""Hints and reviews, as plain data for the page."""

from dataclasses import asdict

from companion_web.json_types import Json
from rules.layout import compute_shifts
from rules.opponent import Hint, Review, Swing
from rules.position import Position
from rules.referee import Arrow


def describe_hint(position: Position, hint: Hint) -> Json:
    """Return the text and the arrows of `hint`, which was computed for `position`."""
    if hint.action is None or hint.roll:
        return {"words": "Roll" if hint.action else "", "reason": "" if hint.action else hint.reason, "arrows": []}
    return {
        "words": hint.action.words,
        "reason": hint.reason,
        "arrows": compute_move_arrows(position, position.after(hint.action)),
    }


def describe_review(final_position: Position, review: Review) -> Json:
    """Return `review` with the moves and scores of the game that ends in `final_position`."""
    game, positions = final_position.game, list(final_position.back())[::-1]
    return {
        "names": [game.name(side) for side in range(len(game.players))],
        "leads": [[round(lead, 3) for lead in row] for row in review.leads],
        "moves": [
            {"side": position.last.side, "words": position.last.action.words, "score": _format_score(position)}
            for position in positions
            if position.last
        ],
        "swings": [_describe_swing(swing) for swing in review.swings],
        "secretHands": bool(game.unseen_cards(final_position.state)),
    }


def compute_move_arrows(before: Position, after: Position) -> list[Json]:
    """Return an arrow for the piece that moves from `before` to `after`, and a mark for each other changed cell."""
    cells = after.last.action.cells if after.last else ()
    endpoints = [(shift.source, shift.target) for shift in compute_shifts(before.game.board, before.bags, after.bags)]
    if len(set(cells)) > 1:
        endpoints = [(cells[0], cells[-1]), *(pair for pair in endpoints if set(cells).isdisjoint(pair))]
    endpoints = [(None, target) if source == target else (source, target) for source, target in endpoints]
    return [asdict(Arrow((), source, target, "")) for source, target in dict.fromkeys(endpoints)]


def _format_score(position: Position) -> str:
    """Return each player's tallies as text, leaving out those of contested cells."""
    contested_cells = {contest.cell for contest in position.contests}
    return " : ".join(" ".join(str(t.value) for t in row if t.label not in contested_cells) for row in position.score)


def _describe_swing(swing: Swing) -> Json:
    after, before = swing.after, swing.after.before
    assert before and after.last
    return {
        "number": after.length,
        "side": swing.side,
        "decisive": swing.decisive,
        "reason": swing.reason,
        "reply": f"{after.game.name(after.turn)} could answer: {swing.reply.words}." if swing.reply else "",
        "played": {"words": after.last.action.words, "arrows": compute_move_arrows(before, after)},
        "better": {"words": swing.better.words, "arrows": compute_move_arrows(before, before.after(swing.better))},
    }
