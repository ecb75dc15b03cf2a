"""The page's requests, without a browser."""

import io

from PIL import Image

from companion_web.web.app import create_app


class Page:
    """Does what the page does, through Flask's test client."""

    def __init__(self, companion):
        self.client = create_app(companion).test_client()

    @property
    def state(self):
        return self.client.get("/api/state").json

    def do(self, name, **body):
        game = self.state["game"]
        return self.client.post(f"/api/do/{name}", json={"moment": game and game["moment"], **body})

    def show(self, tracker, reading):
        """Sends a picture in which the tracker will see this, and gives the game once that has been said."""
        said = self.state["game"]["said"]
        tracker.readings.append(reading)
        assert self.client.post("/api/picture", data=jpeg()).status_code == 204
        return self.until(lambda game: game["said"] > said)

    def until(self, wanted):
        state = self.state
        while not wanted(state["game"]):
            version, state = state["version"], self.client.get(f"/api/state?after={state['version']}").json
            assert state["version"] != version
        return state["game"]


def jpeg():
    file = io.BytesIO()
    Image.new("RGB", (1920, 1080), "teal").save(file, "JPEG")
    return file.getvalue()
