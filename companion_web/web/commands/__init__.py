"""What the page can ask for, by the name in `POST /api/do/NAME`. Each command is a typed body with a `run`."""

from companion_web.web.commands import camera, clock, corrections, games, moves
from companion_web.web.commands.base import Command

COMMANDS: dict[str, type[Command]] = {
    "start": games.Start,
    "demo": games.PlayDemo,
    "rematch": games.Rematch,
    "resume": games.Resume,
    "name-players": games.NamePlayers,
    "delete": games.Delete,
    "leave": games.Leave,
    "pause": games.Pause,
    "clock": clock.SetClock,
    "start-anyway": games.AcceptSetup,
    "roll-off": games.RollOff,
    "camera": camera.ChooseCamera,
    "corners": camera.MarkCorners,
    "map": camera.MarkMap,
    "forget-board": camera.ForgetBoard,
    "keep-pictures": camera.KeepTrainingPictures,
    "move-pictures": camera.KeepMovePictures,
    "tap": moves.PlayAction,
    "choose": moves.ChooseCell,
    "choose-instead": moves.ChooseInstead,
    "roll": moves.EnterRoll,
    "answer": moves.AnswerQuestion,
    "moves": moves.ListMoves,
    "take-back": corrections.TakeBack,
    "correct": corrections.Correct,
    "misread": corrections.Misread,
    "follow-table": corrections.FollowTable,
    "allow": corrections.Allow,
    "edit": corrections.Edit,
}
