"""YOLO folders as each editor writes them."""

import numpy as np
import pytest

from rules.errors import BadInput
from vision.labelled.json_file import write_labels
from vision.labelled.labels import DieLabel, Labels
from vision.labelled.sets import open_set
from vision.pictures import write_picture

BOX = "0 0.5 0.5 0.1 0.2"
DIE = DieLabel(100, 50, 4, (90, 40, 110, 60))
HASH = "0123456789abcdef" * 2


def write(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            write_picture(directory / name, np.zeros((100, 200, 3), np.uint8))
        else:
            (directory / name).write_text(text)
    return directory


def read_single_image_labels(directory, rows, names="[die 4]"):
    [(_, labels)] = open_set(
        write(directory, {"data.yaml": f"names: {names}", "images/a.png": None, "labels/a.txt": rows})
    )
    return labels


@pytest.mark.parametrize(
    "files",
    [
        {"data.yaml": "names: {0: die 4}", "images/train/a.png": None, "labels/train/a.txt": BOX, "train.txt": "a"},
        {"obj.names": "die 4\n", "obj.data": "", "obj_train_data/a.png": None, "obj_train_data/a.txt": BOX},
        {"classes.txt": "Die 4\r\n\r\n", "notes.json": "{}", "images/a.png": None, "labels/a.txt": BOX},
        {"data.yaml": "nc: 1\nnames: ['die-4']", "valid/images/a.png": None, "valid/labels/a.txt": BOX},
    ],
    ids=["CVAT", "CVAT's YOLO 1.1", "Label Studio", "Roboflow"],
)
def test_each_editors_layout_is_read(tmp_path, files):
    assert [labels.dice for _, labels in open_set(write(tmp_path, files))] == [(DIE,)]


@pytest.mark.parametrize(
    ("row", "names"),
    [
        ("0 0.45 0.4 0.55 0.45 0.5 0.6", "[die 4]"),
        ("0 0.5 0.4 0.55 0.5 0.5 0.6 0.45 0.5 0.5 0.4", "[die 4]"),
        (f"{BOX} 17", "[die 4]"),
        (f"{BOX} 0.1 0.1 0.9 0.9", "[die 4]\nkpt_shape: [2, 2]"),
    ],
    ids=["triangle", "closed polygon", "track", "keypoints"],
)
def test_other_shapes_give_their_box(tmp_path, row, names):
    [die] = read_single_image_labels(tmp_path, row, names).dice
    assert (die.face, die.x, die.y, *die.box) == pytest.approx((4, 100, 50, *DIE.box))


@pytest.mark.parametrize(
    "row", ["0 .1 .1 .2 .2 .3 .3 .4", "0 10 10 90 10 50 60", "0 .1 .5 .2 .5 .3 .5", f"{BOX} nan 1"]
)
def test_a_broken_polygon_is_reported_by_line(tmp_path, row):
    with pytest.raises(BadInput, match=r"a.txt, line 2: .*polygon"):
        read_single_image_labels(tmp_path, f"{BOX}\n{row}")


def test_an_empty_list_of_classes_is_named_as_the_cause(tmp_path):
    with pytest.raises(BadInput, match=r"classes.txt, line 1: there are no classes"):
        open_set(write(tmp_path, {"classes.txt": "", "images/a.png": None, "labels/a.txt": BOX}))


def test_a_box_round_each_piece_makes_a_stack(tmp_path):
    rows = "1 .25 .3 .05 .2\n0 .25 .5 .1 .2\n0 .75 .5 .1 .2"
    upper, bottom, other = read_single_image_labels(tmp_path, rows, "[large red upright, Small_Blue_Level_1]").pieces
    assert (upper.level, upper.pose, bottom.level, other.level) == (1, "upright", 0, 0)
    assert upper.box == bottom.box == (40, 20, 60, 60)


@pytest.mark.parametrize(
    ("corners", "message"),
    [(["0 .1 .9", "1 .9 .9"], "one box each"), (["0 .1 .9", "2 .9 .9", "1 .9 .1", "3 .1 .1"], "in turn")],
)
def test_corners_that_make_no_board_are_refused(tmp_path, corners, message):
    names = [f"chessboard corner {number}" for number in (1, 2, 3, 4)]
    with pytest.raises(BadInput, match=f"a.txt, line 1: .*{message}"):
        read_single_image_labels(tmp_path, "\n".join(f"{corner} .01 .01" for corner in corners), names)


def test_roboflows_copies_of_a_photo_are_one_game_in_any_folder(tmp_path):
    games = {
        f"train/images/one_jpg.rf.{HASH}.jpg": "one",
        f"valid/images/one_jpg.rf.{HASH[::-1]}.jpg": "one",
        f"test/images/one_JPG_jpg.rf.{HASH}_jpg.rf.{HASH}.jpg": "one",
        "test/images/one.jpg": "one",
        f"train/images/one-2-_png.rf.{HASH}.jpg": "one-2-",
        "train/images/surf.jpg": None,
    }
    empty = {f"{part}/labels/classes.txt": "" for part in ("train", "valid", "test")}
    write(tmp_path, {"data.yaml": "names: [die]"} | dict.fromkeys(games) | empty)
    assert {path.relative_to(tmp_path).as_posix(): labels.game for path, labels in open_set(tmp_path)} == games


def test_copies_in_our_own_set_are_one_game_unless_they_have_one(tmp_path):
    names = [f"one_jpg.rf.{number}{HASH[1:]}.jpg" for number in range(2)]
    write(tmp_path, dict.fromkeys(names))
    write_labels(tmp_path, [Labels(names[0], dice=()), Labels(names[1], dice=(), game="friday")], "a test")
    assert [labels.game for _, labels in open_set(tmp_path)] == ["one", "friday"]
