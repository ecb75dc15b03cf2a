"""Roboflow saves each flipped, cropped or tinted copy of photo.jpg as photo_jpg.rf.HASH.jpg."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vision.labelled.labels import Labels

_COPY_NAME = re.compile(
    r"(.+?)(?:[_-](?:jpe?g|png|webp|bmp|heic|avif|tiff?))*(?:\.rf\.|-rf-[0-9a-f]{32})", re.IGNORECASE
)


def group_augmented_copies(images: Sequence[tuple[Path, Labels]]) -> list[tuple[Path, Labels]]:
    """Give a photo and its copies one `game` unless they have one, so that no split separates them."""
    source_names = {path: copy[1] for path, _ in images if (copy := _COPY_NAME.match(path.name))}
    copied_names = set(source_names.values())
    source_names |= {path: path.stem for path, _ in images if path not in source_names and path.stem in copied_names}
    return [(path, replace(labels, game=labels.game or source_names.get(path))) for path, labels in images]
