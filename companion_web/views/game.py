"""The current game: its table, players, moves, and the taps on offer."""

from dataclasses import asdict

from companion_web.json_types import Json
from companion_web.play.corrections import find_undone_move, has_drifted, is_disputed
from companion_web.play.dice import get_dice_faces
from companion_web.play.editing import find_allow_action
from companion_web.play.move_entry import compute_next_taps
from companion_web.play.session import Session
from companion_web.play.starting import may_roll_off
from companion_web.play.table_in_view import get_seen_table
from companion_web.views.catalogue import describe_game_board
from companion_web.views.headline import build_headline
from companion_web.views.withdrawal import find_vacated_cells
from rules.actions.rearranging import Rearrangement
from rules.actions.virtual_cards import VirtualPlay
from rules.actions.withdrawal import create_withdrawal
from rules.assistance.corrections import find_last_choice, find_recent_allowed_foul
from rules.game import Action, AnyGame
from rules.layout import NOBODY, compute_shifts
from rules.pieces import Cell, Table
from rules.position import Position
from rules.referee import Arrow, Kind, Verdict
from rules.text.sides import parse_colours

RECENT_MOVE_COUNT = 100
"""The page asks for any earlier ones, so that a move costs the same however long the game is."""


def compute_moment(session: Session) -> str:
    """Return the token that commands send back to detect staleness. It changes with the position and the question."""
    position, verdict = session.position, session.verdict
    choices = tuple(choice.words for choice in verdict.choices) if verdict else ()
    return f"{session.id}:{position.length}:{hash((position.game.players, position.state, position.last, choices))}"


def describe_game(session: Session, camera_error: str) -> Json:
    """Return the snapshot's `game`. A non-empty `camera_error` replaces the verdict in its headline."""
    position, game = session.position, session.position.game
    verdict = session.verdict or Verdict(Kind.UNFINISHED)
    seating = session.setup.seating if session.setup else None
    corners = game.board.corners
    removals = [] if session.camera else [Arrow((), cell, None, "") for cell in find_vacated_cells(position)]
    is_playing = not (session.setting_up or session.paused or position.outcome)
    return {
        "id": game.about.id,
        "moment": compute_moment(session),
        "said": session.match.verdict_count,
        "stage": "playing" if is_playing else "over" if position.outcome else "paused" if session.paused else "setup",
        "headline": asdict(build_headline(session, camera_error)),
        "board": {
            **describe_game_board(game),
            **({"findable": True} if session.camera and session.camera.has_template else {}),
            "groups": sorted(map(sorted, game.board.groups)),
            "dark": sorted(seating.game_cell(cell) if seating else cell for cell in game.board.dark),
            "cornerOrder": [
                corners.index(corner) for corner in (seating.game_corners(corners) if seating else corners)
            ],
        },
        "table": {cell: [asdict(stack) for stack in stacks] for cell, stacks in _get_displayed_table(session).items()},
        "players": _describe_players(session, is_playing),
        "names": game.names,
        "savedAs": session.id,
        "length": position.length,
        "moves": describe_moves(position, after=max(position.length - RECENT_MOVE_COUNT, 0)),
        "lastCells": position.last.action.cells if position.last else (),
        "captions": dict(game.captions(position.state)),
        "scene": game.scene(position.state, interactive=is_playing),
        "offers": asdict(compute_next_taps(position, _find_lifted_cells(session))) if is_playing else None,
        "roll": describe_roll(position) if is_playing else None,
        "prompt": game.prompt(position.state) if is_playing else "",
        "stepNumbers": [dict(numbers) for numbers in game.step_numbers()],
        "steps": [asdict(step) for step in position.steps] if is_playing else [],
        "contests": [
            {
                "cell": contest.cell,
                "strengths": [[None if side == NOBODY else side, pips] for side, pips in contest.strengths],
                "holder": None if contest.holder == NOBODY else contest.holder,
            }
            for contest in position.contests
        ],
        "disputed": [] if position.outcome else sorted(verdict.cells),
        "arrows": [] if position.outcome else [asdict(arrow) for arrow in verdict.put_back or removals],
        "choices": [choice.words for choice in verdict.choices],
        **_describe_available_corrections(session),
        "mayRollOff": may_roll_off(session),
        "nearlySetUp": bool(session.setting_up and session.setup and session.setup.nearly),
    }


def describe_roll(position: Position) -> Json | None:
    return {**asdict(position.roll), "dice": get_dice_faces(position)} if position.roll else None


def describe_moves(position: Position, after: int = 0) -> list[Json]:
    return [
        {
            "number": number,
            "side": played.side,
            "notation": _abbreviate_notation(played.action),
            "words": played.action.words + " (inferred)" * played.inferred,
            "inferred": played.inferred,
        }
        for number, played in enumerate(position.since(after), after + 1)
    ]


def _describe_available_corrections(session: Session) -> Json:
    """Return which corrections the page may offer. Moves are identified by number."""
    last = find_last_choice(session.position)
    standing = session.standing if session.following else None
    was_called_legal = bool(last and session.verdict and session.verdict.kind is Kind.LEGAL)
    return {
        "lastChoice": last and last.length,
        "putBackTo": find_undone_move(standing) if standing else None,
        "mayBeMisread": bool(standing and (was_called_legal or is_disputed(standing))),
        "allowable": allowed.notation if (allowed := find_allow_action(session)) else None,
        "mayStartFromTable": bool(
            session.setting_up and get_seen_table(session) and not _shows_starting_table(session)
        ),
        "foulThatStands": None if session.position.outcome else find_recent_allowed_foul(session.position),
        "redo": entry.length if (entry := session.redo_stack.find_entry(session.position)) else None,
        "mayBeNewGame": _shows_starting_table(session),
        "strict": session.match.strict,
        "otherGames": [_describe_other_game(session, kind) for kind in session.other_games],
        "drifted": bool(standing and has_drifted(standing)),
    }


def _shows_starting_table(session: Session) -> bool:
    """Return whether the open question offers to go back to the starting table."""
    choices = session.verdict.choices if session.verdict else ()
    earlier = [it.position for it in choices if it.position and it.position.length < session.position.length]
    return any(position.bags == Position.start(position.game).bags for position in earlier)


def _describe_other_game(session: Session, kind: type[AnyGame]) -> Json:
    """Return the game `kind`, with the fields of a `start` command that keep the players of `session`."""
    game, counts = session.position.game, kind.about.player_counts
    count = len(game.players) if len(game.players) in counts else counts[0]
    has_colours = session.seats.named and game.owned_by_colour and kind.owned_by_colour and count <= len(game.players)
    start = {"count": count, "names": game.names[:count], "players": ",".join(game.players[:count]) * has_colours}
    return {"id": kind.about.id, "title": kind.about.title, "start": start}


def _find_lifted_cells(session: Session) -> tuple[Cell, ...]:
    """Return the cell of a piece that has been picked up, so that its targets are marked as after a tap."""
    position, notice = session.position, session.standing.notice
    if not (notice and notice.kind is Kind.UNFINISHED and not notice.put_back):
        return ()
    if (observed_bags := get_seen_table(session)) is None:
        return ()
    changes = compute_shifts(position.game.board, position.bags, observed_bags)
    sources = {shift.source for shift in changes if not shift.target} & {*compute_next_taps(position).sources}
    return tuple(filter(None, sources)) if len(changes) == 1 else ()


def _abbreviate_notation(action: Action) -> str:
    """Return the notation of `action`, or only its first word for an edit of several pieces."""
    action = action.action if isinstance(action, VirtualPlay) else action
    return action.notation.split()[0] if isinstance(action, Rearrangement) and action.changes[1:] else action.notation


def _get_displayed_table(session: Session) -> Table:
    if session.setting_up and session.setup:
        return session.setup.table
    return session.standing.table


def _describe_players(session: Session, is_playing: bool) -> list[Json]:
    position, game = session.position, session.position.game
    contested = {contest.cell for contest in position.contests}
    return [
        {
            "name": game.name(side),
            "seat": player,
            "withdrawal": create_withdrawal(game, side).notation if side in game.still_in(position.state) else None,
            "withdrawalEnds": not position.goes_on_without(side),
            "colours": parse_colours(player) if game.owned_by_colour else (),
            # By name, so that a player keeps their mark when it turns out that the other one starts.
            "mark": sorted(game.players).index(player),
            "due": is_playing and side == position.turn and not session.anyone_may_start,
            "won": bool(position.outcome and side in position.outcome.winners),
            "out": side not in game.still_in(position.state),
            "bank": game.bank(position.state, side),
            "score": [asdict(tally) for tally in tallies if tally.label not in contested],
        }
        for side, (player, tallies) in enumerate(zip(game.players, position.score, strict=True))
    ]
