"""Prepares outside photos and backgrounds for a training run."""

from pathlib import Path

from rules.errors import BadInput
from vision.labelled.sets import open_set
from vision.pictures import pictures_in
from vision.synthetic.backgrounds import Backgrounds, keep_backgrounds
from vision.training.examples import list_examples
from vision.training.photos import cut_photos
from vision.training.pipeline import TrainingData

VALIDATION_BACKGROUNDS = ("colobot-common-textures", "mate-backgrounds", "palapeli-data")
"""Sources of backgrounds that are never trained on."""


def prepare_data(
    directory: Path, photo_set: Path | None, validation_set: Path | None, backgrounds: Path | None, seed: int
) -> TrainingData:
    """Write tiles of the labelled sets, and small copies of the `backgrounds`, under `directory`."""
    sources = _prepare_backgrounds(backgrounds, directory / "backgrounds") if backgrounds else []
    validation_images = open_set(validation_set) if validation_set else []
    cut_photos(validation_images, directory / "held-out" / "photos", seed)
    excluded = {path.resolve() for path, _ in validation_images}
    images = [image for image in open_set(photo_set) if image[0].resolve() not in excluded] if photo_set else []
    if empty_photos := cut_photos(images, directory / "photos", seed):
        sources.append(directory / "backgrounds" / "photos")
        keep_backgrounds(empty_photos, sources[-1])
    return TrainingData(
        photos=list_examples(directory / "photos"),
        backgrounds=tuple(source for source in sources if source.name not in VALIDATION_BACKGROUNDS),
        validation_photos=list_examples(directory / "held-out" / "photos"),
        validation_backgrounds=tuple(source for source in sources if source.name in VALIDATION_BACKGROUNDS),
    )


def _prepare_backgrounds(directory: Path, output_directory: Path) -> list[Path]:
    """Return a prepared directory for each source in `directory`. One that an earlier run prepared is used as it is."""
    prepared = []
    for source in sorted(filter(pictures_in, directory.glob("*/"))):
        if Backgrounds.kept_in([source]) == Backgrounds([], []):
            print(f"Taking backgrounds from {source}...", flush=True)
            keep_backgrounds(pictures_in(source), output_directory / source.name)
            prepared.append(output_directory / source.name)
        else:
            prepared.append(source)
    if not prepared:
        raise BadInput(f"{directory} has no directory of images. Put each source's images in a directory there.")
    return prepared
