"""The evaluation report, in Chromium."""

import shutil
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from companion_web.cli import main
from vision.labelled.json_file import write_labels
from vision.labelled.labels import DieLabel, Labels

ROOT = Path(__file__).parents[3]
LOOK = "() => ['backgroundColor', 'color', 'fontFamily'].map((name) => getComputedStyle(document.body)[name])"


def test_the_report_looks_like_the_page_on_a_phone_in_light_and_dark(tmp_path):
    shutil.copy(ROOT / "datasets" / "tables" / "001.jpg", tmp_path)
    write_labels(tmp_path, [Labels("001.jpg", dice=(DieLabel(1, 1, 4),), board="chessboard")], "model-labelled")
    assert main(["evaluate", str(tmp_path), "--report", str(tmp_path / "report.html")]) == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        report, page = (browser.new_page(viewport={"width": 360, "height": 700}) for _ in range(2))
        report.goto((tmp_path / "report.html").as_uri())
        page.add_style_tag(path=ROOT / "companion_web" / "static" / "css" / "theme.css")
        for scheme in ("light", "dark"):
            for each in (report, page):
                each.emulate_media(color_scheme=scheme)
            assert report.evaluate(LOOK) == page.evaluate(LOOK)
            assert [fault["id"] for fault in Axe().run(report).response["violations"]] == []
        assert report.evaluate("document.documentElement.scrollWidth") == 360
        assert report.evaluate("document.images[0].naturalWidth") == 1600
        assert "dice missed: 1" in report.inner_text("figcaption")
