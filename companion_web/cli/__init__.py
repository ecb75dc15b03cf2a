"""The `pyramids` command. Each subcommand is a module here with a `run`, imported only when it is asked for."""

import errno
import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module

from companion_web.cli.designer_flags import get_plugin_paths
from companion_web.cli.parser import create_parser
from companion_web.runtime.system_libraries import explain_import_error
from rules.errors import BadInput


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    arguments = create_parser().parse_args(argv)
    try:
        status = _run_command(arguments)
    except BadInput as error:
        print(error, file=sys.stderr)
        return 2
    except ImportError as error:
        if not (advice := explain_import_error(error)):
            raise
        print(advice, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        return _handle_output_error(error)
    return status


def _run_command(arguments: Namespace) -> int:
    """Load the plug-in files, run the subcommand, and return its status. An error in a plug-in becomes BadInput."""
    command: Callable[[Namespace], int] = import_module(f"companion_web.cli.{arguments.command or 'serve'}").run
    if not (plugin_paths := get_plugin_paths(arguments)):
        return command(arguments)
    from companion_web.api import load_plugin
    from rules.games.plugin_files import describe_plugin_error

    for path in plugin_paths:
        load_plugin(path)
    try:
        return command(arguments)
    except Exception as error:  # A plug-in may raise anything.
        if not isinstance(error, BadInput) and (message := describe_plugin_error(error)):
            raise BadInput(message) from error
        raise


def _handle_output_error(error: OSError) -> int:
    """Return the exit status for a broken pipe or a full disk. Any other `error` is raised again."""
    is_broken_pipe = isinstance(error, BrokenPipeError)
    if not is_broken_pipe and error.errno not in (errno.ENOSPC, errno.EFBIG, errno.EIO):
        raise error
    if not is_broken_pipe:
        with suppress(OSError):
            print(
                f"The output cannot be written: {error.strerror}. Free some space, or send it elsewhere.",
                file=sys.stderr,
            )
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python complains again as it flushes at exit.
    return 141 if is_broken_pipe else 2
