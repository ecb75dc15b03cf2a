import random
from fractions import Fraction
from itertools import accumulate, pairwise

import av
import numpy as np
import pytest

from rules.errors import BadInput
from vision.sources import limits, open_source
from vision.sources.pacing import Pacer


def picture(number, shape=(48, 64)):
    """Its grey says which it is, and a red corner which way is up."""
    picture = np.full((*shape, 3), 16 + number * 5 % 225, np.uint8)
    picture[:16, :16] = (0, 0, 220)
    return picture


def film(path, times, codec="libx264", *, rate=30, shape=(48, 64), turns=0, pixels="yuv420p"):
    with av.open(str(path), "w") as video:
        options = {"mpeg4": {"qmax": "2"}, "mjpeg": {"qmax": "12"}}.get(codec, {"crf": "12", "qmax": "12"})
        options |= {"x265-params": "log-level=none"} if codec == "libx265" else {}
        stream = video.add_stream(codec, rate, options, pix_fmt=pixels)
        stream.cctx.height, stream.cctx.width = shape[::-1] if turns % 2 else shape
        tick = stream.codec_context.time_base = Fraction(1, rate if path.suffix == ".avi" else 6000)
        if turns:
            stream.set_display_rotation(90 * turns)
        for number, time in enumerate(times):
            frame = av.VideoFrame.from_ndarray(np.rot90(picture(number, shape), -turns).copy(), "bgr24")
            frame.pts, frame.time_base = round(time / tick), tick
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    return path


def read(path):
    with open_source(str(path)) as source:
        return list(source.frames())


def assert_true_to(frames, times, shape=(48, 64)):
    for frame in frames:
        assert frame.time == pytest.approx(times[frame.index], abs=0.002)
        assert frame.picture.shape == (*shape, 3)
        assert np.abs(frame.picture.astype(int) - picture(frame.index, shape))[8::16, 8::16].max() <= 6


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [
        ("a.mp4", "libx264", "yuv420p"),
        ("IMG_0001.MOV", "libx265", "yuv420p10le"),
        ("a.avi", "mpeg4", "yuv420p"),
        ("Zoë 桌子.mkv", "libx264", "yuv420p"),
        ("a.webm", "libvpx-vp9", "yuv420p"),
    ],
)
def test_every_container_gives_the_same_frames(tmp_path, name, codec, pixels):
    times = np.arange(20) / 30
    path = film(tmp_path / name, times, codec, pixels=pixels)
    for frames in (read(path), read(path.rename(path.with_suffix(".wrong")))):
        assert [frame.index for frame in frames] == list(range(0, 20, 2))
        assert_true_to(frames, times)


@pytest.mark.parametrize("shape", [(48, 64), (64, 48)], ids=["landscape", "template"])
@pytest.mark.parametrize("turns", range(4))
def test_a_video_turned_by_its_metadata_reads_upright(tmp_path, turns, shape):
    frames = read(film(tmp_path / "a.mov", [0, 0.1], rate=10, shape=shape, turns=turns))
    assert len(frames) == 2
    assert_true_to(frames, [0, 0.1], shape)


@pytest.mark.parametrize("rate", [5, 12, 15, 20, 24, 25, 30, 50, 60])
def test_any_rate_gives_15_frames_a_second_or_all_there_are(tmp_path, rate):
    times = np.arange(2 * rate) / rate
    frames = read(film(tmp_path / "a.mkv", times, rate=rate))
    assert len(frames) == 2 * min(rate, 15)
    assert_true_to(frames, times)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.webm", "libvpx-vp9")])
def test_a_varying_rate_keeps_its_times(tmp_path, name, codec):
    times = list(accumulate([1 / 60] * 24 + [1 / 5] * 5 + [1 / 30] * 12, initial=0))
    frames = read(film(tmp_path / name, times, codec))
    assert set(range(24, 30)) <= {frame.index for frame in frames}
    assert min(later.time - frame.time for frame, later in pairwise(frames)) > 0.03
    assert_true_to(frames, times)


def test_a_camera_of_15_frames_a_second_loses_none_to_jitter():
    rng, pace = random.Random(1), Pacer()
    assert all(pace.accept_frame(number / 15 + rng.uniform(0, 0.03)) for number in range(300))


def test_a_trimmed_video_is_not_taken_for_a_damaged_one(tmp_path):
    frames = read(film(tmp_path / "a.mp4", np.arange(-10, 10) / 10, rate=10))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(10) / 10)
    assert np.abs(frames[0].picture.astype(int) - picture(10))[8::16, 8::16].max() <= 6


def test_a_damaged_frame_is_skipped_and_the_rest_keep_their_numbers(tmp_path):
    times = np.arange(20) / 10
    path = film(tmp_path / "a.avi", times, "mjpeg", rate=10, pixels="yuvj420p")
    with av.open(str(path)) as video:
        packet = bytes(list(video.demux())[7])
    path.write_bytes(path.read_bytes().replace(packet, bytes(len(packet))))
    frames = read(path)
    assert [frame.index for frame in frames] == [number for number in range(20) if number != 7]
    assert_true_to(frames, times)


def test_frames_keep_their_true_size_when_it_changes(tmp_path):
    parts = [film(tmp_path / "part.ts", [0, 0.1, 0.2], shape=shape).read_bytes() for shape in ((48, 64), (96, 128))]
    (tmp_path / "a.ts").write_bytes(b"".join(parts))
    frames = read(tmp_path / "a.ts")
    assert (frames[0].picture.shape[:2], frames[-1].picture.shape[:2]) == ((48, 64), (96, 128))
    assert all(frame.picture[2, 2, 2] > 200 and frame.picture[-2, -2, 2] < 50 for frame in frames)


def test_too_large_a_video_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PIXELS", 48 * 64 - 1)
    with pytest.raises(BadInput, match=r"a\.mp4 is too large, at 64 x 48"):
        read(film(tmp_path / "a.mp4", [0]))


@pytest.mark.parametrize(("shape", "kept"), [((2160, 3840), (1080, 1920)), ((1920, 1080), (1920, 1080))])
def test_4k_is_halved_and_1080p_is_not(tmp_path, shape, kept):
    [frame] = read(film(tmp_path / "a.mp4", [0], shape=shape))
    assert frame.picture.shape[:2] == kept


def write_with_audio(path, audio_seconds, options):
    """Write two seconds of video beside `audio_seconds` of silence."""
    with av.open(str(path), "w", container_options=options) as container:
        video = container.add_stream("libx264", 10, width=64, height=48)
        audio = container.add_stream("aac", 8000, layout="mono")
        for number in range(20):
            container.mux(video.encode(av.VideoFrame.from_ndarray(picture(number), "bgr24")))
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * audio_seconds), np.float32), "fltp", "mono")
        silence.sample_rate = 8000
        container.mux([*video.encode(), *audio.encode(silence), *audio.encode()])
    return path


@pytest.mark.parametrize(("name", "options"), [("a.mkv", {}), ("a.mp4", {"movflags": "frag_keyframe+empty_moov"})])
def test_audio_that_outlasts_the_frames_is_not_damage(tmp_path, name, options):
    assert len(read(write_with_audio(tmp_path / name, 6, options))) == 20


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4"])
@pytest.mark.parametrize("is_zero_filled", [False, True])
def test_incomplete_copy_is_reported(tmp_path, name, is_zero_filled):
    rng, path = np.random.default_rng(1), tmp_path / name
    with av.open(str(path), "w", container_options={"movflags": "faststart"} if name == "a.mp4" else {}) as container:
        stream = container.add_stream("libx264", 10, width=64, height=48)
        for _ in range(60):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(rng.integers(0, 255, (48, 64, 3), "u1"), "bgr24")))
        container.mux(stream.encode())
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2].ljust(len(content) * is_zero_filled, b"\0"))
    with pytest.raises(BadInput, match="damaged or cut short"):
        read(path)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_seeking_keeps_indices_and_times(tmp_path, name):
    times = np.arange(40) / 10
    with open_source(str(film(tmp_path / name, times, rate=10))) as source:
        source.seek(2.5)
        frames = list(source.frames())
    assert [frame.index for frame in frames] == list(range(25, 40))
    assert_true_to(frames, times)


@pytest.mark.parametrize("shape", [(300, 300), (46, 54)])
def test_width_need_not_be_aligned(tmp_path, shape):
    frames = read(film(tmp_path / "a.mp4", [0, 0.1], rate=10, shape=shape))
    assert len(frames) == 2
    assert_true_to(frames, [0, 0.1], shape)


def test_declared_pixel_aspect_is_undone(tmp_path):
    with av.open(str(tmp_path / "a.mp4"), "w") as container:
        stream = container.add_stream("libx264", 10, width=48, height=48)
        stream.cctx.sample_aspect_ratio = Fraction(4, 3)
        container.mux([*stream.encode(av.VideoFrame.from_ndarray(picture(1, (48, 48)), "bgr24")), *stream.encode()])
    assert read(tmp_path / "a.mp4")[0].picture.shape == (48, 64, 3)
