"""Installation advice for when OpenCV or ONNX Runtime cannot load a system library."""

import platform

_ADVICE_BY_PLATFORM = {
    ("cv2", "Linux"): "On Debian or Ubuntu: sudo apt install libgl1 libglib2.0-0",
    ("cv2", "Windows"): (
        "On an N edition of Windows, add the Media Feature Pack under Optional features in Settings, and restart. "
        "On Windows Server, add Media Foundation."
    ),
    ("onnxruntime", "Windows"): "Install the newest Microsoft Visual C++ Redistributable (x64), from microsoft.com.",
}
_DEFAULT_ADVICE = "Delete the .venv folder, and run scripts/start.py again."


def explain_import_error(error: ImportError) -> str | None:
    """Return what to install to fix `error`, or None if it concerns another module."""
    for module, name in (("cv2", "OpenCV"), ("onnxruntime", "ONNX Runtime")):
        if (error.name or "").startswith(module):
            if isinstance(error, ModuleNotFoundError):
                return f"{name} is not installed. {_DEFAULT_ADVICE}"
            advice = _ADVICE_BY_PLATFORM.get((module, platform.system()), _DEFAULT_ADVICE)
            return f"{name} needs a library that this system lacks ({error}). {advice}"
    return None
