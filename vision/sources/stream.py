"""An IP camera, by the URL of its video stream or of its snapshot."""

import ipaddress
import re
import ssl
from typing import TYPE_CHECKING

from rules.errors import BadInput
from vision.pictures import Picture
from vision.sources.feed import Buffering, CameraFeed
from vision.sources.frames import Source
from vision.sources.live import ThreadedSource
from vision.sources.pyav import load_pyav

if TYPE_CHECKING:
    from vision.sources.decoder import Decoder

_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")
_ADDRESS = re.compile(r"(?P<login>[^/?#]*@)?(?P<authority>(?P<host>[\w.-]+|\[[\w:.%]+\])(:\d{1,5})?)(?P<path>[/?#].*)?")
_LOCAL_DOMAINS = (".local", ".localdomain", ".lan", ".home", ".home.arpa", ".internal")

TIMEOUT_SECONDS = 8.0
"""For the camera to answer, and for each frame."""

_CLOSE_TIMEOUT_SECONDS = 0.3
"""A stalled stream is left to close itself, when its read times out."""

_FROZEN_TIMEOUT_SECONDS = 60.0
"""Longer than for a webcam, since compression can remove all noise between keyframes."""


def is_stream(spec: str) -> bool:
    return "://" in spec


def open_stream(url: str) -> Source:
    """Open `url`, or raise BadInput. No message contains it: passwords occur before the host, in paths and queries."""
    scheme, _, rest = url.partition("://")
    scheme = scheme.lower()
    if scheme not in _SCHEMES:
        raise BadInput("That is not a camera's URL. Give one that starts with http://, https://, rtsp:// or rtmp://.")
    address = _ADDRESS.fullmatch(rest)
    if not rest.isprintable():
        raise BadInput("The camera's URL has a broken character. Type it again.")
    if address is None:
        raise BadInput(
            "The camera's URL cannot be understood. Write it as rtsp://user:password@host:port/path, "
            "and in the password write / as %2F, ? as %3F and # as %23."
        )
    # With an @ further on, what looks like the host may be the start of a login.
    name = "the IP camera" if "@" in (address["path"] or "") else f"the camera at {address['authority']}"
    capture = _StreamCapture(f"{scheme}://{rest}", name, _get_options(scheme, address["host"]))
    feed = CameraFeed(
        name,
        capture,
        Buffering.NEWEST if capture.is_snapshot else Buffering.QUEUE,
        remedy="Check that it is on and on this network. Play goes on when it is back.",
        frozen_timeout=_FROZEN_TIMEOUT_SECONDS,
    )
    return ThreadedSource(feed, close_timeout=_CLOSE_TIMEOUT_SECONDS)


def is_local_host(host: str) -> bool:
    """Return whether `host` is an address or a name for which no public authority issues certificates."""
    try:
        return not ipaddress.ip_address(host.strip("[]")).is_global
    except ValueError:
        return "." not in host or host.lower().endswith(_LOCAL_DOMAINS)


def _get_options(scheme: str, host: str) -> dict[str, str]:
    """Return FFmpeg's options. A local camera can only sign its own certificate, so that is not verified."""
    options = {"rtsp_flags": "prefer_tcp"} if scheme.startswith("rtsp") else {}
    if scheme in ("https", "rtsps"):
        options["tls_verify"] = "0" if is_local_host(host) else "1"
        if ca_file := ssl.get_default_verify_paths().cafile:
            options["ca_file"] = ca_file
    return options


class _StreamCapture:
    """A `Capture` of a URL. One that serves a single image is requested again for each frame."""

    def __init__(self, url: str, name: str, options: dict[str, str]) -> None:
        load_pyav()
        self._url, self._name, self._options = url, name, options
        self._decoder = self._open_decoder()
        container = self._decoder.container
        self.is_snapshot = container.format.name.endswith(("_pipe", "image2")) and self._has_one_frame()

    def grab(self) -> bool:
        if self.is_snapshot:
            self._decoder.release()
            try:
                self._decoder = self._open_decoder()
            except BadInput:
                return False
        return self._decoder.grab()

    def retrieve(self) -> Picture | None:
        return self._decoder.retrieve()

    def release(self) -> None:
        self._decoder.release()

    def _has_one_frame(self) -> bool:
        return self._decoder.grab() and not self._decoder.grab()

    def _open_decoder(self) -> Decoder:
        from av import error

        from vision.sources.decoder import Decoder

        try:
            return Decoder(self._url, self._name, TIMEOUT_SECONDS, self._options)
        except error.HTTPUnauthorizedError, error.HTTPForbiddenError:
            advice = "It refused the user name or the password. Write them as in rtsp://user:password@host/path."
        except error.HTTPNotFoundError:
            advice = "It has nothing at that path. Look up the URL of its video stream in its manual or its app."
        except error.InvalidDataError:
            advice = "It answered with something else. Give the URL of its video stream, and not of its web page."
        except error.FFmpegError:
            advice = "Check that it is on and on this network, and that the URL has the right host and port."
            if self._options.get("tls_verify") == "1":
                advice += " If it signs its own certificate, use its address on your own network, such as 192.168.1.20."
        raise BadInput(f"No video comes from {self._name}. {advice}")
