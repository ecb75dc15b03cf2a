"""The real server, on loopback."""

import http.client
import json
import socket
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from companion_web.web.limits import MAX_BODY_BYTES
from companion_web.web.serving import serving


def test_the_port_is_given_back_though_a_long_poll_and_a_silent_client_are_waiting(companion):
    with serving(companion, 0) as address:
        place = urlsplit(address).hostname, urlsplit(address).port
        silent, poll = socket.create_connection(place), http.client.HTTPConnection(*place, timeout=60)
        poll.request("GET", "/api/state")
        assert poll.getresponse().read()
        poll.request("GET", f"/api/state?after={companion.snapshots.read()['version']}")
    with silent, closing(poll), pytest.raises(ConnectionError):
        socket.create_connection(place)


def test_a_connection_goes_on_after_a_refused_picture_and_too_large_a_one_is_not_read(companion):
    with serving(companion, 0) as address, closing(http.client.HTTPConnection(urlsplit(address).netloc)) as connection:
        statuses = []
        for body, headers in ((bytes(500_000), {}), (b"", {}), (b"", {"Content-Length": str(MAX_BODY_BYTES + 1)})):
            connection.request("POST", "/api/picture", body, headers)
            response = connection.getresponse()
            refusal = response.read()
            statuses.append(response.status)
    assert statuses == [409, 409, 413]
    assert json.loads(refusal)["error"].startswith("That is too large. The most is")
