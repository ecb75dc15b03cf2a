"""The stored profile of Check my set."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from companion_web.runtime.companion import Companion
from companion_web.storage.set_profile import SetProfileStore
from companion_web.storage.store import Store
from vision.detection.eye import Eye
from vision.labelled.sets import open_set
from vision.pictures import read_picture
from vision.set_check.photos import collect_samples
from vision.set_check.profile import SetProfile

TABLES = Path(__file__).parents[3] / "datasets" / "tables"


@pytest.fixture(scope="module")
def eye():
    return Eye()


@pytest.fixture(scope="module")
def photo():
    """An image whose pieces are all labelled white, which no model reads without a profile."""
    path, labels = open_set(TABLES)[2]
    return read_picture(path), replace(labels, pieces=tuple(replace(each, colour="white") for each in labels.pieces))


@pytest.fixture(scope="module")
def profile(eye, photo):
    return SetProfile.fit(collect_samples(eye, *photo) * 10)


@pytest.fixture
def store(tmp_path, profile, photo):
    store = SetProfileStore(tmp_path, None)
    store.save_profile(profile, store.save_photos([photo]))
    return store


def count_white_stacks(eye, photo):
    return sum(detection.stacks(1)[0][0].pieces[0].colour == "white" for _, detection in collect_samples(eye, *photo))


def test_the_companion_uses_the_profile_until_it_is_deleted(store, tmp_path, eye, photo):
    cameras = Companion(Store(tmp_path)).cameras
    assert count_white_stacks(cameras.load_eye(), photo) > count_white_stacks(eye, photo) + 3
    store.delete_profile()
    cameras.reload_profile()
    assert cameras.load_eye() is cameras.load_unprofiled_eye()


def test_a_profile_of_another_model_is_fitted_again_from_its_photos(store, eye):
    stored = json.loads(store.path.read_text())
    store.path.write_text(json.dumps(stored | {"model": "older"}))
    assert store.apply_to(eye) is not eye
    refitted = json.loads(store.path.read_text())
    assert refitted["model"] == stored["model"]
    assert 0 < len(refitted["colours"]["weights"]) < len(stored["colours"]["weights"])


@pytest.mark.parametrize(
    "change",
    [{"colours": {"log_probabilities": [[0]], "weights": [[0]]}}, {"sizes": 1}, {"model": "older", "photos": "gone"}],
)
def test_an_unusable_profile_is_reported_and_stops_no_game(store, eye, change, caplog):
    store.path.write_text(json.dumps(json.loads(store.path.read_text()) | change))
    assert store.apply_to(eye) is eye
    assert "Run Check my set again" in caplog.text
