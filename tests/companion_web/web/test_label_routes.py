"""The label editor's routes on the kept images."""

from PIL import Image

from companion_web.web.app import create_app, create_editor_app
from vision.labelled.json_file import write_labels
from vision.labelled.labels import Labels
from vision.labelled.sets import open_set


def test_kept_images_are_deleted_only_from_the_companions_own_page(companion, tmp_path):
    directory = tmp_path / "pictures" / "game"
    write_labels(directory, [Labels(name, dice=()) for name in ("a.png", "b.png")], "a test")
    for name in ("a.png", "b.png"):
        Image.new("RGB", (40, 30)).save(directory / name)
    client = create_app(companion).test_client()
    url = f"/api/labels/{client.get('/api/labels').json['images'][0]['id']}"

    guest = create_app(companion, "localhost").test_client()
    assert {guest.get(path).status_code for path in ("/labels", url, f"{url}/picture", "/api/set-check")} == {404}
    assert create_editor_app(directory.parent).test_client().delete(url).status_code == 400
    invalid = {"revision": client.get(url).json["revision"], "complete": True}
    invalid["objects"] = [{"kind": "die", "box": [1, 1, 9, 9], "face": 7}]
    assert "Nothing was saved" in client.put(url, json=invalid).json["error"]

    assert client.delete(url).status_code == 200
    assert [path for path, _ in open_set(directory)] == list(directory.glob("*.png")) == [directory / "b.png"]
    assert "no longer in the set" in client.get(url).json["error"]
