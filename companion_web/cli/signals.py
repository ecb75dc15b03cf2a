"""Lets a command save its work when it is terminated, or its terminal is closed."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def interrupt_on_termination() -> Iterator[None]:
    """Within the block, make the first SIGTERM or SIGHUP raise KeyboardInterrupt. Call it on the main thread.

    Later ones are ignored, so that they cannot interrupt the clean-up. A signal that `nohup` ignores stays ignored.
    """
    numbers = [signal.SIGTERM] if sys.platform == "win32" else [signal.SIGTERM, signal.SIGHUP]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]

    def set_handlers(handler: Callable[..., None] | signal.Handlers) -> None:
        for number in numbers:
            signal.signal(number, handler)

    def interrupt(*_: object) -> None:
        set_handlers(signal.SIG_IGN)
        raise KeyboardInterrupt

    set_handlers(interrupt)
    try:
        yield
    finally:
        set_handlers(signal.SIG_DFL)


@contextmanager
def call_on_console_close(callback: Callable[[], None]) -> Iterator[None]:
    """Within the block, call `callback` on another thread when a Windows console is closed. Elsewhere, do nothing.

    Windows sends no signal for that, and ends the process as soon as its handlers return.
    """
    if sys.platform == "win32":
        import ctypes

        def handle_event(event: int) -> bool:
            if event not in (signal.CTRL_C_EVENT, signal.CTRL_BREAK_EVENT):
                callback()
            return False

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(handle_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
    else:
        yield
