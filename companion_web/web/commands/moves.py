"""Commands that enter moves, rolls and answers by hand."""

from dataclasses import asdict

from companion_web.json_types import Json
from companion_web.play.computer import check_may_tap
from companion_web.play.corrections import find_misread_position
from companion_web.play.dice import complete_roll
from companion_web.play.move_entry import NextTaps, RefusedMove, apply_tap, compute_next_taps, explain_refusal
from companion_web.play.session import Session
from companion_web.runtime.companion import Companion
from companion_web.views.game import describe_moves, describe_roll
from companion_web.views.replay import Replay
from companion_web.web.commands.base import Command, MomentCommand
from rules.assistance.corrections import get_position_before, infer_shifts
from rules.errors import BadInput
from rules.game import Action
from rules.position import Position
from rules.records import Record
from rules.referee import Answer, Tapped


class PlayAction(Command, frozen=True):
    moment: str
    notation: str

    def run(self, companion: Companion) -> None:
        _play_action(companion, companion.games.get_session(at=self.moment), self.notation)


class ChooseCell(Command, frozen=True):
    """Adds `cell` to the `cells` and `picks` tapped so far. Returns the next options, or plays the selected action."""

    moment: str
    cells: tuple[str, ...] = ()
    picks: tuple[str, ...] = ()
    cell: str = ""

    def run(self, companion: Companion) -> Json | None:
        session = companion.games.get_session(at=self.moment)
        check_may_tap(session, companion.computer.request(session))
        position = session.position
        result = self.resolve_taps(position)
        if isinstance(result, NextTaps):
            return asdict(result)
        if isinstance(result, RefusedMove):
            session.match.refuse(
                explain_refusal(position, result), infer_shifts(position, result.source, result.target)
            )
        else:
            session.on_tap(Tapped(result.notation))
        return None

    def resolve_taps(self, position: Position) -> NextTaps | Action | RefusedMove:
        """Return what the taps select in `position`. Raise BadInput for a cell that is not on its board."""
        cells, cell = self.cells, self.cell
        if not set(filter(None, (*cells, cell))) <= position.game.board.cells.keys():
            raise BadInput("That place is not on this board. Reload the page.")
        return apply_tap(position, cells, cell, self.picks) if cell else compute_next_taps(position, cells, self.picks)


class ChooseInstead(ChooseCell, frozen=True):
    """The taps that select a replacement for action `number`, or for the misread one. It plays nothing."""

    number: int | None = None
    dice: str = ""
    faces: tuple[int | str, ...] = ()

    def run(self, companion: Companion) -> Json:
        session, number = companion.games.get_session(at=self.moment), self.number
        position = (
            find_misread_position(session.standing) if number is None else get_position_before(session.position, number)
        )
        if self.dice:
            return {"notation": complete_roll(position, self.dice, self.faces)}
        result = self.resolve_taps(position)
        if isinstance(result, RefusedMove):
            raise BadInput(explain_refusal(position, result))
        if not isinstance(result, NextTaps):
            return {"notation": result.notation}
        step = Replay(Record(position), set(), {}).describe_step(position.length)
        diagram = {"table": step["table"], "captions": step["captions"]}
        return {"roll": describe_roll(position), "diagram": diagram, **asdict(result)}


class EnterRoll(Command, frozen=True):
    moment: str
    dice: str
    faces: tuple[int | str, ...]

    def run(self, companion: Companion) -> None:
        session = companion.games.get_session(at=self.moment)
        _play_action(companion, session, complete_roll(session.position, self.dice, self.faces))


class AnswerQuestion(MomentCommand, frozen=True):
    index: int

    def apply(self, session: Session) -> None:
        session.on_tap(Answer(self.index))


class ListMoves(MomentCommand, frozen=True):
    def apply(self, session: Session) -> Json:
        return {"moves": describe_moves(session.position)}


def _play_action(companion: Companion, session: Session, notation: str) -> None:
    check_may_tap(session, companion.computer.request(session), notation)
    session.on_tap(Tapped(notation))
