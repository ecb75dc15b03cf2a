"""Commands for the lobby, before a game starts."""

from companion_web.play.inventory import Inventory
from companion_web.runtime.companion import Companion
from companion_web.web.commands.base import Command


class PreviewCamera(Command, frozen=True):
    camera: str | None = ""
    """An empty name closes the preview, and None is the camera that was used last."""

    def prepare(self, companion: Companion) -> None:
        companion.cameras.preopen_stream(self.camera)

    def run(self, companion: Companion) -> None:
        if companion.games.current is None:  # A late request must not take the camera from a game.
            companion.lobby_preview.open(self.camera)


class SaveInventory(Command, frozen=True):
    inventory: Inventory

    def run(self, companion: Companion) -> None:
        companion.store.settings.set_inventory(self.inventory)
