"""What the training commands share. Imports nothing from the `train` extra, so that it can report its absence."""

import importlib.util
import logging
import math
import sys
import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable

from rules.errors import BadInput

_REQUIRED_MODULES = ("torch", "torchvision", "ultralytics", "timm", "onnx", "safetensors", "numba")


def parse_positive(text: str) -> float:
    """An argparse type for a finite number above zero."""
    if not 0 < (value := float(text)) < math.inf:
        raise ArgumentTypeError(f"{text} is not a number above 0")
    return value


def run_command(command: Callable[[Namespace], None], parser: ArgumentParser) -> int:
    """Run `command` on the parsed arguments, and return the exit status. It may import the `train` extra."""
    arguments = parser.parse_args()
    logging.basicConfig(stream=sys.stdout, format="%(asctime)s %(message)s", datefmt="%X", level=logging.ERROR)
    logging.getLogger("vision").setLevel(logging.INFO)
    warnings.filterwarnings("ignore", module=r"(torch|ultralytics)\.")
    try:
        if missing := [name for name in _REQUIRED_MODULES if not importlib.util.find_spec(name)]:
            raise BadInput(
                f"Training needs the `train` extra ({', '.join(missing)} not found). "
                'In the checkout, run: pip install -e ".[train]"'
            )
        command(arguments)
    except (BadInput, FloatingPointError) as error:
        print(error, file=sys.stderr)
        return 2
    except OSError as error:
        print(f"{error}. Check that {arguments.out} can be written to, and that the disk has room.", file=sys.stderr)
        return 2
    return 0
