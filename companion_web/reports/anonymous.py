"""Removes people's names from a report, because reports are meant to be shared."""

import re
from dataclasses import replace

from companion_web.reports.frame_log import LoggedFrame
from rules.position import Position
from rules.seating.renaming import replayed


def anonymize_position(position: Position) -> Position:
    game = position.game
    # Where colour is nobody's, the players themselves may be people's names.
    players = game.players if game.owned_by_colour else game.usual_players(len(game.players))
    return replayed(position, game.with_players(players, ()))


def anonymize_frame(frame: LoggedFrame) -> LoggedFrame:
    position = anonymize_position(frame.position)
    old, new = frame.position.game, position.game
    replacements = dict(zip(old.players, new.players, strict=True))
    replacements |= {old.name(side): new.name(side) for side in range(len(old.players))}
    name = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, sorted(replacements, key=len, reverse=True)))})(?!\w)")
    ruled = [name.sub(lambda found: replacements[found[0]], words) for words in frame.summary.ruled]
    return replace(frame, position=position, summary=replace(frame.summary, ruled=ruled))
