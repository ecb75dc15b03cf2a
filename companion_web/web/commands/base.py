"""The base classes of commands. msgspec validates a request body, and errors are worded for players."""

import re
from typing import ClassVar, Self

import msgspec

from companion_web.json_types import Json
from companion_web.play.session import Session
from companion_web.runtime.companion import Companion
from rules.errors import BadInput

_FIELD = re.compile(r"(?:at `\$\.|required field `)(\w+)")


class Command(msgspec.Struct, frozen=True):
    """A request body. Unknown fields are ignored."""

    needs_shown_game: ClassVar[bool] = False
    """Whether the `Shown-Game` header must match the current game. Then Rematch on two screens starts one game."""

    for_guests: ClassVar[bool] = True

    error_messages: ClassVar[dict[str, str]] = {}
    """Messages for invalid fields, by field name, in place of the generic one."""

    @classmethod
    def parse_body(cls, body: Json) -> Self:
        try:
            return msgspec.convert(body, cls)
        except msgspec.ValidationError as error:
            field = _FIELD.findall(str(error))[-1]  # The path comes last, and starts with the body's own field.
            default_message = f'The request\'s "{field}" is missing or of the wrong kind. Reload the page.'
            raise BadInput(cls.error_messages.get(field, default_message)) from None

    def prepare(self, companion: Companion) -> None:
        """Do slow work on the request's thread, before `run`, so that it does not block the worker."""

    def run(self, companion: Companion) -> Json | None:
        """Execute the command on the worker, and return the response body, if any."""
        raise NotImplementedError


class MomentCommand(Command, frozen=True):
    """A command that is refused unless `moment` is still that of the current game."""

    moment: str

    def run(self, companion: Companion) -> Json | None:
        return self.apply(companion.games.get_session(at=self.moment))

    def apply(self, session: Session) -> Json | None:
        raise NotImplementedError
