"""Video files as phones save them."""

import av
import numpy as np
import pytest
from PIL import Image

from rules.errors import BadInput
from vision.sources import open_source


def write_as_a_phone(path, pictures, degrees, rate=12):
    """Stores each picture on its side, with a note of how far anticlockwise a player must turn it."""
    with av.open(path, "w") as file:
        stream = file.add_stream("h264", rate, {"preset": "ultrafast", "crf": "18"})
        stream.cctx.height, stream.cctx.width = np.rot90(pictures[0], -degrees // 90).shape[:2]
        stream.set_display_rotation(degrees)
        for picture in pictures:
            stored = np.ascontiguousarray(np.rot90(picture, -degrees // 90))
            file.mux(stream.encode(av.VideoFrame.from_ndarray(stored, "bgr24")))
        file.mux(stream.encode())
    return path


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_film_that_is_turned_by_its_metadata_is_read_upright(tmp_path, degrees):
    picture = np.zeros((48, 64, 3), np.uint8)
    picture[:16, :32] = 255
    with open_source(str(write_as_a_phone(tmp_path / "IMG_0001.MOV", [picture] * 24, degrees))) as source:
        assert np.array_equal(next(source.frames()).picture > 127, picture > 127)
        assert source.seconds == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("name", ["table.JPG", "table.png", "table.heic"])
def test_a_photo_is_not_taken_for_a_video(tmp_path, name):
    Image.new("RGB", (64, 48)).save(tmp_path / name)
    with pytest.raises(BadInput, match=f"{name} is a photo, not a video"):
        open_source(str(tmp_path / name), live=True)
