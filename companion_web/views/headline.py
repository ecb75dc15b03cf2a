"""The text of the verdict banner."""

from dataclasses import dataclass
from itertools import groupby
from random import Random

from companion_web.play import other_games
from companion_web.play.move_entry import compute_next_taps
from companion_web.play.session import Session
from companion_web.play.table_in_view import describe_covered_cells
from companion_web.views.withdrawal import describe_removal
from rules.actions.rearranging import ALLOWED
from rules.referee import Kind, Verdict
from vision.board.finding import is_findable


@dataclass(frozen=True)
class Headline:
    tone: str
    """A verdict's kind, or `setup`, `blind`, `paused` or `over`. Being lost is `unsure`, since it asks for help too."""

    title: str
    text: str
    next: str = ""
    """What the players should do now."""


def build_headline(session: Session, camera_error: str = "") -> Headline:
    """Return the banner for `session`. The outcome, a pause and `camera_error` take precedence over the verdict."""
    verdict, position = session.verdict, session.position
    if position.outcome:
        winners = [position.game.name(side) for side in position.outcome.winners]
        title = f"{' and '.join(winners)} {'wins' if len(winners) == 1 else 'win'}" if winners else "A draw"
        return Headline("over", title, position.outcome.reason)
    if session.paused:
        return Headline("paused", "Paused", "Nothing on the table counts until you play on.")
    if camera_error:
        return Headline("blind", "No picture", camera_error)
    if session.setting_up or verdict is None:
        return _build_setup_headline(session)
    turn = describe_covered_cells(session) or _format_turn(session)
    match verdict.kind:
        case Kind.READY if session.anyone_may_start:
            return Headline(
                verdict.kind,
                "Ready",
                "Whoever moves next is due." if position.length else _format_first_player(session),
            )
        case Kind.READY:
            return Headline(verdict.kind, "Ready", "The game goes on." if position.length else "Good luck.", turn)
        case Kind.LEGAL if session.anyone_may_start and position.last:
            return Headline(
                verdict.kind, _format_title(session), f"{position.last.action.words}. {_format_first_player(session)}"
            )
        case Kind.LEGAL if len(latest := session.match.latest_verdicts) > 1 and latest[-1] is verdict:
            is_foul_allowed = latest[0].kind is Kind.ALLOWED
            tone, title = (Kind.ALLOWED, "The foul stands") if is_foul_allowed else (Kind.CORRECTED, "Corrected")
            return Headline(tone, title, f"{latest[0].reason} {_format_played_actions(session, verdict)}", turn)
        case Kind.LEGAL:
            return Headline(verdict.kind, _format_title(session), _format_played_actions(session, verdict), turn)
        case Kind.RESTORED:
            return Headline(verdict.kind, "Back in place", "Thank you. Play on.", turn)
        case Kind.ALLOWED:
            return Headline(verdict.kind, "The foul stands", verdict.reason, turn)
        case Kind.LOST:
            return Headline(Kind.UNSURE, "Lost track", verdict.reason)
        case Kind.CORRECTED:
            title = ALLOWED if verdict.reason.startswith(ALLOWED) else "Corrected"
            return Headline(verdict.kind, title, verdict.reason, turn)
        case Kind.UNFINISHED if session.referee.is_guiding:
            return Headline(verdict.kind, "Put it right", verdict.reason)
        case Kind.ILLEGAL:
            return Headline(verdict.kind, "Not legal", verdict.reason, "" if verdict.put_back else turn)
        case Kind.UNFINISHED:
            return Headline(verdict.kind, "Waiting", verdict.reason)
        case Kind.UNSURE:
            return Headline(verdict.kind, "Not sure", verdict.reason)


def _build_setup_headline(session: Session) -> Headline:
    game = session.position.game
    if session.other_games:
        return Headline("setup", "Another game?", other_games.describe_mismatch(game, session.other_games))
    if session.verdict:
        return Headline("setup", "Match the diagram" if session.position.length else "Set up", session.verdict.reason)
    if session.camera and session.camera.tracker.view.corners:
        return Headline("setup", "Board found", "Set up the pieces as in the diagram, then take your hands away.")
    if session.camera and session.camera.has_template:
        advice = "Bring all of it into the picture. If it is not found, or is another board, mark the corners."
        return Headline("setup", "Looking for your board", advice)
    if not is_findable(session.position.game.board):
        advice = "The camera cannot find this board by itself. Drag the four corners onto it, or play by tapping."
        return Headline("setup", "Mark the corners", advice)
    advice = f"Point the camera so that all four corners of the {game.about.title} board are in the picture."
    if session.position.game.board.number is not None:
        remedy = "tap in its map" if session.position.game.about.own_map else "mark the corners"
        advice += f" Only our printed board is found unaided: on one of your own, {remedy}."
    return Headline("setup", "Looking for the board", advice)


def _format_first_player(session: Session) -> str:
    first, *_ = session.position.game.names or [""]
    return f"{first} moves first, with any colour." if first else "Whoever moves first is the first player."


def _format_turn(session: Session) -> str:
    position = session.position
    if position.game.shuffled(position.state, Random(0)):  # Nobody can move until the table is laid out.
        return position.game.prompt(position.state).removesuffix(".")
    if position.roll:
        verb = "play" if position.actions else "roll"
    else:
        verb = "play" if any(button.notation is None for button in compute_next_taps(position).buttons) else "move"
    return f"{position.game.name(position.turn)} to {verb}"


def _format_title(session: Session) -> str:
    """Return the title of a legal action: the faces of a roll, an automatic pass, or "Legal"."""
    position, last = session.position, session.position.last
    if last and last.action.implied and last.action.notation == "pass":
        return f"{position.game.name(last.side)} passes"
    verb, _, faces = last.action.notation.partition(" ") if last else ("", "", "")
    return f"Rolled {faces}" if verb == "roll" else "Legal"


def _format_played_actions(session: Session, verdict: Verdict) -> str:
    moves = (
        f"{session.position.game.name(side)}: {'. '.join(played.action.words for played in run)}."
        for side, run in groupby(verdict.played, key=lambda played: played.side)
    )
    remark = verdict.reason or ("Move changed." if verdict.replaces else "")
    return " ".join(filter(None, [remark, *moves, describe_removal(session.position)]))
