"""Checks that every dependency has a wheel for each supported platform. Needs uv."""

import os
import subprocess
import sys
from argparse import ArgumentParser

from scripts.environment import PYTHON_VERSION, ROOT

_TARGETS = ("x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "x86_64-pc-windows-msvc", "aarch64-apple-darwin")
_MIN_MACOS_VERSION = "14.0"


def main() -> int:
    ArgumentParser(prog="python -m scripts.check_wheels", description=__doc__).parse_args()
    errors = {target: _find_resolution_error(target) for target in _TARGETS}
    for target, error in errors.items():
        print(f"{target}: {error or 'ok'}")
    return 1 if any(errors.values()) else 0


def _find_resolution_error(target: str) -> str | None:
    """Return uv's message if the dependencies do not resolve to wheels for the platform `target`, or None."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--only-binary", ":all:", "--quiet"]
    command += ["--python-platform", target, "--python-version", PYTHON_VERSION]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": _MIN_MACOS_VERSION}
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    return result.stderr if result.returncode else None


if __name__ == "__main__":
    sys.exit(main())
