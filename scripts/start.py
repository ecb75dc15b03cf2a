# /// script
# requires-python = ">=3.8"
# dependencies = []
# ///
"""Sets up and starts the companion. Arguments go to `pyramids`: try `python scripts/start.py demo`."""

import sys

from environment import run_module

if __name__ == "__main__":
    sys.exit(run_module("companion_web", *sys.argv[1:]))
