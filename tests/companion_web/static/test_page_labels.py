"""The label editor in Chromium."""

import json
import zipfile
from contextlib import closing

import pytest
from PIL import Image
from playwright.sync_api import expect

from companion_web.web.app import create_editor_app
from companion_web.web.http_server import HttpServer
from vision.labelled.contribution import find_contribution_errors

STACK = {"pose": "upright", "cell": "b2", "box": [130, 380, 170, 440], "confidence": 0.8}
DISPUTED = {
    "file": "b & c.png",
    "disputed": True,
    "corners": [[50, 500], [750, 500], [650, 100], [150, 100]],
    "pieces": [
        {"x": 150, "y": 420, "size": "large", "Color": "red", "level": 0, "chipped": True, **STACK},
        {"x": 400, "y": 300, "size": "small", "colour": "pink"},
        {"x": 500, "y": 200, "size": "small", "colour": "blue", "note": "untouched"},
    ],
}


@pytest.fixture
def labels_file(tmp_path):
    images = [{"file": "a.png", "dice": []}, DISPUTED]
    for image in images:
        Image.new("RGB", (800, 600), "grey").save(tmp_path / image["file"])
    (tmp_path / "labels.json").write_text(json.dumps({"images": images}))
    return tmp_path / "labels.json"


def test_labels_are_corrected_by_tapping_and_then_packed(labels_file, tmp_path, browse):
    with closing(HttpServer(create_editor_app(tmp_path), "127.0.0.1", 0)) as server:
        page = browse(f"{server.origin}/labels")

        def press(*names):
            for name in names:
                page.get_by_role("button", name=name, exact=True).click()

        def locate(x, y):
            script = "([x, y]) => new DOMPoint(x, y).matrixTransform(canvas.getScreenCTM()).toJSON()"
            point = page.evaluate(script, [x, y])
            return point["x"], point["y"]

        expect(page.locator("#disputed")).to_be_visible()
        press("large red", "orange", "Add a piece on top", "medium", "green", "small pink", "Remove this box")
        page.mouse.click(*locate(610, 300))
        press("die", "5")
        page.mouse.move(*locate(610, 300))
        page.mouse.down()
        page.mouse.move(*locate(580, 320), steps=2)
        page.mouse.up()
        press("These labels are right")
        expect(page.locator("#position")).to_contain_text("a.png. 1 left to check")

        untouched, saved = json.loads(labels_file.read_text())["images"]
        bottom, top, other = saved["pieces"]
        assert (untouched, other) == ({"file": "a.png", "dice": []}, DISPUTED["pieces"][2])
        assert bottom == DISPUTED["pieces"][0] | {"Color": "orange", "confidence": None}
        assert [top[key] for key in ("size", "colour", "level", "cell")] == ["medium", "green", 1, "b2"]
        [die] = saved["dice"]
        assert (die["face"], die["x"], die["y"]) == pytest.approx((5, 580, 320), abs=2)
        assert (saved["reviewed"], saved["disputed"]) == (True, False)

        labels_file.write_text(labels_file.read_text().replace('"dice": []', '"dice": [], "note": 1'))
        press("These labels are right")
        expect(page.locator("#editor-problem")).to_contain_text("changed elsewhere")

        page.get_by_text("Give these pictures back").click()
        page.get_by_label("CC0").check()
        with page.expect_download() as download:
            press("Save the pack")
        zipfile.ZipFile(download.value.path()).extractall(tmp_path / "pack")
        assert find_contribution_errors(tmp_path / "pack") == []
