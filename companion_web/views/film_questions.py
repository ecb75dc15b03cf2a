"""The unresolved questions of a game that was imported from a video."""

import msgspec

from companion_web.json_types import Json
from companion_web.play.video_comments import format_video_time
from companion_web.play.video_questions import Question
from companion_web.storage.store import Store
from companion_web.views.replay import VIDEO_TIMES_KEY
from rules.records import write_record

VIDEO_QUESTIONS_KEY = "film questions"
"""Their key among a game's stored extras."""


def load_open_questions(store: Store, game_id: str) -> list[Question]:
    """Return the stored questions of `game_id`, except those whose move was corrected or taken back."""
    try:
        questions = msgspec.convert(store.extras.get(game_id, VIDEO_QUESTIONS_KEY), list[Question])
    except msgspec.ValidationError:  # It was not filmed.
        return []
    position = store.games.load(game_id)
    return [question for question in questions if question.find_recorded_option(position)]


def describe_questions(store: Store, game_id: str) -> list[Json]:
    position = store.games.load(game_id)
    return [
        {
            "number": question.number,
            "reason": question.reason,
            "options": [
                {"words": option.words, "recorded": option == question.find_recorded_option(position)}
                for option in question.options
            ],
        }
        for question in load_open_questions(store, game_id)
    ]


def export_record(store: Store, game_id: str) -> str:
    """Return the record of `game_id`, with each open question and its video time as a comment."""
    if not store.extras.get(game_id, VIDEO_QUESTIONS_KEY):
        return store.games.load_text(game_id)
    (position, notes), times = store.games.load_record(game_id), store.extras.get(game_id, VIDEO_TIMES_KEY) or {}
    for question in load_open_questions(store, game_id):
        time_prefix = f"At {format_video_time(times[str(question.number)])}: " if str(question.number) in times else ""
        choices = " / ".join(option.words for option in question.options)
        notes = notes.with_comment(question.number - 1, f"{time_prefix}{question.reason} ({choices})")
    return write_record(position, notes)
