"""What Ultralytics needs of an export. scripts/check_ultralytics.py trains on one."""

import pytest
import yaml
from PIL import Image

from vision.labelled.json_file import write_labels
from vision.labelled.labels import DieLabel, Labels, PieceLabel
from vision.labelled.yolo_export import export_yolo


def export(directory, images):
    (directory / "set").mkdir(parents=True)
    for labels in images:
        Image.new("RGB", (40, 30)).save(directory / "set" / labels.file)
    write_labels(directory / "set", images, "a test")
    export_yolo(directory / "set", directory / "out")
    data = yaml.safe_load((directory / "out" / "data.yaml").read_text())
    splits = [
        {path.name.split("-")[0] for path in (directory / "out" / data[key]).iterdir()} for key in ("train", "val")
    ]
    return data, *splits


def test_class_ids_do_not_depend_on_the_set(tmp_path):
    dice, *_ = export(tmp_path / "a", [Labels("a.png", dice=(DieLabel(9, 9, 4),), reviewed=False, complete=False)])
    pieces, *_ = export(tmp_path / "b", [Labels("a.png", pieces=(PieceLabel(9, 9, "large"),))])
    assert pieces["names"] == [*dice["names"], "large pyramid"]
    assert [dice["names"].index(name) for name in ("small red upright", "die 1", "ignore")] == [0, 198, 214]
    assert not {"unreviewed", "incomplete"} & set(dice["names"])
    assert next((tmp_path / "a").glob("out/train/labels/*")).read_text().count("\n") == 1


@pytest.mark.parametrize("game_count", [1, 2, 10])
def test_splits_are_disjoint_and_keep_games_together(tmp_path, game_count):
    images = [Labels(f"{index}.png", dice=(), game=f"game {index % game_count}") for index in range(20)]
    _, train, validation = export(tmp_path, images)
    assert 0 < len(validation) <= len(train) == 20 - len(validation)
    train_games, validation_games = ({int(name) % game_count for name in names} for names in (train, validation))
    assert game_count == 1 or not train_games & validation_games


def test_an_image_keeps_its_split_as_the_set_grows(tmp_path):
    images = [Labels(f"{index}.png", dice=()) for index in range(40)]
    _, train, validation = export(tmp_path / "small", images[:20])
    _, later_train, later_validation = export(tmp_path / "large", images)
    assert (train <= later_train, validation <= later_validation) == (True, True)
