"""Reports errors on the worker thread, where no request is waiting. The page shows the newest."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from rules.errors import BadInput

_INTERNAL_ERROR_MESSAGE = (
    "The companion made a mistake; its terminal has the details. The game is safe. "
    "If it no longer follows the table, choose the camera again or play by tapping."
)


class ErrorReporter:
    def __init__(self) -> None:
        self.message = ""
        self._last_logged = ""

    @contextmanager
    def catch_errors(self) -> Iterator[None]:
        """Suppress any exception from the block and set `message`. One that is not a BadInput is also logged."""
        try:
            yield
        except BadInput as error:
            self.message = str(error)
        except Exception as error:
            self.message = _INTERNAL_ERROR_MESSAGE
            if self._last_logged != repr(error):  # It may come with every frame.
                self._last_logged = repr(error)
                logging.getLogger(__name__).exception("The companion made a mistake")

    def clear_internal_error(self) -> None:
        if self.message == _INTERNAL_ERROR_MESSAGE:
            self.message = ""
