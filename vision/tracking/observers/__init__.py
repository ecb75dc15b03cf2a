"""Each observer follows one kind of thing in the scene, and runs the networks when the scheduler says so."""

from typing import Protocol

from vision.tracking.scene import Scene


class Observer(Protocol):
    def update(self, scene: Scene) -> None:
        """Advance to the scene's newest frame."""
