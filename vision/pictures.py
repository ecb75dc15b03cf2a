"""Picture files, read the way they are shown."""

import io
import struct
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from rules.errors import BadInput
from rules.files import replace_atomically

Picture = NDArray[Any]
"""Rows, columns, and blue, green and red bytes, as OpenCV has them."""

Array = NDArray[Any]

MOST_MEGAPIXELS = 80

_SUFFIXES = (
    ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".apng", ".webp", ".bmp", ".tif", ".tiff",
    ".heic", ".heics", ".heif", ".heifs", ".hif", ".avif", ".avifs",
)  # fmt: skip
_DAMAGED = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error)
"""What Pillow's decoders raise between them."""

# Our own limit is the lower one, and has its own message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def open_image(path: Path) -> Image.Image:
    import pillow_heif  # Watching a game need not load it.

    pillow_heif.register_heif_opener()
    return Image.open(path)


def read_picture(path: Path) -> Picture:
    try:
        with open_image(path) as image:
            if image.width * image.height > MOST_MEGAPIXELS * 1_000_000:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(image, in_place=True)
            return cv2.cvtColor(np.asarray(_in_rgb(image)), cv2.COLOR_RGB2BGR)
    except FileNotFoundError:
        raise BadInput(f"There is no file {path}. Check the name and the folder.") from None
    except Image.DecompressionBombError:
        raise BadInput(f"{path} has more than {MOST_MEGAPIXELS} megapixels. Save a smaller copy.") from None
    except _DAMAGED as error:
        cause = "it is in no known format" if isinstance(error, UnidentifiedImageError) else str(error).strip()
        raise BadInput(f"{path} cannot be read as a picture ({cause}). Save it again as a JPEG or PNG.") from None


def write_picture(path: Path, picture: Picture, quality: int = 90) -> None:
    try:
        with replace_atomically(path) as temporary_path:
            Image.fromarray(picture[..., ::-1]).save(temporary_path, quality=quality)
    except (OSError, ValueError) as error:
        raise BadInput(f"{path} cannot be written ({error}). Choose a folder you can write to.") from None


def halved(values: Array) -> Array:
    """OpenCV does this several times as fast as any other shrinking."""
    return np.asarray(cv2.resize(values, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))


def undo_stretch(image: Picture, pixel_aspect: float) -> Picture:
    """Return `image` with square pixels: its height is kept, and its width is divided by `pixel_aspect`."""
    if pixel_aspect == 1:
        return image
    width = max(round(image.shape[1] / pixel_aspect), 1)
    return cv2.resize(image, (width, image.shape[0]), interpolation=cv2.INTER_CUBIC)


def halved_towards(picture: Picture, width: int) -> Picture:
    """Until it is about that wide."""
    while width < 0.55 * picture.shape[1] and min(picture.shape[:2]) > 1:
        picture = halved(picture)
    return picture


def pictures_in(folder: Path) -> list[Path]:
    return [path for path in files_in(folder) if is_picture(path)]


def is_picture(path: Path) -> bool:
    """By its name."""
    return path.suffix.lower() in _SUFFIXES


def files_in(folder: Path) -> list[Path]:
    """At any depth, but not hidden ones, such as the ._photo.jpg that macOS leaves beside each photo on a USB stick."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in paths if not any(part.startswith(".") for part in path.relative_to(folder).parts))


def _in_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # `convert` would clip these, and not scale them
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode in ("CMYK", "RGB", "RGBA") and (icc_bytes := image.info.get("icc_profile")):
        with suppress(ImageCms.PyCMSError):  # A damaged profile is ignored.
            profile, srgb = ImageCms.getOpenProfile(io.BytesIO(icc_bytes)), ImageCms.createProfile("sRGB")
            if not ImageCms.getProfileDescription(profile).startswith("sRGB"):
                output_mode = image.mode.replace("CMYK", "RGB")
                image = ImageCms.profileToProfile(image, profile, srgb, outputMode=output_mode) or image
    if image.has_transparency_data:  # what has been rubbed out keeps its old colours
        image = image.convert("RGBA")
        image.paste("white", mask=image.getchannel("A").point([255] + [0] * 255))
    return image if image.mode == "RGB" else image.convert("RGB")
