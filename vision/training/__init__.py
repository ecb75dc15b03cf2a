"""Trains and exports the networks. Needs the `train` extra."""

import os

# Ultralytics reads these on import. Without them it sends telemetry and installs packages.
os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false")
