"""Runs commands in .venv through `uv run`, which fetches the required Python and installs this checkout.

This module runs on the user's own Python, so it uses only the standard library and the syntax of Python 3.8.
"""

from __future__ import annotations

import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON_VERSION = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
MIN_UV_VERSION = (0, 14)
UV_ENVIRONMENT = ROOT / ".uv"
"""The virtual environment that holds uv, on a computer that has no recent one."""

_SCRIPTS_DIRECTORY = "Scripts" if os.name == "nt" else "bin"
_MIN_DARWIN_MAJOR = 23
"""The kernel of macOS 14. Old builds of Python report every macOS since 11 as 10.16, so the kernel is checked."""
_LEGACY_MAC_ADVICE = "Nothing was downloaded or changed. To keep the last version that runs here: git checkout 727d59b"


def find_platform_error(system: str, release: str, version: str, machine: str) -> str | None:
    """Return why the dependencies have no wheels for a platform, or None. The arguments are `platform.uname`'s."""
    if system == "Darwin":
        # Under Rosetta `machine` is x86_64, but the kernel's version still names its architecture.
        if "ARM64" not in version:
            return f"Pyramid Companion needs a Mac with an Apple chip, and this one is Intel. {_LEGACY_MAC_ADVICE}"
        if int(release.split(".")[0]) < _MIN_DARWIN_MAJOR:
            return f"Pyramid Companion needs macOS 14 or later, so update macOS. {_LEGACY_MAC_ADVICE}"
    elif machine.lower() not in ("x86_64", "amd64", "aarch64", "arm64"):
        return f"Pyramid Companion needs a 64-bit system for x86-64 or ARM, and this one is {machine}."
    return None


def get_python_request(system: str) -> str:
    """Return uv's name for the interpreter that has wheels on `system`, which is as `platform.system` gives it."""
    # x64 on ARM Windows too: OpenCV's ARM build has no FFmpeg, and no webcams can be listed there.
    suffix = {"Windows": "-windows-x86_64-none", "Darwin": "-macos-aarch64-none"}.get(system, "")
    return f"cpython-{PYTHON_VERSION}+gil{suffix}"


def run_module(module: str, *arguments: str, extra: str | None = None, directory: Path | None = None) -> int:
    """Update .venv, with the optional dependencies of `extra`, run `module` in `directory`, and return its status.

    Exits with a message if the platform is unsupported or the installation fails. Other packages in .venv are kept.
    """
    host = platform.uname()
    if error := find_platform_error(host.system, host.release, host.version, host.machine):
        sys.exit(error)
    uv = find_uv() or install_uv()
    is_installed = (ROOT / ".venv").exists()
    if not is_installed:
        print("Setting up in .venv. This takes a minute or two, and only the first time.", file=sys.stderr)
    options = ["--project", str(ROOT), "--python", get_python_request(host.system)]
    sync = [uv, "sync", *options, "--inexact", *(["--extra", extra] if extra else [])]
    if not (is_installed and _is_successful([*sync, "--check", "--offline"])) and _run_process(sync):
        sys.exit("The setup failed, for the reason above. Check the connection, then see docs/troubleshooting.md.")
    return _run_process([uv, "run", *options, "--no-sync", "--module", module, *arguments], directory)


def find_uv() -> str | None:
    """Return the path of a uv of at least `MIN_UV_VERSION`, from `UV_ENVIRONMENT` or else PATH, or None."""
    for path in filter(None, [shutil.which("uv", path=UV_ENVIRONMENT / _SCRIPTS_DIRECTORY), shutil.which("uv")]):
        output = subprocess.run([path, "--version"], capture_output=True, text=True).stdout
        if tuple(map(int, re.findall(r"\d+", output)[:2])) >= MIN_UV_VERSION:
            return path
    return None


def install_uv() -> str:
    """Install uv in `UV_ENVIRONMENT` with pip, and return its path. The user's own Python is not changed."""
    print("Fetching uv, which installs Python and the libraries.", file=sys.stderr)
    if _run_process([sys.executable, "-m", "venv", "--clear", str(UV_ENVIRONMENT)]):
        sys.exit(f"{UV_ENVIRONMENT} could not be created. On Debian or Ubuntu: sudo apt install python3-venv")
    pip = [str(UV_ENVIRONMENT / _SCRIPTS_DIRECTORY / "python"), "-m", "pip", "--disable-pip-version-check"]
    _run_process([*pip, "install", "--quiet", "--only-binary", ":all:", "uv"])
    return find_uv() or sys.exit("uv could not be downloaded. Check the internet connection, and try again.")


def _is_successful(command: list[str]) -> bool:
    return subprocess.run(command, capture_output=True, env=_get_child_environment()).returncode == 0


def _run_process(command: list[str], directory: Path | None = None) -> int:
    with subprocess.Popen(command, cwd=directory, env=_get_child_environment()) as child:
        try:
            return child.wait()
        except KeyboardInterrupt:
            # The child received the same Ctrl-C, and needs time to release the camera.
            return child.wait()


def _get_child_environment() -> dict[str, str]:
    """Return the environment variables without VIRTUAL_ENV, which uv would warn about and ignore."""
    return {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
