import re
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import ifaddr
import pytest
from playwright.sync_api import expect, sync_playwright

from companion_web.runtime.companion import Companion
from companion_web.storage.store import Store
from tests.companion_web.scripted import ScriptedTracker

expect.set_options(timeout=30_000)


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """No test may share on a real network."""
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [ifaddr.Adapter("lo", "lo", [ifaddr.IP("127.0.0.1", 8, "lo")])])


@pytest.fixture
def tracker():
    return ScriptedTracker()


@pytest.fixture
def companion(tmp_path, tracker, monkeypatch):
    """A working companion whose eye is a script."""
    # A script sends a picture only when something happens, so on a slow machine its camera would seem to drop out.
    monkeypatch.setattr("companion_web.play.timeouts.DROPOUT_SECONDS", float("inf"))
    companion = Companion(Store(tmp_path))
    companion.cameras.make_tracker = lambda session: tracker
    worker = threading.Thread(target=companion.run_worker)
    worker.start()
    yield companion
    companion.stop()
    worker.join()


@pytest.fixture
def launch(tmp_path):
    """Starts the real command, always on the same data folder, and gives its process and its address."""
    with ExitStack() as running:

        def launch(*arguments, port=0):
            flags = ["--no-browser", "--port", str(port), "--data", tmp_path / "data"]
            command = [sys.executable, "-m", "companion_web", *arguments, *flags]
            root = Path(__file__).parents[2]
            process = running.enter_context(subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True))
            running.callback(process.kill)
            return process, re.search(r"http://\S+", process.stdout.readline())[0]

        yield launch


@pytest.fixture
def browse():
    """Opens an address in Chromium. A script error or a breach of the security policy fails the test."""
    faults = []
    with sync_playwright() as playwright:

        def browse(address, *flags, size=(1280, 800)):
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=list(flags))
            page = browser.new_page(viewport={"width": size[0], "height": size[1]}, ignore_https_errors=True)
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
            page.goto(address)
            return page

        yield browse
    assert not faults
