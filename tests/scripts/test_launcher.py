"""The shell launchers, in a directory with a space in its name, around a start script that only reports its call."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LAUNCHERS = ["start-windows.bat"] if os.name == "nt" else ["start-linux.sh", "start-mac.command"]


@pytest.mark.parametrize("launcher", LAUNCHERS)
@pytest.mark.parametrize("status", [0, 1])
def test_a_launcher_runs_the_start_script_and_explains_a_failure(tmp_path, launcher, status):
    checkout = tmp_path / "my games"
    (checkout / "scripts").mkdir(parents=True)
    for name in (launcher, "scripts/launch.sh"):
        shutil.copy(ROOT / name, checkout / name)
    (checkout / "scripts" / "start.py").write_text(f"import sys; print(sys.argv[1:]); sys.exit({status})")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run([checkout / launcher, "demo"], input="\n", capture_output=True, text=True, env=environment)
    assert (result.returncode, "['demo']" in result.stdout) == (status, True)
    assert ("troubleshooting.md" in result.stdout + result.stderr) == bool(status)
