# /// script
# requires-python = ">=3.8"
# dependencies = []
# ///
"""Sets up and runs the tests. Arguments go to pytest; `-m slow` selects the long ones that it leaves out."""

import shutil
import sys

from environment import ROOT, run_module

if __name__ == "__main__":
    if not shutil.which("chromium") and run_module("playwright", "install", "chromium", extra="test"):
        sys.exit("The browser tests need Chromium, and it could not be downloaded. Put `chromium` on your PATH.")
    options = ["--numprocesses", "2", "--dist", "worksteal", "-m", "not slow"]
    sys.exit(run_module("pytest", *options, *sys.argv[1:], extra="test", directory=ROOT))
