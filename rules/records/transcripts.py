"""Reads Homeworlds games in the transcript format of SuperDuperGames.

A transcript has a header, then numbered turns. A turn's further actions are on the lines below it, and then its chat.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from rules.errors import BadInput, Illegal, Unreadable
from rules.games.homeworlds.game import Homeworlds
from rules.games.homeworlds.legality import NO_ACTION_LEFT
from rules.games.homeworlds.moves import PASS, Verb
from rules.games.homeworlds.notation import parse_move, parse_verb
from rules.games.homeworlds.pieces import NO_PIECE
from rules.games.homeworlds.state import State
from rules.position import RESIGN, Position
from rules.records.errors import IllegalRecord
from rules.records.notes import Comment, Notes, Record
from rules.text.names import get_person_key, sanitize_text
from rules.text.notation import normalize_text

_TITLE = re.compile(r"homeworlds online\b", re.IGNORECASE)
_FIELD = re.compile(r"(variants|started|participants|winner) ?: ?(.*)", re.IGNORECASE)
_TURN = re.compile(r"(\d{1,6}) ?[.)] ?([^:]+?) ?: ?(.*)")
_SEAT = re.compile(r"(.*?) ?(?:\(([nsew])\))?", re.IGNORECASE)
_DATE = re.compile(r"(\d{4})\.(\d\d?)\.(\d\d?)")
_SPEAKER = re.compile(r"[^\s:]+:( |$)")

OPEN_TURN = "..."
"""As a last line, says that the last turn is not finished. It is our addition to the format."""


@dataclass
class _Turn:
    line_number: int
    number: int
    player: str
    lines: list[tuple[int, str, bool]] = field(default_factory=list)
    """The line number, the text, and whether it is marked as chat."""

    @property
    def is_pass(self) -> bool:
        return all(is_chat or parse_verb(text.split()[0]) is Verb.PASS for _, text, is_chat in self.lines)


def is_transcript(lines: Sequence[str]) -> bool:
    """Return whether `lines` have a transcript's title, participants or first turn before any `game` line."""
    for text in map(sanitize_text, lines):
        if re.match(r"(game|players) ?[:=]", normalize_text(text)):
            return False
        if (turn := _TURN.fullmatch(text)) and (words := turn[3].split()) and parse_verb(words[0]) is Verb.HOMEWORLD:
            return True
    return any(_TITLE.match(text) or text.lower().startswith("participants:") for text in map(sanitize_text, lines))


def read_transcript(lines: Sequence[str]) -> Record:
    """Return the game in `lines`, with its chat as comments. Raises BadInput or IllegalRecord."""
    header, turns = _split_turns(lines)
    # The site lets the first player pass before setting up, so that the other one starts.
    while turns and turns[0].is_pass:
        turns.pop(0)
    position, comments = Position.start(_create_game(header, turns)), list[Comment]()
    for turn in turns:
        position = _play_turn(position, turn, comments, is_last=turn is turns[-1])
    notes = {"title": header["title"]} if "title" in header else {}
    if date := _DATE.match(header.get("started", "")):
        notes["date"] = f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}"
    if header.get("winner") and not position.outcome:
        notes["result"] = f"{header['winner']} won, by resignation or on time"
    return Record(position, Notes(notes, tuple(comments)))


def _split_turns(lines: Sequence[str]) -> tuple[dict[str, str], list[_Turn]]:
    header: dict[str, str] = {}
    turns: list[_Turn] = []
    participants, in_chat = set[str](), False
    for line_number, line in enumerate(lines, 1):
        if not (text := sanitize_text(line)):
            continue
        found = _TURN.fullmatch(text)
        # Chat runs on over unindented lines, and may quote a turn or hold a numbered list.
        if found and (not in_chat or (_is_next_turn(found, turns, participants) and not line.startswith("\t"))):
            turns.append(_Turn(line_number, int(found[1]), found[2], [(line_number, found[3], False)] * bool(found[3])))
            participants.add(get_person_key(found[2]))
            in_chat = False
        elif turns:
            if _TITLE.match(text) and not line[0].isspace() and _has_header(lines[line_number : line_number + 4]):
                raise BadInput(f"Line {line_number} starts a second game. Save each game in a file of its own.")
            is_chat = bool(_SPEAKER.match(text)) or (
                line.startswith("\t") and (in_chat or ": " in text or not parse_verb(text.split()[0]))
            )
            turns[-1].lines.append((line_number, text, is_chat))
            in_chat = in_chat or is_chat
        elif entry := _FIELD.fullmatch(text):
            header.setdefault(entry[1].lower(), entry[2])
            participants |= set(map(get_person_key, _parse_participants(header.get("participants", ""))))
        elif _TITLE.match(text):
            header.setdefault("title", text)
    return header, turns


def _is_next_turn(found: re.Match[str], turns: Sequence[_Turn], participants: set[str]) -> bool:
    is_player = get_person_key(found[2]) in participants or len(participants) < 2
    return is_player and int(found[1]) > turns[-1].number


def _has_header(lines: Sequence[str]) -> bool:
    return any(_FIELD.fullmatch(sanitize_text(line)) for line in lines)


def _parse_participants(text: str) -> list[str]:
    """Return the names in `text`, North's first, since North starts."""
    seats = [seat for part in text.split(",") if (seat := _SEAT.fullmatch(part.strip())) and seat[1]]
    return [seat[1] for seat in sorted(seats, key=lambda seat: (seat[2] or "").lower() != "n")]


def _create_game(header: dict[str, str], turns: Sequence[_Turn]) -> Homeworlds:
    listed = _parse_participants(header.get("participants", ""))
    movers = list({get_person_key(turn.player): turn.player for turn in turns}.values())
    names = listed if len(listed) >= 2 else [*movers, "North", "South"][: max(len(movers), 2)]
    if len(names) > 2:
        raise BadInput(
            f"This game has {len(names)} players, and only the two-player rules of Homeworlds are supported."
        )
    if movers and get_person_key(movers[0]) == get_person_key(names[1]):
        names.reverse()
    game = Homeworlds([normalize_text(name) for name in names])
    with suppress(BadInput):  # A name that cannot be stored as it was typed still plays.
        return game.with_players(game.players, names)
    return game


def _play_turn(position: Position, turn: _Turn, comments: list[Comment], *, is_last: bool) -> Position:
    """Return the position after `turn`, and append its chat to `comments`. Raises IllegalRecord."""
    side, pass_count, in_chat, is_open = position.turn, 0, False, False
    if position.outcome and turn.is_pass:
        return position
    if position.outcome:
        raise IllegalRecord(turn.line_number, f"The game is over. {position.outcome.reason}")
    if normalize_text(turn.player) != position.game.players[side]:
        raise IllegalRecord(turn.line_number, f"It is {position.game.name(side)}'s turn, not {turn.player}'s.")
    chat = []
    for line_number, text, is_chat in turn.lines:
        in_chat = in_chat or is_chat
        if is_chat:
            chat.append(text)
        elif text == OPEN_TURN and not in_chat:
            is_open = is_last
        elif parse_verb(text.split()[0]) is Verb.PASS and not in_chat:
            pass_count += 1
        else:
            try:
                position = _play_line(position, side, text, pass_count, in_chat)
            except (Illegal, Unreadable) as error:
                if not in_chat:
                    raise IllegalRecord(line_number, str(error)) from error
                chat.append(text)
    if position.turn == side and not position.outcome and not is_open:
        state = get_state(position)
        ended = position.play("pass") if state.has_set_up[side] else position.after(RESIGN)
        # A transcript may stop in mid-turn, to ask what can follow.
        if not is_last or pass_count or not state.actions_left or (ended.outcome and state.has_set_up[side]):
            position = ended
    comments += (Comment(position.length, text) for text in chat)
    return position


def _play_line(position: Position, side: int, text: str, pass_count: int, in_chat: bool) -> Position:
    """Return the position after the action in `text`, which follows `pass_count` passes. Raises Unreadable or Illegal.

    A line `in_chat` counts only if it continues a sacrifice, since any other may be advice or conversation.
    """
    game, state = position.game, get_state(position)
    assert isinstance(game, Homeworlds)
    if in_chat and not (state.turn == side and state.actions_left > pass_count and state.sacrificed != NO_PIECE):
        raise Illegal(NO_ACTION_LEFT)
    if normalize_text(text) == RESIGN.notation:
        return position.play(f"withdraw {game.players[side]}")
    move = parse_move(state._replace(turn=side), game.system_names, text)
    if in_chat and move == PASS:
        raise Illegal(NO_ACTION_LEFT)
    if move.verb not in (Verb.CATASTROPHE, Verb.RENAME) and (state.turn != side or state.actions_left <= pass_count):
        raise Illegal(NO_ACTION_LEFT)
    action = game.validate_move(state, move)
    if position.outcome:
        raise Illegal(f"The game is over. {position.outcome.reason}")
    return position.after(action)


def get_state(position: Position) -> State:
    assert isinstance(position.state, State)
    return position.state
