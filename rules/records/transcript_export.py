"""Writes a Homeworlds game in the transcript format of SuperDuperGames."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from rules.actions.withdrawal import Withdrawal
from rules.errors import BadInput
from rules.games.homeworlds.game import Homeworlds, HomeworldsAction
from rules.games.homeworlds.moves import Move, Verb
from rules.games.homeworlds.names import Names
from rules.games.homeworlds.notation import format_move
from rules.games.homeworlds.pieces import NO_PIECE
from rules.games.homeworlds.state import HOME_KEYS, find_system
from rules.position import DRAW, RESIGN, Position
from rules.records.notes import NO_NOTES, Notes
from rules.records.transcripts import OPEN_TURN, get_state


def has_transcript_format(position: Position) -> bool:
    return isinstance(position.game, Homeworlds)


def write_transcript(position: Position, notes: Notes = NO_NOTES) -> str:
    """Return the transcript of `position`. Raises BadInput for another game, or one that was edited."""
    game = position.game
    if not has_transcript_format(position):
        raise BadInput(f"Only Homeworlds has transcripts. Save {game.about.title} as a record.")
    people = [re.sub(r"[\s:()]", "", game.name(side)) for side in (0, 1)]
    names = Names.for_players(people, people)
    people = people if names.homes[0] == people[0].lower() else [home.title() for home in names.homes]
    winners = position.outcome.winners if position.outcome else ()
    date = re.match(r"(\d{4})-0?(\d+)-0?(\d+)", notes.header.get("date", ""))
    title = notes.header.get("title", "")
    lines = [
        title if title.startswith("Homeworlds Online") else "Homeworlds Online (SDG# 0)",
        *([f"Started: {'.'.join(date.groups())}, Ended: {'.'.join(date.groups())}"] if date else []),
        f"Participants: {people[1]} (S), {people[0]} (N)",
        f"Winner: {people[winners[0]] if winners else ''}".strip(),
        *_format_turns(list(position.back())[::-1], names, people, notes),
    ]
    return "\n".join([*lines, ""])


def _format_turns(line: Sequence[Position], names: Names, people: Sequence[str], notes: Notes) -> Iterator[str]:
    comments, turn_numbers = notes.group_comments(), count(1)
    actions: list[str] = []
    chat = list(comments.get(0, ()))

    def format_turn(side: int) -> list[str]:
        first = f"{next(turn_numbers)}) {people[side]}: {actions[0]}"
        said = (text if re.match(r"[^\s:]+: ", text) else f"Comment: {text}" for text in chat)
        return ["", first, *actions[1:], *(f"\t{text}" for text in said)]

    for before, after, move in zip(line, line[1:], _list_moves(line, names), strict=False):
        state = get_state(before)
        if move and move.verb is Verb.PASS:
            actions += ["Pass"] * state.actions_left
        elif move:
            actions.append(format_move(move, names).replace('"', ""))
        chat += comments.get(after.length, ())
        if after.turn != before.turn:
            yield from format_turn(before.turn)
            actions, chat = [], []
    if actions:
        is_unfinished = not get_state(line[-1]).actions_left or get_state(line[-1]).sacrificed != NO_PIECE
        actions += [OPEN_TURN] * is_unfinished
        yield from format_turn(line[-1].turn)


def _list_moves(line: Sequence[Position], names: Names) -> list[Move | None]:
    """Return the move at each step of `line`, or None where a transcript has no line.

    Transcripts cannot rename, so each system is discovered under its last name, numbered if that is in use.
    """
    moves = [_get_move(after) for after in line[1:]]
    exported: list[Move | None] = []
    keys = dict(zip(HOME_KEYS, HOME_KEYS, strict=True))
    for index, move in enumerate(moves):
        if move and move.verb is Verb.RENAME:
            keys[move.target], move = keys[move.system], None
        elif move and move.verb is not Verb.PASS:
            source = keys[move.system]
            if move.verb is Verb.DISCOVER:
                key = _find_last_key(move.target, line[index + 2 :], moves[index + 1 :])
                used = {*names.homes, *(keys[system.key] for system in get_state(line[index]).systems)}
                candidates = (f"{key}{number if number > 1 else ''}" for number in count(1))
                keys[move.target] = next(candidate for candidate in candidates if candidate not in used)
            move = move._replace(system=source, target=keys.get(move.target, ""))
        exported.append(move)
    return exported


def _find_last_key(key: str, later_positions: Sequence[Position], later_moves: Sequence[Move | None]) -> str:
    for after, move in zip(later_positions, later_moves, strict=True):
        if move and move.verb is Verb.RENAME and move.system == key:
            key = move.target
        if not find_system(get_state(after), key):
            break
    return key


def _get_move(after: Position) -> Move | None:
    assert after.last
    action = after.last.action
    if isinstance(action, HomeworldsAction):
        return action.move
    if isinstance(action, Withdrawal) or action in (RESIGN, DRAW):
        return None
    raise BadInput(f"A transcript cannot hold the edit at move {after.length}. Save the game as a record.")
