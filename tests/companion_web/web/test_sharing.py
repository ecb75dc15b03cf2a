"""Sharing, over real TLS on loopback."""

import http.client
import json
import socket
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import cv2
import ifaddr
import numpy as np
import pytest

from companion_web.web import limits
from companion_web.web.app import create_app
from companion_web.web.routes.sharing import create_sharing_routes
from companion_web.web.sharing import Sharing
from companion_web.web.sharing.certificate import ensure_certificate
from companion_web.web.sharing.networks import choose_address
from rules.errors import BadInput
from tests.companion_web.page_client import Page, jpeg


class Guest:
    """Trusts only the certificate in the data folder, and checks that it names the address."""

    def __init__(self, link, folder, name="a1"):
        self.link = urlsplit(link)
        self.context = ssl.create_default_context(cafile=folder / "certificates" / "127.0.0.1.pem")
        self.headers = {"Screen": name, "Phone": name, "Content-Type": "application/json"}

    def ask(self, path, body=None, **headers):
        with closing(http.client.HTTPSConnection(self.link.netloc, context=self.context, timeout=60)) as connection:
            connection.request("GET" if body is None else "POST", path, body, self.headers | headers)
            response = connection.getresponse()
            response.data = response.read()
            return response

    def join(self):
        self.headers["Cookie"] = self.ask(self.link.path).headers["Set-Cookie"].split(";")[0]
        return self

    def state(self, after=""):
        return json.loads(self.ask(f"/api/state?after={after}").data)

    def do(self, name, **body):
        return self.ask(f"/api/do/{name}", json.dumps(body))


@pytest.fixture
def host(companion):
    page = Page(companion)
    page.do("start", game="extinction", players="red,blue")
    return page


@pytest.fixture
def sharing(companion, host):
    with closing(Sharing(companion)) as sharing:
        sharing.start("127.0.0.1")
        yield sharing


@pytest.fixture
def guest(sharing, tmp_path):
    return Guest(sharing.link, tmp_path).join()


def test_every_route_needs_the_secret(sharing, companion, tmp_path):
    stranger, routes = Guest(sharing.link, tmp_path), create_app(companion).url_map
    for rule in routes.iter_rules():
        path = rule.build(dict.fromkeys(rule.arguments, 1))[1]
        assert stranger.ask(path, b"{}" if "POST" in rule.methods else None).status == 401
    assert stranger.ask("/join/%C3%A9").status == 401
    assert stranger.ask("/api/picture", Cookie="__Host-pyramids=").status == 401
    assert stranger.join().ask("/api/picture").status == 204


def test_revoking_shuts_out_even_a_screen_that_is_waiting(guest, sharing, tmp_path):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(guest.state, guest.state()["version"])
        guest.state()
        sharing.revoke()
        assert list(waiting.result()) == ["error"]
    assert guest.ask(guest.link.path).status == guest.do("leave").status == 401
    assert Guest(sharing.link, tmp_path).join().state()["game"]


def test_a_phone_comes_back_after_a_restart(guest, sharing, companion):
    sharing.close()
    with pytest.raises(ConnectionError):
        guest.state()
    with closing(Sharing(companion)) as again:
        again.start("127.0.0.1")
        guest.link = urlsplit(again.link)
        assert guest.state()["game"]


def test_silent_clients_hold_nobody_up(guest):
    address = guest.link.hostname, guest.link.port
    with socket.create_connection(address), socket.create_connection(address) as silent:
        assert guest.state()["game"]
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):  # It has not been timed out to make way.
            silent.recv(1)


def test_the_most_screens_stay_in_step_and_only_one_of_their_taps_counts(guest, sharing, tmp_path):
    screens = [guest, *(Guest(sharing.link, tmp_path, str(n)).join() for n in range(limits.MAX_SCREENS - 1))]
    [before] = {(state["version"], state["game"]["moment"]) for state in (screen.state() for screen in screens)}
    assert "Close one" in Guest(sharing.link, tmp_path, "ff").join().state()["error"]
    with ThreadPoolExecutor(2 * len(screens)) as pool:
        waiting = [pool.submit(screen.state, before[0]) for screen in screens]
        taps = pool.map(lambda screen: screen.do("tap", moment=before[1], notation="d4-e3").status, screens)
        assert sorted(taps) == [200] + [409] * (len(screens) - 1)
        assert {tuple(each.result()["game"]["lastCells"]) for each in waiting} == {("d4", "e3")}


def test_a_guest_can_open_no_file_url_or_webcam_and_cannot_change_what_is_kept(guest, host, tmp_path):
    before = host.state
    for camera in (str(tmp_path / "games.sqlite"), "rtsp://", "0", "browser", "phone ../a", ["phone"]):
        assert guest.do("camera", camera=camera).status == 403
        assert guest.do("start", game="extinction", camera=camera).status == 403
    assert guest.do("keep-pictures", consent=True).status == guest.do("delete", game="").status == 403
    assert guest.ask("/api/sharing").status == guest.ask("/api/sharing/revoke", b"").status == 404
    assert guest.ask("/api/quit", b"").status == 404
    assert host.state == before


def test_other_sites_cannot_use_a_guest_s_cookie(guest):
    for headers in ({"Host": "other.test"}, {"Origin": "https://other.test"}, {"Sec-Fetch-Site": "cross-site"}):
        assert guest.ask("/api/do/leave", b"{}", **headers).status in (400, 403)
    assert guest.ask(guest.link.path, **{"Sec-Fetch-Site": "cross-site"}).status == 303


def test_only_the_chosen_phone_s_pictures_are_taken(guest, host):
    guest.do("camera", camera="phone a1")
    assert guest.ask("/api/picture", jpeg()).status == 204
    assert guest.ask("/api/picture", jpeg(), Phone="b2").status == 409
    assert host.client.post("/api/picture", data=jpeg(), headers={"Phone": "a1"}).status_code == 409
    assert guest.ask("/api/picture", b"", **{"Content-Length": str(limits.MAX_BODY_BYTES + 1)}).status == 413


def test_the_qr_code_holds_the_link(sharing, companion):
    app = create_app(companion)
    app.register_blueprint(create_sharing_routes(sharing))
    picture = cv2.imdecode(np.frombuffer(app.test_client().get("/api/sharing/code").data, np.uint8), cv2.IMREAD_COLOR)
    assert cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0] == sharing.link


def test_a_certificate_is_kept_until_it_is_damaged(tmp_path):
    first = (path := ensure_certificate("127.0.0.1", tmp_path)).read_bytes()
    assert ensure_certificate("127.0.0.1", tmp_path).read_bytes() == first
    path.write_bytes(first[:-100])
    ssl.create_default_context(ssl.Purpose.CLIENT_AUTH).load_cert_chain(ensure_certificate("127.0.0.1", tmp_path))


def test_the_home_network_is_chosen_from_the_interfaces(monkeypatch):
    with pytest.raises(BadInput, match="no home network"):
        choose_address(None)
    addresses = ["127.0.0.1", "169.254.0.2", "172.17.0.1", "192.168.1.5", "10.8.0.2"]
    adapters = [ifaddr.Adapter("", "card", [ifaddr.IP(address, 24, "card")]) for address in addresses]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr("companion_web.web.sharing.networks.find_default_route_address", lambda: None)
    assert (choose_address(None), choose_address("10.8.0.2")) == ("192.168.1.5", "10.8.0.2")
    with pytest.raises(BadInput, match=r"Choose from: 192\.168\.1\.5 \(card\), 10\."):
        choose_address("0.0.0.0")


def test_starting_without_sharing_loads_none_of_its_libraries():
    check = "import sys, companion_web.cli.serve; print({'cryptography', 'segno'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
