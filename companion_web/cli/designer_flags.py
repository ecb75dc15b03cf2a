"""The flags for game designers: `--plugin`, and those of `playtest`."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path


def add_plugin_flag(parser: ArgumentParser, *, is_subcommand: bool) -> None:
    """Add --plugin. A subcommand has its own destination, or its list would replace the one given before it."""
    destination = "subcommand_plugins" if is_subcommand else "plugins"
    summary = "load the games in this Python file; may be repeated"
    parser.add_argument(
        "--plugin", dest=destination, action="append", type=Path, default=SUPPRESS, metavar="FILE", help=summary
    )


def get_plugin_paths(arguments: Namespace) -> list[Path]:
    return [*getattr(arguments, "plugins", ()), *getattr(arguments, "subcommand_plugins", ())]


def add_playtest_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help="the game's id, such as ur")
    add("--games", type=_parse_count, default=100, metavar="N", help="how many to play; default 100")
    add("--bots", default="", metavar="A,B", help="random, easy, normal or hard, for each seat; default normal")
    add("--option", action="append", default=[], metavar="KEY=VALUE", help="a game's option; may be repeated")
    add("--compare", metavar="KEY[=A,B]", help="play the games for each value of this option, or for these values")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same games; default 0")
    add("--records", type=Path, metavar="FOLDER", help="save each game's record there")
    add("--max-actions", type=_parse_count, default=2000, metavar="N", help="stop a game this long; default 2000")
    add("--workers", type=_parse_count, metavar="N", help="how many processes; default one for each core")


def _parse_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text} is not a whole number of 1 or more.")
    return int(text)
