"""Renders, trains and exports the detector and the classifiers: python -m vision.training --out DIRECTORY"""

import sys
import time
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from rules.errors import BadInput
from vision.training.command import parse_positive, run_command


def make_model(arguments: Namespace) -> None:
    start_time = time.monotonic()
    # These need the `train` extra, which `run_command` has checked for.
    from vision.training.config import TrainingConfig
    from vision.training.pipeline import NETWORK_NAMES, train_model
    from vision.training.sources import prepare_data

    if arguments.only and not (arguments.model and any(arguments.model.glob("*.onnx"))):
        raise BadInput("--only keeps the other networks of a finished model. Give --model, such as vision/model.")
    config = TrainingConfig(
        arguments.out,
        arguments.minutes,
        max_steps=2 if arguments.tiny else None,
        initial_model=arguments.model,
        pretrained_weights=arguments.pretrained,
        learning_rate=arguments.rate or TrainingConfig.learning_rate,
        seed=arguments.seed,
        bfloat16=arguments.bfloat16,
        compile=arguments.compile,
    )
    print(f"Training on the {'GPU' if config.has_gpu else 'CPU'} for up to {config.minutes:g} minutes.", flush=True)
    data = prepare_data(arguments.out, arguments.photos, arguments.held_out_photos, arguments.backgrounds, config.seed)
    data = replace(data, validation_tile_count=2 if arguments.tiny else 240 if config.has_gpu else 40)
    train_model(config, data, [arguments.only] if arguments.only else NETWORK_NAMES, start_time)
    print(f"To play with the new model: pyramids --model {arguments.out}")


def main() -> int:
    parser = ArgumentParser(prog="python -m vision.training", description="Train the detector and the classifiers.")
    add = parser.add_argument
    add("--out", type=Path, required=True, help="the directory for the model, its checkpoints and its data")
    add("--minutes", type=parse_positive, default=60, help="how long to train (default: 60)")
    add("--photos", type=Path, help="a labelled set of photos, with boxes, to train on as well")
    add("--held-out-photos", type=Path, help="a set, or a part of that one, to validate on and never train on")
    add("--backgrounds", type=Path, help="images to lay under the pieces, in a directory for each source")
    add("--model", type=Path, help="a model or its checkpoints to start from (default: ImageNet features)")
    add("--pretrained", type=Path, help="a safetensors file of the ImageNet features, in place of a download")
    add(
        "--only",
        choices=("classifier", "stacks", "detector"),
        help="train this network, and keep the others from --model",
    )
    add("--rate", type=parse_positive, help="the peak learning rate")
    add("--seed", type=int, default=0)
    add("--bfloat16", action="store_true", help="twice as fast, on a CPU that has it")
    add("--compile", action="store_true", help="use torch.compile, which pays on a GPU")
    add("--tiny", action="store_true", help="two steps of everything, as a smoke test")
    return run_command(make_model, parser)


if __name__ == "__main__":
    sys.exit(main())
