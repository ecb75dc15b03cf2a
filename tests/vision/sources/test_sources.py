import base64
import io
import itertools
import socket
import ssl
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image

from companion_web.web.sharing import certificate
from rules.errors import BadInput
from vision.sources import Camera, PushedSource, feed, list_cameras, live, open_source, opening, pacing, stream, webcam
from vision.sources.feed import Buffering

PASSWORD = "hunter2"


def picture(number):
    """A picture whose blue says which it is."""
    return np.full((48, 64, 3), (number * 8 % 256, 100, 200), np.uint8)


def number_in(frame):
    return round(frame.picture[..., 0].mean() / 8)


def jpeg(number):
    return cv2.imencode(".jpg", picture(number))[1].tobytes()


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


@pytest.fixture
def video(tmp_path):
    path = tmp_path / "game.avi"
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"MJPG"), 60, (64, 48))
    for number in range(30):
        writer.write(picture(number))
    writer.release()
    return path


def test_a_file_gives_frames_with_their_own_numbers_and_times(video):
    with open_source(str(video)) as source:
        frames = list(source.frames())
    assert [frame.index for frame in frames] == [number_in(frame) for frame in frames] == list(range(0, 30, 4))
    assert [frame.time for frame in frames] == pytest.approx([index / 60 for index in range(0, 30, 4)])
    assert (source.name, source.newest) == ("game.avi", 28)


def test_a_path_may_be_pasted_with_quotes_spaces_and_accents(video):
    path = video.rename(video.with_name("Zoë's 100%d game.AVI"))
    with open_source(f' "{path}"\n') as source:
        assert len(list(source.frames())) == 8


def test_a_live_file_drops_what_a_slow_reader_misses(video):
    with open_source(str(video), live=True) as source:
        frames = source.frames()
        wait_until(lambda: source.newest == 28)
        assert [(frame.index, number_in(frame)) for frame in frames] == [(28, 28)]


@pytest.mark.parametrize("is_live", [False, True])
def test_closing_ends_the_frames_and_the_thread(video, is_live):
    source = open_source(str(video), live=is_live)
    frames = source.frames()
    next(frames)
    source.close()
    source.close()
    assert list(frames) == []
    assert "capture" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.parametrize("is_live", [False, True])
def test_a_file_cut_short_says_so_after_its_good_frames(video, is_live):
    whole = video.read_bytes()
    video.write_bytes(whole[: (whole.index(b"movi") + whole.index(b"idx1")) // 2])
    with open_source(str(video), live=is_live) as source, pytest.raises(BadInput, match="cut short"):
        list(source.frames())
    assert source.newest > 5


@pytest.mark.parametrize(
    ("name", "content"), [("empty.mp4", b""), ("junk.mp4", bytes(range(256)) * 40), ("game.txt", b"d1-e1\n" * 900)]
)
def test_a_file_that_is_no_video_is_refused_quietly(tmp_path, capfd, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match="cannot be read as a video"):
        open_source(str(tmp_path / name))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("0", "No camera was found. Plug in"),
        ("logitech", "no camera was found"),
        ("missing.mp4", "There is no file missing.mp4"),
        (".", "is a folder"),
        (" ", "No camera was named"),
        ("http://127.0.0.1/\udce9", "broken character"),
        ("x" * 5000, "There is no file"),
    ],
    ids=range(7),
)
def test_what_is_not_there_is_named(monkeypatch, spec, message):
    monkeypatch.setattr(opening, "list_cameras", list)
    with pytest.raises(BadInput, match=message):
        open_source(spec)


class Device:
    """Stands in for OpenCV's capture of a webcam."""

    def __init__(self):
        self.pictures = map(picture, itertools.count())
        self.released = False

    def set(self, *_):
        return True

    def grab(self):
        time.sleep(0.001)
        self.shown = next(self.pictures, None)
        return self.shown is not None

    def retrieve(self):
        return True, self.shown

    def release(self):
        self.released = True


@pytest.fixture
def device(monkeypatch):
    device = Device()
    cameras = [Camera(0, "HD Webcam"), Camera(2, "HD Webcam C920")]
    monkeypatch.setattr(opening, "list_cameras", lambda: cameras)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: device)
    return device


def test_this_computers_cameras_are_listed_quietly(capfd):
    numbers = [camera.number for camera in list_cameras()]
    assert numbers == sorted(set(numbers))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("spec", "name"), [("2", "HD Webcam C920"), ("c920", "HD Webcam C920"), ("hd  webcam", "HD Webcam")]
)
def test_a_webcam_opens_by_number_or_name(device, spec, name):
    with open_source(spec) as source:
        first, second = itertools.islice(source.frames(), 2)
    assert source.name == name
    assert first.index < second.index
    assert device.released


@pytest.mark.parametrize("spec", ["1", "webcam", "brio"])
def test_an_unknown_or_ambiguous_webcam_lists_the_choices(device, spec):
    with pytest.raises(BadInput, match=r"0 \(HD Webcam\), 2 \(HD Webcam C920\)"):
        open_source(spec)


def test_a_busy_webcam_is_refused(device):
    device.pictures = iter([])
    with pytest.raises(BadInput, match="Close any other program"):
        open_source("0")
    assert device.released


def test_a_webcam_outlives_a_torn_frame_but_not_unplugging(device, monkeypatch):
    monkeypatch.setattr(pacing, "MAX_FPS", 10_000)
    device.pictures = iter([picture(0), picture(1), None, picture(2)])
    with open_source("0") as source, pytest.raises(BadInput, match="plug it in again"):
        list(source.frames())
    assert source.newest == 2


def test_a_webcam_plugged_in_again_is_found_by_name_under_its_new_number(device, monkeypatch):
    device.pictures = iter([picture(0)])
    with open_source("2") as source, pytest.raises(BadInput, match="No more pictures"):
        list(source.frames())
    assert device.released
    device.pictures = map(picture, itertools.count(5))
    monkeypatch.setattr(opening, "list_cameras", lambda: [Camera(0, "HD Webcam"), Camera(3, "HD Webcam C920")])
    with open_source(source.name) as again:
        assert number_in(next(again.frames())) >= 5


def test_a_webcam_may_change_its_size_or_give_grey(device, monkeypatch):
    monkeypatch.setattr(pacing, "MAX_FPS", 10_000)
    device.pictures = iter([picture(0), picture(1)[:24, :32], picture(2)[..., 0]])
    frames = feed.CameraFeed(
        "it", webcam._WebcamCapture(device), Buffering.QUEUE, remedy="", frozen_timeout=10
    ).frames()
    assert [next(frames).picture.shape for _ in range(3)] == [(48, 64, 3), (24, 32, 3), (48, 64, 3)]


class SixtyASecond:
    """A camera and its clock. Video4Linux waits for a frame in `grab`; DirectShow waits in `retrieve`."""

    def __init__(self, queues):
        self.queues, self.now, self.grabs, self.conversions = queues, 0.0, 0, 0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def grab(self):
        self.grabs += 1
        self.now += 1 / 60 if self.queues else 1e-5
        return True

    def retrieve(self):
        self.conversions += 1
        return picture(self.conversions)


@pytest.mark.parametrize(("queues", "grabs"), [(True, 121), (False, 31)])
def test_a_fast_webcam_has_only_15_frames_a_second_converted(monkeypatch, queues, grabs):
    camera = SixtyASecond(queues)
    monkeypatch.setattr(feed, "time", camera)
    frames = feed.CameraFeed(
        "it", camera, Buffering.QUEUE if queues else Buffering.OLDEST, remedy="", frozen_timeout=10
    ).frames()
    *_, last = itertools.islice(frames, 31)
    assert (last.time, camera.conversions, camera.grabs) == (pytest.approx(2, abs=0.01), 31, grabs)


def test_a_webcam_that_repeats_one_frame_is_frozen(device, monkeypatch):
    monkeypatch.setattr(webcam, "FROZEN_TIMEOUT_SECONDS", 0.05)
    device.pictures = itertools.repeat(picture(1))
    with open_source("0") as source, pytest.raises(BadInput, match="frozen"):
        list(source.frames())


def test_directshow_frame_buffered_before_a_rest_is_discarded(monkeypatch):
    camera = SixtyASecond(queues=False)
    monkeypatch.setattr(feed, "time", camera)
    source = feed.CameraFeed("it", camera, Buffering.OLDEST, remedy="", frozen_timeout=10)
    frames = source.frames()
    assert [number_in(next(frames)) for _ in range(2)] == [1, 2]
    source.pacer.resting_until = 0.3
    assert number_in(next(frames)) == 4


def test_silent_webcam_blocks_neither_opening_nor_closing(device, monkeypatch):
    monkeypatch.setattr(webcam, "BLOCKING_TIMEOUT_SECONDS", 0.01)
    unblocked = threading.Event()
    device.grab = lambda: not unblocked.wait(30)
    open_source("0").close()
    assert not device.released
    unblocked.set()
    wait_until(lambda: device.released)


STATIC_RESPONSES = {
    "/snapshot.jpg": lambda number: (200, "image/jpeg", jpeg(number)),
    "/snapshot.cgi": lambda number: (200, "image/jpeg", jpeg(number)),
    "/index.html": lambda _: (200, "text/html", b"<html><body>Camera</body></html>"),
    "/missing": lambda _: (404, "text/html", b""),
}


class MotionJpeg(BaseHTTPRequestHandler):
    """An IP camera that sends 30 frames, then hangs up or, at /stall, falls silent."""

    def do_GET(self):
        if self.headers["Authorization"] != "Basic " + base64.b64encode(f"ann:{PASSWORD}".encode()).decode():
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.end_headers()
            return
        if self.path in STATIC_RESPONSES:
            status, content_type, body = STATIC_RESPONSES[self.path](next(self.server.request_counter))
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
            return
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        for body in map(jpeg, range(30)):
            self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(body))
            self.wfile.write(body + b"\r\n")
        if self.path == "/stall":
            self.server.finished.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def host(request, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), MotionJpeg) as server:
        if getattr(request, "param", None) == "tls":
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate.ensure_certificate("127.0.0.1", tmp_path))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.request_counter = itertools.count()
        server.finished = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"127.0.0.1:{server.server_port}"
        server.finished.set()
        server.shutdown()


@pytest.mark.parametrize("path", ["video", "stall"])
def test_a_stream_plays_until_it_is_lost(host, path, monkeypatch, capfd):
    monkeypatch.setattr(stream, "TIMEOUT_SECONDS", 1.5)
    monkeypatch.setattr(pacing.Pacer, "accept_frame", lambda *_: True)  # the frames come all at once
    seen = []
    with open_source(f"HTTP://ann:{PASSWORD}@{host}/{path}") as source, pytest.raises(BadInput) as lost:
        seen.extend(map(number_in, source.frames()))
    assert seen[-1] == 29
    assert source.name == f"the camera at {host}"
    assert str(lost.value).startswith(f"No more pictures come from the camera at {host}. Check")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("path", ["snapshot.jpg", "snapshot.cgi"])
def test_snapshot_url_is_polled(host, path):
    with open_source(f"http://ann:{PASSWORD}@{host}/{path}") as source:
        first, second, third = map(number_in, itertools.islice(source.frames(), 3))
    assert first < second < third


@pytest.mark.parametrize(
    ("login", "path", "expected"),
    [
        ("bob", "video", "refused the user name"),
        ("ann", "missing", "nothing at that path"),
        ("ann", "index.html", "web page"),
    ],
)
def test_stream_error_names_its_cause(host, login, path, expected):
    with pytest.raises(BadInput, match=expected):
        open_source(f"http://{login}:{PASSWORD}@{host}/{path}")


@pytest.mark.parametrize("host", ["tls"], indirect=True)
def test_self_signed_certificate_is_accepted_only_from_a_local_camera(host, monkeypatch):
    url = f"https://ann:{PASSWORD}@{host}/stall"
    with open_source(url) as source:
        assert next(source.frames()).picture.shape == (48, 64, 3)
    monkeypatch.setattr(stream, "is_local_host", lambda _: False)
    with pytest.raises(BadInput, match="signs its own certificate"):
        open_source(url)


def test_local_hosts_are_told_from_public_ones():
    assert all(map(stream.is_local_host, ["192.168.1.20", "[fe80::1]", "camera", "Camera.LOCAL"]))
    assert not any(map(stream.is_local_host, ["camera.example.com", "local.example.com"]))


def test_a_camera_that_never_answers_times_out(monkeypatch):
    monkeypatch.setattr(stream, "TIMEOUT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(BadInput, match="No video comes"):
        open_source(f"rtsp://127.0.0.1:{silent.getsockname()[1]}/live")


def test_no_message_or_log_holds_a_password(host):
    urls = [
        f"http://bob:{PASSWORD}@{host}/video",
        f"http://bob:a@{PASSWORD}@{host}/video",
        f"http://bob:{PASSWORD}/#@{host}/video",
        f"http://{host}/video?user=bob&pwd={PASSWORD}",
        f"http://{host}/video?user=bob&pwd=a@{PASSWORD}",
        f"htp://bob:{PASSWORD}@{host}/video",
        f"bob:{PASSWORD}@{host}/video",
    ]
    # In a process of its own, where FFmpeg starts afresh.
    program = """
import sys
from companion_web.web.sharing import certificate
from rules.errors import BadInput
from vision.sources import open_source
for url in sys.argv[1:]:
    try:
        open_source(url)
    except BadInput as error:
        print(error)
"""
    root = Path(__file__).parents[3]
    run = subprocess.run([sys.executable, "-c", program, *urls], cwd=root, capture_output=True, text=True, check=True)
    assert len(run.stdout.splitlines()) == len(urls)
    assert PASSWORD not in run.stdout
    assert run.stderr == ""


def test_pushed_pictures_give_the_newest_until_closed():
    source = PushedSource()
    frames = source.frames()
    source.push(jpeg(0))
    first = next(frames)
    source.push(jpeg(5))
    source.push(jpeg(9))
    newest = next(frames)
    assert (first.index, first.time, newest.index, number_in(newest)) == (0, 0, 2, 9)
    threading.Timer(0.05, source.close).start()
    assert list(frames) == []


def test_a_bad_push_is_refused_and_the_next_is_taken():
    huge = io.BytesIO()
    Image.new("L", (4200, 4200)).save(huge, "JPEG")
    with PushedSource() as source:
        for bad in (b"", b"hello", jpeg(1)[:-30], huge.getvalue()):
            with pytest.raises(BadInput, match=r"not a whole JPEG|too large"):
                source.push(bad)
        source.push(jpeg(3))
        assert number_in(next(source.frames())) == 3


def test_a_browser_that_falls_silent_is_lost_and_can_come_back(monkeypatch):
    monkeypatch.setattr(live, "FRAME_TIMEOUT_SECONDS", 0.02)
    with PushedSource() as source:
        threading.Timer(0.1, source.push, [jpeg(1)]).start()
        frames = source.frames()
        assert number_in(next(frames)) == 1
        with pytest.raises(BadInput, match="Keep its page open"):
            next(frames)
        source.push(jpeg(2))
        assert number_in(next(source.frames())) == 2


def test_a_browser_is_told_while_its_table_is_still(monkeypatch):
    monkeypatch.setattr("vision.sources.pushed.time", SimpleNamespace(monotonic=itertools.count(0, 2).__next__))
    with PushedSource() as source:
        assert [source.push(jpeg(number)) for number in (1, 1, 1, 9, 9)] == [False, False, True, False, False]
