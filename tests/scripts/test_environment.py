"""The scripts that run before anything is installed. Ruff checks that their syntax is that of Python 3.8."""

import platform
import subprocess
import sys
from types import SimpleNamespace

import pytest

from scripts import environment

APPLE_KERNEL = "Darwin Kernel Version: root:xnu-10002/RELEASE_ARM64_T8103"
INTEL_KERNEL = "Darwin Kernel Version: root:xnu-10002/RELEASE_X86_64"


def set_platform(monkeypatch, system, release, version, machine):
    host = SimpleNamespace(system=system, release=release, version=version, machine=machine)
    monkeypatch.setattr(platform, "uname", lambda: host)


@pytest.mark.parametrize("name", ["start", "test"])
def test_scripts_import_with_only_the_standard_library(name):
    command = [sys.executable, "-S", "-E", "-c", f"import {name}; print({name}.run_module.__module__)"]
    assert subprocess.check_output(command, cwd=environment.ROOT / "scripts", text=True).strip() == "environment"


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        (("Darwin", "24.1.0", INTEL_KERNEL, "x86_64"), "this one is Intel.*git checkout 727d59b"),
        (("Darwin", "22.6.0", APPLE_KERNEL, "arm64"), "macOS 14 or later.*git checkout 727d59b"),
        (("Linux", "6.1.0", "#1", "armv7l"), "64-bit.*armv7l"),
    ],
)
def test_an_unsupported_platform_is_refused_before_any_process_starts(monkeypatch, host, expected):
    set_platform(monkeypatch, *host)
    monkeypatch.setattr(subprocess, "Popen", lambda *arguments, **options: pytest.fail("A process was started."))
    with pytest.raises(SystemExit, match=expected):
        environment.run_module("companion_web")


@pytest.mark.parametrize(
    "host",
    [
        ("Darwin", "23.0.0", APPLE_KERNEL, "arm64"),
        ("Darwin", "25.0.0", APPLE_KERNEL, "x86_64"),
        ("Windows", "11", "10.0.26100", "ARM64"),
        ("Windows", "10", "10.0.19045", "AMD64"),
        ("Linux", "6.1.0", "#1", "aarch64"),
    ],
)
def test_supported_platforms_include_rosetta_and_arm_windows(host):
    assert environment.find_platform_error(*host) is None


def test_a_failed_installation_is_reported_and_the_module_is_not_run(tmp_path, monkeypatch, capfd):
    # Python stands in for uv: `python sync ...` and `python run ...` run these two files.
    (tmp_path / "sync").write_text("raise SystemExit('no connection')", encoding="utf-8")
    (tmp_path / "run").write_text("import sys; print(*sys.argv[-2:]); sys.exit(7)", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(environment, "find_uv", lambda: sys.executable)
    with pytest.raises(SystemExit, match="The setup failed"):
        environment.run_module("companion_web", "demo")
    output = capfd.readouterr()
    assert output.out == "" and "no connection" in output.err

    (tmp_path / "sync").write_text("", encoding="utf-8")
    assert environment.run_module("companion_web", "demo") == 7
    assert capfd.readouterr().out.strip() == "companion_web demo"
