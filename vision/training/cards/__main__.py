"""Renders, trains and exports the card networks: python -m vision.training.cards --out DIRECTORY"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rules.errors import BadInput
from vision.training.command import parse_positive, run_command

_MIN_SCENE_COUNT = 20


def make_model(arguments: Namespace) -> None:
    # These need the `train` extra, which `run_command` has checked for.
    from vision.training.cards.pipeline import train_card_model
    from vision.training.config import TrainingConfig

    if arguments.scenes < _MIN_SCENE_COUNT:
        raise BadInput(f"There would be too little to train on. Give --scenes {_MIN_SCENE_COUNT} or more.")
    config = TrainingConfig(
        arguments.out,
        arguments.minutes,
        initial_model=arguments.model,
        learning_rate=arguments.rate,
        seed=arguments.seed,
        bfloat16=arguments.bfloat16,
    )
    train_card_model(config, arguments.scenes, arguments.art, arguments.steps)


def main() -> int:
    parser = ArgumentParser(prog="python -m vision.training.cards", description="Train the card and domino networks.")
    add = parser.add_argument
    add("--out", type=Path, required=True, help="the directory for the scenes and the model")
    add("--minutes", type=parse_positive, default=80, help="how long to train, after rendering (default: 80)")
    add("--art", type=Path, help="a directory with fonts/, decks/ and backgrounds/ to draw with")
    add("--model", type=Path, help="a model or its checkpoints to start from")
    add("--scenes", type=int, default=20_000)
    add("--steps", type=int, nargs=4, default=[None] * 4, metavar=("SPOTTER", "INDEX", "DOMINO", "CARD"), help="limits")
    add("--rate", type=parse_positive, default=2.5e-3, help="the peak learning rate")
    add("--seed", type=int, default=0)
    add("--bfloat16", action="store_true", help="twice as fast, on a CPU that has it")
    return run_command(make_model, parser)


if __name__ == "__main__":
    sys.exit(main())
