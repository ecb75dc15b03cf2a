"""Nothing is written outside the data folder, and nothing is sent."""

import json
import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil

from scripts.benchmark.screens import PageClient

ROOT = Path(__file__).parents[1]
HOMES = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
TEMPORARY = ("TMPDIR", "TEMP", "TMP")

# Notes each name that Python looks up and each address that it turns to, however briefly.
AUDITED = """
import json, sys
log = open(sys.argv.pop(1), "w", buffering=1)
def note(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.bind"):
        print(json.dumps(arguments[1][0]), file=log)
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        print(json.dumps(arguments[0]), file=log)
sys.addaudithook(note)
from companion_web.cli import main
main()
"""


def test_playing_a_film_writes_only_to_the_data_folder_and_talks_only_to_this_computer(tmp_path):
    home, data, log = tmp_path / "home", tmp_path / "data", tmp_path / "addresses"
    home.mkdir()
    # ONNX Runtime keeps quiet by itself where it sees that it is in CI, which would hide the fault.
    hiding = ("ORT_DISABLE_TELEMETRY", "CI", "GITHUB_ACTIONS")
    settings = {name: value for name, value in os.environ.items() if name not in hiding}
    settings |= dict.fromkeys(HOMES + TEMPORARY, str(home)) | {"PYTHONPATH": str(ROOT)}
    film = tmp_path / "film.mp4"  # A copy, as the demo itself is never saved.
    film.write_bytes((ROOT / "companion_web/demo/extinction.mp4").read_bytes())
    command = [sys.executable, "-c", AUDITED, log, "--no-browser", "--port", "0", "--data", data]
    addresses = set()
    with subprocess.Popen(command, cwd=home, env=settings, stdout=subprocess.PIPE, text=True) as server:
        try:
            with closing(PageClient(int(re.search(r":(\d+)/", server.stdout.readline())[1]))) as screen:
                screen.post_command("start", game="extinction", camera=str(film))
                while not (game := screen.poll_state()["game"])["said"] and game["headline"]["tone"] != "blind":
                    # The system's own list, which has the sockets of compiled libraries too.
                    for process in (first := psutil.Process(server.pid), *first.children()):
                        addresses |= {each.raddr.ip for each in process.net_connections() if each.raddr}
                assert screen.state["camera"]["view"]["stacks"]
        finally:
            server.terminate()
    assert addresses | set(map(json.loads, log.read_text().splitlines())) == {"127.0.0.1"}
    assert list(home.rglob("*")) == []
    assert (data / "games.sqlite").exists()
