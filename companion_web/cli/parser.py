"""Defines every subcommand's flags. It imports nothing slow, so that `--help` answers at once."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from pathlib import Path

from companion_web.cli.designer_flags import add_playtest_flags, add_plugin_flag

DEFAULT_PORT = 8420


def create_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="pyramids",
        description="A camera referee for games played with Looney Pyramids. With no command, it opens the page.",
        epilog="Exit status: 0 fine, 1 an illegal record, 2 input that cannot be used.",
    )
    _add_server_flags(parser)
    parser.set_defaults(port=DEFAULT_PORT, no_browser=False, data=None, model=None, share=False, share_on=None)
    add_plugin_flag(parser, is_subcommand=False)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def add_command(name: str, summary: str, *, json: bool = True) -> ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if json:
            subparser.add_argument("--json", action="store_true", help="print one JSON object a line")
        add_plugin_flag(subparser, is_subcommand=True)
        return subparser

    _add_server_flags(add_command("demo", "open the page on a rendered video in place of a camera", json=False))

    see = add_command("see", "read the pyramids and dice in pictures")
    see.add_argument("images", nargs="+", type=Path, metavar="IMAGE", help="a picture, or a folder of them")
    see.add_argument("--board", metavar="ID", help="the board to look for, or its game, such as chessboard")
    see.add_argument("--game", metavar="ID", help="give the position as a record of this game")
    see.add_argument("--players", metavar="A,B", help="with --game: colours in turn order, the one who is due first")
    see.add_argument("--draw", type=Path, metavar="FOLDER", help="write each picture there with the reading drawn on")
    see.add_argument("--labels", type=Path, metavar="FOLDER", help="add new pictures to the set there, to correct")
    _add_classes_flag(see)
    _add_recognizer_flags(see)

    evaluate = add_command("evaluate", "score the eye on a labelled image set")
    evaluate.add_argument("set", type=Path, metavar="SET", help="a folder with a labels.json or a YOLO data.yaml")
    _add_classes_flag(evaluate)
    evaluate.add_argument("--skip-unreviewed", action="store_true", help="leave out a model's unreviewed labels")
    evaluate.add_argument("--floor", action="append", default=[], metavar="FIGURE=SHARE", help="exit 1 below this")
    evaluate.add_argument("--report", type=Path, default=Path("evaluation.html"), metavar="FILE")
    _add_force_flag(evaluate)
    evaluate.add_argument("--compare", metavar="MODEL", help='also score this folder or ONNX file, or "shipped"')
    _add_recognizer_flags(evaluate)

    _add_labels_actions(
        add_command("labels", "review a labelled image set, or take it to an editor and back", json=False)
    )

    watch = add_command("watch", "referee a camera, stream or video with no page")
    watch.add_argument("source", metavar="SOURCE", help="a webcam's number or name, a video file, or a URL")
    watch.add_argument("--game", default="", metavar="ID", help="the game, such as extinction")
    watch.add_argument("--players", metavar="A,B", help="colours in turn order, such as red+yellow,blue")
    watch.add_argument("--board", metavar="ID", help='the game\'s board, or "own" for the one marked on the page')
    watch.add_argument("--data", type=Path, default=SUPPRESS, metavar="FOLDER", help="use the boards marked there")
    watch.add_argument("--option", action="append", default=[], metavar="KEY=VALUE", help="a game's option")
    watch.add_argument("--record", type=Path, metavar="FILE", help="write the game there as a record")
    watch.add_argument("--from", dest="from_record", type=Path, metavar="RECORD", help="go on from that record's end")
    watch.add_argument("--from-table", action="store_true", help="start from whatever stands on the board")
    watch.add_argument("--strict", action="store_true", help="never let a foul stand because play goes on")
    watch.add_argument("--taps", type=Path, metavar="FILE", help="what players would tap, one tap a line")
    watch.add_argument("--keep", type=Path, metavar="FOLDER", help="keep each confirmed position as a labelled picture")
    watch.add_argument("--trace", type=Path, metavar="FILE", help="film what the tracker thinks, as an MP4")
    watch.add_argument("--live", action="store_true", help="play a file at its own speed, dropping frames")
    watch.add_argument("--stand-ins", action="store_true", help="the pieces are checkers, chessmen or other tokens")
    watch.add_argument("--mirror", action="store_true", help="the source is a mirror image")
    _add_force_flag(watch)
    _add_model_flag(watch)

    replay = add_command("replay", "read and rule a reported misread again")
    replay.add_argument("report", type=Path, metavar="FILE", help='the zip that "Report a misread" saved')
    _add_model_flag(replay)

    add_command("check", "referee written games").add_argument("records", nargs="+", type=Path, metavar="RECORD")
    add_command("moves", "list a written game's legal next actions").add_argument("record", type=Path, metavar="RECORD")

    hint = add_command("hint", "suggest a written game's next move, and say why")
    hint.add_argument("record", type=Path, metavar="RECORD")
    hint.add_argument("--level", type=int, choices=(1, 2, 3), default=3, help="1 is the weakest; default 3")
    hint.add_argument("--seed", type=int, default=0, metavar="N", help="picks among equal moves; default 0")

    add_playtest_flags(add_command("playtest", "have bots play a game many times, and give the wins by seat"))

    printing = add_command("print", "write a board or a deck as a PDF, at true scale", json=False)
    # A module called `print` would hide the built-in from this package.
    printing.set_defaults(command="pdf")
    printing.add_argument(
        "id", metavar="ID", help="a board or its game, such as sandships; tarot-deck or five-suit-deck"
    )
    printing.add_argument("--paper", default="a4", metavar="a4|letter", help="default a4")
    printing.add_argument("--out", type=Path, metavar="FILE", help="default: the board's id, with .pdf")
    _add_force_flag(printing)

    doctor = add_command("doctor", "list cameras, and check the install and the view")
    doctor.add_argument("source", nargs="?", metavar="SOURCE", help="the camera to check (default: the first)")
    _add_model_flag(doctor)
    return parser


def _add_labels_actions(labels: ArgumentParser) -> None:
    actions = labels.add_subparsers(dest="action", metavar="ACTION", required=True)

    def add_action(name: str, summary: str) -> ArgumentParser:
        subparser = actions.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        subparser.add_argument("--json", action="store_true", help="print one JSON object")
        return subparser

    edit = actions.add_parser("edit", help="correct a set's labels on a page, by tapping")
    edit.add_argument("set", type=Path, metavar="SET", help="a folder with a labels.json, or with several sets")
    edit.add_argument("--no-browser", action="store_true", default=SUPPRESS, help="do not open the page")

    review = add_action("review", "mark pictures' labels as reviewed")
    review.add_argument("set", type=Path, metavar="SET", help="a folder with a labels.json")
    review.add_argument("pictures", nargs="*", type=Path, metavar="PICTURE", help="a name or a path (default: all)")
    review.add_argument("--undo", action="store_true", help="mark them as unreviewed")

    export = add_action("export", "write a set as a YOLO folder, for CVAT, Label Studio or Roboflow")
    export.add_argument("set", type=Path, metavar="SET", help="any set that evaluate reads")
    export.add_argument("yolo", type=Path, metavar="YOLO", help="a new folder, or a new file that ends in .zip")
    _add_classes_flag(export)

    back = add_action("import", "bring a YOLO folder's corrections and new pictures into a set")
    back.add_argument("yolo", type=Path, metavar="YOLO", help="the folder that the editor wrote, unzipped")
    back.add_argument("set", type=Path, metavar="SET", help="the set that was exported, or a new folder")
    back.add_argument("--force", action="store_true", help="let the editor's boxes undo later corrections")
    _add_classes_flag(back)


def _add_force_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace an existing output file, whatever it holds")


def _add_classes_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--classes", type=Path, metavar="FILE", help="what YOLO class names mean")


# These flags have no defaults of their own, which would overwrite the same flag given before the subcommand.
def _add_server_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--port", type=_parse_port, default=SUPPRESS, metavar="N", help=f"default {DEFAULT_PORT}; 0 takes any free port"
    )
    add("--no-browser", action="store_true", default=SUPPRESS, help="do not open the page")
    add("--data", type=Path, default=SUPPRESS, metavar="FOLDER", help="where games are kept")
    add("--share", action="store_true", default=SUPPRESS, help="show a QR code for phones on this network to join")
    add("--share-on", default=SUPPRESS, metavar="ADDRESS", help="share on this one of the computer's addresses")
    _add_model_flag(parser)


def _add_recognizer_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--detector", type=Path, metavar="FILE.onnx", help="use an Ultralytics export as the model")
    parser.add_argument("--data", type=Path, default=SUPPRESS, metavar="FOLDER", help="use what Check my set learned")
    _add_model_flag(parser)


def _add_model_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, default=SUPPRESS, metavar="FOLDER", help="use another model's folder")


def _parse_port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise ArgumentTypeError(f"{text} is not a port. Give a number from 1024 to 65535.")
    return int(text)
