"""Tagged colors come back as sRGB. The encoded values are computed from BT.2087, BT.2100 and BT.2408."""

import struct

import av
import numpy as np
import pytest
from PIL import Image, ImageCms

from vision.pictures import read_picture
from vision.sources import open_source

SRGB_COLORS = np.array([(200, 30, 30), (30, 160, 70), (40, 60, 200), (20, 180, 200), (128, 128, 128)])
SRGB_TO_BT2020 = np.array([(0.6274, 0.3293, 0.0433), (0.0691, 0.9195, 0.0114), (0.0164, 0.088, 0.8956)])
DISPLAY_P3_COLORANTS = {
    b"rXYZ": (0.5151, 0.2412, -0.0011),
    b"gXYZ": (0.292, 0.6922, 0.0419),
    b"bXYZ": (0.1571, 0.0666, 0.7841),
}


def encode_hlg(nits):
    scene = (nits / 1000) ** (1 / 1.2)
    return np.where(scene < 1 / 12, np.sqrt(3 * scene), 0.178833 * np.log(np.abs(12 * scene - 0.284669)) + 0.559911)


def encode_pq(nits):
    power = (nits / 10_000) ** 0.159302
    return ((0.835938 + 18.851563 * power) / (1 + 18.6875 * power)) ** 78.84375


def round_trip(path, colors, pixel_format, **tags):
    """Return the RGB colors read from a video of `colors`, one stripe each, encoded with `tags`."""
    image = np.ascontiguousarray(np.broadcast_to(colors.repeat(32, axis=0), (32, 32 * len(colors), 3)), np.uint8)
    frame = av.VideoFrame.from_ndarray(image, "rgb24").reformat(
        format=pixel_format, dst_colorspace=tags["colorspace"], dst_color_range=tags["color_range"]
    )
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", 10, width=frame.width, height=32, pix_fmt=pixel_format)
        for name, value in tags.items():
            setattr(stream.cctx, name, value)
            setattr(frame, name, value)
        container.mux([*stream.encode(frame), *stream.encode()])
    with open_source(str(path)) as source:
        return next(source.frames()).picture[16, 16::32, ::-1].astype(int)


@pytest.mark.parametrize(("transfer", "encode"), [(18, encode_hlg), (16, encode_pq)], ids=["HLG", "PQ"])
def test_hdr_video_is_converted_to_srgb(tmp_path, transfer, encode):
    nits = 203 * ((SRGB_COLORS / 255 + 0.055) / 1.055) ** 2.4 @ SRGB_TO_BT2020.T
    tags = {"colorspace": 9, "color_range": 1, "color_primaries": 9, "color_trc": transfer}
    colors = round_trip(tmp_path / "a.mov", np.round(255 * encode(nits)), "yuv420p10le", **tags)
    assert np.abs(colors - SRGB_COLORS).mean() < 6


@pytest.mark.parametrize("color_range", [1, 2], ids=["limited", "full"])
def test_bt709_video_uses_its_own_matrix_and_range(tmp_path, color_range):
    colors = round_trip(tmp_path / "a.mp4", SRGB_COLORS, "yuv420p", colorspace=1, color_range=color_range)
    assert np.abs(colors - SRGB_COLORS).max() <= 4


@pytest.mark.parametrize("name", ["a.png", "a.jpg"])
def test_display_p3_photo_is_converted_to_srgb(tmp_path, name):
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    profile = profile.replace("sRGB".encode("utf-16-be"), "P3  ".encode("utf-16-be"))
    for tag, colorant in DISPLAY_P3_COLORANTS.items():
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(value * 65536) for value in colorant))
    Image.new("RGB", (16, 16), (117, 251, 76)).save(tmp_path / name, icc_profile=bytes(profile))
    assert read_picture(tmp_path / name)[8, 8].tolist() == pytest.approx([0, 255, 0], abs=16)
