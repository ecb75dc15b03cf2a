"""`pyramids`: starts the companion and opens the page."""

import ctypes
import platform
import sys
import webbrowser
from argparse import Namespace
from contextlib import suppress
from threading import Thread

from companion_web.cli.designer_flags import get_plugin_paths
from companion_web.cli.signals import call_on_console_close, interrupt_on_termination
from companion_web.cli.single_instance import AlreadyRunning, lock_data_directory, publish_address
from companion_web.runtime.companion import Companion
from companion_web.storage.store import Store, get_default_data_directory
from companion_web.web.serving import serving
from companion_web.web.sharing import WARNING, Sharing
from companion_web.web.sharing.networks import list_networks

_M_ARENA_MAX = -8


def run(arguments: Namespace, *, demo: bool = False) -> int:
    try:
        return _serve_page(arguments, demo=demo)
    except AlreadyRunning as error:
        # The running copy would ignore these, so its page is not what was asked for.
        has_other_settings = demo or arguments.share or arguments.share_on or arguments.model
        if has_other_settings or get_plugin_paths(arguments) or arguments.no_browser or not error.address:
            raise
        print(f"Pyramid Companion is already running at {error.address}")
        webbrowser.open(error.address)
        return 0


def _serve_page(arguments: Namespace, *, demo: bool) -> int:
    _limit_malloc_arenas()
    directory = arguments.data or get_default_data_directory()
    with lock_data_directory(directory):
        companion = Companion(Store(directory), arguments.model, demo=demo)
        sharing = Sharing(companion)
        with (
            interrupt_on_termination(),
            call_on_console_close(companion.store.close),
            serving(companion, arguments.port, sharing) as address,
            suppress(KeyboardInterrupt),
        ):
            publish_address(directory, address)
            if arguments.share or arguments.share_on:
                sharing.start(arguments.share_on)
            print(f"Pyramid Companion is at {address} (Ctrl-C stops it)")
            if sharing.link:
                _print_qr_code(sharing.link)
            if not arguments.no_browser:
                # On a thread, because some browsers do not return until they are closed.
                Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            companion.run_worker()
    return _print_unsaved(companion.store)


def _print_unsaved(store: Store) -> int:
    """Print each record that `store` could not write, so that it is not lost, and return the exit status."""
    if not (records := store.games.format_unsaved_records()):
        return 0
    advice = "Copy each record below into a text file, and import that under Past games."
    print(f"Some moves were not saved. {store.write_error} {advice}", file=sys.stderr)
    print(*records, sep="\n", end="")
    return 2


def _limit_malloc_arenas() -> None:
    """Limit glibc to one malloc arena. Otherwise each camera thread gets its own, and retains 20 MB of freed frames."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _print_qr_code(link: str) -> None:
    import segno

    print(f"On a phone on the same network, scan this code or open {link}")
    segno.make_qr(link).terminal(compact=True)
    if others := [each.address for each in list_networks() if each.private and f"//{each.address}:" not in link]:
        print(f"If nothing opens, the phone may be on another network: try --share-on {' or '.join(others)}.")
    print(WARNING)
