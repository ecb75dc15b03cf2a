import platform
import sys

import pytest

from companion_web.cli import main
from companion_web.runtime.camera_manager import CameraManager
from companion_web.runtime.error_reporter import ErrorReporter
from companion_web.storage.store import Store
from rules.errors import BadInput


class Unloadable:
    """Makes one of our modules fail as it does when a library under it lacks a DLL."""

    def __init__(self, monkeypatch, module, library):
        self.module, self.library = module, library
        monkeypatch.delitem(sys.modules, module, raising=False)
        monkeypatch.setattr(sys, "meta_path", [self, *sys.meta_path])

    def find_spec(self, name, *_):
        if name == self.module:
            raise ImportError(f"DLL load failed while importing {self.library}", name=self.library)


@pytest.mark.parametrize(
    ("system", "library", "fix"),
    [
        ("Windows", "cv2", "Media Feature Pack"),
        ("Windows", "onnxruntime_pybind11_state", "Visual C++"),
        ("Linux", "cv2", "apt install libgl1"),
        ("Darwin", "cv2", "Delete the .venv"),
    ],
)
def test_each_system_is_told_what_it_lacks(monkeypatch, capsys, system, library, fix):
    Unloadable(monkeypatch, "companion_web.cli.doctor", library)
    monkeypatch.setattr(platform, "system", lambda: system)
    assert main(["doctor"]) == 2
    assert fix in capsys.readouterr().err


def test_the_page_is_told_too_since_the_eye_loads_late(monkeypatch, tmp_path):
    cameras = CameraManager(Store(tmp_path), None, ErrorReporter(), list)
    Unloadable(monkeypatch, "vision.detection.eye", "onnxruntime_pybind11_state")
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    with pytest.raises(BadInput, match="Visual C"):
        cameras.load_eye()
