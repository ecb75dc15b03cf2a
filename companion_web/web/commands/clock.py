"""The command that sets the players' clock."""

from typing import Annotated, ClassVar

from msgspec import Meta

from companion_web.play.clock import MAX_INCREMENT_SECONDS, MAX_MINUTES, TimeControl
from companion_web.runtime.companion import Companion
from companion_web.web.commands.base import Command


class SetClock(Command, frozen=True):
    needs_shown_game = True
    error_messages: ClassVar[dict[str, str]] = {
        "minutes": f"Give each player a whole number of minutes, up to {MAX_MINUTES}.",
        "increment": f"Add a whole number of seconds, from 0 to {MAX_INCREMENT_SECONDS}.",
    }

    on: bool
    minutes: Annotated[int, Meta(ge=0, le=MAX_MINUTES)] = 0
    increment: Annotated[int, Meta(ge=0, le=MAX_INCREMENT_SECONDS)] = 0

    def run(self, companion: Companion) -> None:
        control = TimeControl(self.minutes, self.increment) if self.on else None
        companion.clock.set_time_control(companion.games.get_session(), control)
