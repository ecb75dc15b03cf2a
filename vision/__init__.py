"""Pictures in, a `Reading` out."""

import os

# ONNX Runtime reads this on import. Without it, it writes a device id under the home folder and queues telemetry.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
