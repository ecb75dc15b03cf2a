"""One model of the table's plane: pose, background, motion and occlusion. It runs no network."""

from vision.tracking.scene.scene import Scene

__all__ = ["Scene"]
