"""The supported Python API. docs/api.md is its tour.

Games and records load only the rules. The names that need OpenCV and the model are imported when first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from companion_web.api.games import list_games, load_record, save_record, start
from rules.about import About
from rules.errors import BadInput, Illegal, Unreadable
from rules.game import Action
from rules.position import Position
from rules.records import IllegalRecord, read_record, write_record

if TYPE_CHECKING:
    from companion_web.api.pictures import PictureReader, PictureReading
    from companion_web.api.playtesting import load_plugin, run_playtest
    from companion_web.api.watching import TimedVerdict, Watch
    from rules.playtest.bot import Bot
    from rules.playtest.summary import Playtest
    from rules.referee import Kind, Verdict
else:
    _LAZY = {
        "PictureReader": "companion_web.api.pictures",
        "PictureReading": "companion_web.api.pictures",
        "TimedVerdict": "companion_web.api.watching",
        "Watch": "companion_web.api.watching",
        "load_plugin": "companion_web.api.playtesting",
        "run_playtest": "companion_web.api.playtesting",
        "Bot": "rules.playtest.bot",
        "Playtest": "rules.playtest.summary",
        "Kind": "rules.referee",
        "Verdict": "rules.referee",
    }

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)


__all__ = [
    "About",
    "Action",
    "BadInput",
    "Bot",
    "Illegal",
    "IllegalRecord",
    "Kind",
    "PictureReader",
    "PictureReading",
    "Playtest",
    "Position",
    "TimedVerdict",
    "Unreadable",
    "Verdict",
    "Watch",
    "list_games",
    "load_plugin",
    "load_record",
    "read_record",
    "run_playtest",
    "save_record",
    "start",
    "write_record",
]
