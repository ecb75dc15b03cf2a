"""Fine-tunes a model on someone's own labelled images, and says whether that helped.

python -m vision.training.finetune SET --out DIRECTORY
"""

import math
import shutil
import sys
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from rules.errors import BadInput
from vision.detection.calibration import Calibration
from vision.detection.eye import Eye
from vision.detection.networks import SHIPPED_MODEL
from vision.evaluation.scoring import compute_metrics, evaluate_set
from vision.labelled.sets import ImageSet, open_set
from vision.training.command import parse_positive, run_command

REFERENCE_SET = Path(__file__).parents[2] / "datasets" / "tables"
_TEST_SHARE = 0.25
_PHOTO_SHARE = 0.5
_LEARNING_RATE = 1e-4
_REGRESSION_TOLERANCE = 0.01
_EXPORT_MINUTES = 1


def drop_unreviewed(images: ImageSet) -> ImageSet:
    """Return the images whose labels are not a model's unchecked readings, which would teach it its own errors."""
    reviewed = [(path, labels) for path, labels in images if labels.reviewed is not False]
    if not reviewed:
        raise BadInput("All of the set's labels are unreviewed. Check them, then run `pyramids labels review`.")
    return reviewed


def split_by_game(images: ImageSet, seed: int) -> tuple[ImageSet, ImageSet]:
    """Return training and test images. A game's images stay together, and an image with no game counts as a game."""
    games = sorted({labels.game or str(path) for path, labels in images})
    if len(games) < 2:
        raise BadInput(
            "The set has only one reviewed game, and a whole game must be held back to test on. Add another."
        )
    test_games = set(np.random.default_rng(seed).permutation(games)[: max(1, round(len(games) * _TEST_SHARE))])
    return (
        [(path, labels) for path, labels in images if (labels.game or str(path)) not in test_games],
        [(path, labels) for path, labels in images if (labels.game or str(path)) in test_games],
    )


def fine_tune(arguments: Namespace) -> None:
    if arguments.out.resolve() == arguments.model.resolve():
        raise BadInput("The new model would overwrite the one it starts from. Give another --out.")
    all_images = open_set(arguments.set, arguments.classes)
    images = drop_unreviewed(all_images)
    if len(images) < len(all_images):
        print(f"Leaving out {len(all_images) - len(images)} images whose labels are unreviewed.")
    training_images, test_images = split_by_game(images, arguments.seed)
    test_sets = {"Your held-back games": test_images}
    if arguments.compare.exists():
        test_sets["Our rendered set"] = open_set(arguments.compare)
    else:
        print(
            "Our rendered set is not installed. To be scored on it too, give --compare datasets/tables from a checkout."
        )
    old_eye, start_time = Eye(arguments.model), time.monotonic()
    _evaluate_model(old_eye, test_images[:2])
    seconds_per_image = (time.monotonic() - start_time) / len(test_images[:2])
    image_count = len(training_images) + 2 * sum(map(len, test_sets.values()))
    total_minutes = math.ceil(arguments.minutes + _EXPORT_MINUTES + image_count * seconds_per_image / 60)
    print(f"Training on {len(training_images)} images. This will take about {total_minutes} minutes.", flush=True)
    _train(arguments, training_images, old_eye)
    new_eye = Eye(arguments.out)
    for title, test_set in test_sets.items():
        print(f"\n{title}, {len(test_set)} images:\n  {'':15} before  after", flush=True)
        _print_comparison(_evaluate_model(old_eye, test_set), _evaluate_model(new_eye, test_set))
    print(f"\nTo play with the new model: pyramids --model {arguments.out}")


def _train(arguments: Namespace, images: ImageSet, eye: Eye) -> None:
    # These need the `train` extra, which `run_command` has checked for.
    from vision.training.config import TrainingConfig
    from vision.training.examples import list_examples
    from vision.training.photos import cut_photos
    from vision.training.pipeline import NETWORK_NAMES, TrainingData, train_model

    calibration = Calibration.of_model(arguments.model)
    arguments.out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as directory:
        cut_photos(images, Path(directory, "photos"), arguments.seed, eye)
        config = TrainingConfig(
            Path(directory),
            arguments.minutes,
            max_steps=arguments.steps,
            initial_model=arguments.model,
            learning_rate=_LEARNING_RATE,
            seed=arguments.seed,
            freeze_batch_norm=True,
        )
        # So short a run cannot make a stack classifier for a model that has none.
        names = [name for name in NETWORK_NAMES if name != "stacks" or calibration.second_opinion]
        train_model(config, TrainingData(list_examples(Path(directory, "photos")), _PHOTO_SHARE), names)
        for path in Path(directory).glob("*.onnx"):
            shutil.copy(path, arguments.out)
    calibration.save(arguments.out)


def _evaluate_model(eye: Eye, images: ImageSet) -> dict[str, float]:
    return {name: share for name, (share, _) in compute_metrics(list(evaluate_set(eye, images))).items()}


def _print_comparison(before: dict[str, float], after: dict[str, float]) -> None:
    for name, value in before.items():
        print(f"  {name:15} {value:.3f}   {after.get(name, 0):.3f}")
    if worse := [name for name, value in before.items() if after.get(name, 0) < value - _REGRESSION_TOLERANCE]:
        print(f"Warning: the new model is worse here at {', '.join(worse)}.")


def main() -> int:
    parser = ArgumentParser(prog="python -m vision.training.finetune", description="Fine-tune a model on your images.")
    add = parser.add_argument
    add("set", type=Path, help="any set that `pyramids evaluate` reads")
    add("--out", type=Path, required=True, help="the directory to write, for --model")
    add("--minutes", type=parse_positive, default=10, help="how long to train (default: 10)")
    add("--steps", type=int, help="stop after this many steps, if that is sooner")
    add("--classes", type=Path, help="what a YOLO set's class names mean")
    add("--model", type=Path, default=SHIPPED_MODEL, help="the model to start from")
    add("--compare", type=Path, default=REFERENCE_SET, help="our own set, to see that nothing is forgotten")
    add("--seed", type=int, default=1)
    return run_command(fine_tune, parser)


if __name__ == "__main__":
    sys.exit(main())
