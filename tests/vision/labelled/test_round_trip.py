"""A set goes out as a YOLO folder, is changed as an editor would, and comes back."""

import json
import shutil
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from PIL import Image, ImageOps

from rules.boards import BOARDS
from rules.errors import BadInput
from vision.labelled.reviewing import mark_reviewed
from vision.labelled.sets import open_set
from vision.labelled.yolo_classes import Corner, format_class_name, parse_class_name
from vision.labelled.yolo_export import export_yolo
from vision.labelled.yolo_import import ImportCounts, import_yolo
from vision.labelled.yolo_rows import labels_to_rows, rows_to_labels

TABLES = Path(__file__).parents[3] / "datasets" / "tables"
WIDTH, HEIGHT = 400, 300
HASH = "0123456789abcdef" * 2
STACK = {"pose": "upright", "cell": "b2", "box": [100, 100, 140, 180], "confidence": 0.8}
IMAGE = {
    "file": "Tür (1).png",
    "reviewed": False,
    "game": "friday",
    "lamp": "off",
    "board": "chessboard",
    "corners": [[20, 280], [380, 280], [350, 60], [50, 60]],
    "pieces": [
        {"x": 120, "y": 165, "size": "large", "Color": "red", "level": 0, "chipped": True, **STACK},
        {"x": 121, "y": 140, "size": "medium", "colour": "blue", "level": 1, **STACK},
        {"x": 250, "y": 200, "size": "small", "colour": "pink", "pose": "lying", "level": 0, "cell": "f3"},
    ],
    "dice": [{"x": 300, "y": 95, "face": "pyramids", "box": [285, 85, 315, 120]}],
    "other_dice": [{"box": [390, 10, 420, 40], "kind": "d20"}],
}


class Editor:
    """Holds an exported picture's boxes, in pixels, by class."""

    def __init__(self, tmp_path, image=IMAGE):
        self.set, self.out, self.back = tmp_path / "set", tmp_path / "out", tmp_path / "back"
        self.set.mkdir()
        with Image.open(TABLES / "001.jpg") as picture:
            picture.resize((WIDTH, HEIGHT)).save(self.set / image["file"])
        self.typed = json.dumps({"source": {"licence": "CC0"}, "images": [image]}, indent=1)
        (self.set / "labels.json").write_text(self.typed)
        export_yolo(self.set, self.out)
        [self.picture] = (self.out / "train" / "images").iterdir()
        self.classes = yaml.safe_load((self.out / "data.yaml").read_text())["names"]
        rows = map(str.split, (self.out / "train" / "labels" / f"{self.picture.stem}.txt").read_text().splitlines())
        self.boxes = {
            self.classes[int(number)]: [
                float(share) * side for share, side in zip(box, (WIDTH, HEIGHT) * 2, strict=True)
            ]
            for number, *box in rows
        }

    def save(self, name="{}", change=None, sizes=(WIDTH, HEIGHT)):
        """Unused classes are dropped, the rest sorted and respelt, and boxes rounded to half pixels."""
        assert self.boxes.keys() <= set(self.classes)
        names, name = sorted(self.boxes), name.format(self.picture.stem)
        for directory in ("images", "labels"):
            (self.back / directory).mkdir(parents=True, exist_ok=True)
        (self.back / "classes.txt").write_text("\n".join(names).replace(" ", "-"))
        rows = [
            [number, *(round(2 * value) / 2 / side for value, side in zip(self.boxes[each], sizes * 2, strict=True))]
            for number, each in enumerate(names)
        ]
        (self.back / "labels" / f"{name}.txt").write_text("\n".join(" ".join(map(str, row)) for row in rows))
        if change:
            with Image.open(self.picture) as picture:
                change(picture).save(self.back / "images" / f"{name}.jpg")

    def save_and_import(self):
        self.save()
        assert import_yolo(self.back, self.set) == ImportCounts(changed=1)
        assert (self.set / "labels.json.bak").read_text() == self.typed
        content = json.loads((self.set / "labels.json").read_text("utf-8"))
        assert content["source"] == {"licence": "CC0"}
        assert open_set(self.set)
        return content["images"][0]


@pytest.fixture
def editor(tmp_path):
    return Editor(tmp_path)


def count_stacks(labels):
    found = defaultdict(list)
    for piece in labels.pieces:
        found[tuple(piece.box)].append((piece.level, piece.size, piece.colour, piece.pose))
    return Counter(tuple(sorted(stack)) for stack in found.values())


def test_crowded_stacks_are_whole_from_their_rows_alone():
    whole = total = 0
    for path, labels in open_set(TABLES):
        with Image.open(path) as picture:
            back = rows_to_labels("", sorted(labels_to_rows(labels, picture.size), key=lambda row: row.box), True)
        whole, total = whole + (count_stacks(labels) & count_stacks(back)).total(), total + count_stacks(labels).total()
    assert whole > 0.995 * total


def test_every_class_that_goes_out_is_understood(editor):
    names = editor.classes + [format_class_name(Corner(board, 1)) for board in BOARDS]
    assert [format_class_name(parse_class_name(name)) for name in names] == names
    assert (editor.out / "train" / "classes.txt").read_text().splitlines() == editor.classes


def test_the_exported_folder_is_a_set_of_its_own(editor):
    [(_, labels)] = open_set(editor.out)
    assert (labels.reviewed, labels.board, labels.dice[0].face) == (False, "chessboard", "pyramids")
    assert [[round(x), round(y)] for x, y in labels.corners] == IMAGE["corners"]
    assert count_stacks(labels) == {
        ((0, "large", "red", "upright"), (1, "medium", "blue", "upright")): 1,
        ((0, "small", "pink", "lying"),): 1,
    }
    assert labels.ignored[0] == pytest.approx((390, 10, 400, 40), abs=0.01)


@pytest.mark.parametrize(
    ("name", "change"),
    [("{}", None), ("1a2b3c4d__{}", Image.Image.copy), (f"{{}}_png.rf.{HASH}", lambda it: it.resize((256, 256)))],
    ids=["without images", "Label Studio", "Roboflow"],
)
def test_an_untouched_set_comes_back_to_the_byte(editor, name, change):
    editor.save(name, change)
    moved = editor.set.rename(editor.set.with_name("moved"))
    assert import_yolo(editor.back, moved) == ImportCounts(unchanged=1)
    assert (moved / "labels.json").read_text() == editor.typed


def test_a_new_class_changes_that_fact_alone(editor):
    editor.boxes["large orange upright"] = editor.boxes.pop("large red upright")
    corrected = IMAGE["pieces"][0] | {"Color": "orange", "confidence": None}
    assert editor.save_and_import() == IMAGE | {"pieces": [corrected, *IMAGE["pieces"][1:]]}


def test_a_released_export_is_reviewed_by_deleting_its_unreviewed_box(editor):
    editor.save(editor.picture.stem.rpartition("r")[0])
    assert import_yolo(editor.back, editor.set, force=True) == ImportCounts(changed=1)
    assert open_set(editor.set)[0][1].reviewed


def test_a_moved_box_takes_its_spot_along(editor):
    editor.boxes["die pyramids"][0] += 6
    assert editor.save_and_import() == IMAGE | {
        "dice": [{"x": 306, "y": 95, "face": "pyramids", "box": [291, 85, 321, 120]}]
    }


def test_a_piece_drawn_on_a_stack_joins_it(editor):
    editor.boxes["small green level 2"] = [122, 115, 10, 10]
    added = {"x": 122, "y": 115, "size": "small", "colour": "green", "level": 2} | STACK
    del added["confidence"]
    assert editor.save_and_import() == IMAGE | {"pieces": [*IMAGE["pieces"], added]}


def test_ghosts_are_deleted_even_if_their_class_goes_with_them(editor):
    del editor.boxes["die pyramids"], editor.boxes["medium blue level 1"], editor.boxes["ignore"]
    assert editor.save_and_import() == IMAGE | {"dice": [], "other_dice": [], "pieces": IMAGE["pieces"][::2]}


def test_a_nudged_corner_keeps_the_cells(editor):
    editor.boxes["chessboard corner 1"][0] += 5
    assert editor.save_and_import() == IMAGE | {"corners": [[25, 280], *IMAGE["corners"][1:]]}


def test_a_board_that_is_turned_loses_its_cells(editor):
    names = [f"chessboard corner {number}" for number in (1, 2, 3, 4)]
    editor.boxes |= dict(zip(names, [editor.boxes[name] for name in names[2:] + names[:2]], strict=True))
    image = editor.save_and_import()
    assert image["corners"] == IMAGE["corners"][2:] + IMAGE["corners"][:2]
    assert {piece["cell"] for piece in image["pieces"]} == {None}


def test_a_kept_picture_keeps_what_yolo_cannot_say(tmp_path):
    corners = [[-20, 280], *IMAGE["corners"][1:]]
    kept = {"file": "a.png", "complete": False, "corners": corners, "pieces": IMAGE["pieces"][2:]}
    editor = Editor(tmp_path, kept)
    [(_, labels)] = open_set(editor.out)
    assert (labels.complete, labels.dice, labels.corners) == (False, None, None)
    editor.save()
    assert import_yolo(editor.back, editor.set) == ImportCounts(unchanged=1)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ([Image.Image.copy, Image.Image.copy], "copies of one picture"),
        ([ImageOps.mirror], "no longer framed"),
        ([lambda picture: ImageOps.pad(picture, (400, 400))], "no longer framed"),
    ],
)
def test_augmented_pictures_never_overwrite_labels(editor, changes, message):
    del editor.boxes["ignore"]
    for number, change in enumerate(changes):
        editor.save(f"{{}}_png.rf.{number}{HASH[1:]}", change)
    with pytest.raises(BadInput, match=f"{message}.*no augmentation"):
        import_yolo(editor.back, editor.set)
    assert (editor.set / "labels.json").read_text() == editor.typed


@pytest.mark.parametrize("target", ["set", "new"])
def test_other_pictures_are_copied_in_once(editor, target):
    editor.save("other", ImageOps.mirror)
    target = editor.set.with_name(target)
    assert import_yolo(editor.back, target) == ImportCounts(added=1)
    assert import_yolo(editor.back, target) == ImportCounts(unchanged=1)
    shutil.rmtree(editor.back)
    path, labels = open_set(target)[-1]
    assert (path, len(labels.pieces), labels.reviewed) == (target / "images" / "other.jpg", 3, None)


def test_another_set_of_dice_leaves_the_pyramids_alone(editor):
    editor.save("other", ImageOps.mirror)
    import_yolo(editor.back, editor.set)
    before = open_set(editor.set)[-1][1]
    editor.boxes = {"die 2": editor.boxes["die pyramids"]}
    editor.save("other")
    assert import_yolo(editor.back, editor.set) == ImportCounts(changed=1)
    assert open_set(editor.set)[-1][1] == replace(before, dice=(replace(before.dice[0], face=2),))


def test_each_of_several_sets_gets_its_own_corrections(tmp_path):
    for game, shade in (("one", "red"), ("two", "blue")):
        (tmp_path / "kept" / game).mkdir(parents=True)
        Image.new("RGB", (40, 30), shade).save(tmp_path / "kept" / game / "a.png")
        image = {"file": "a.png", "dice": [{"x": 9, "y": 9, "face": 1}] * (game == "two")}
        (tmp_path / "kept" / game / "labels.json").write_text(json.dumps({"images": [image]}))
    assert export_yolo(tmp_path / "kept", tmp_path / "out") == 2
    for file in (tmp_path / "out").glob("*/labels/*"):
        file.write_text(file.read_text().replace("198 ", "203 ", 1))
    assert import_yolo(tmp_path / "out", tmp_path / "kept") == ImportCounts(changed=1, unchanged=1)
    assert [[die.face for die in labels.dice] for _, labels in open_set(tmp_path / "kept")] == [[], [6]]


def test_a_photo_goes_out_upright_and_without_its_exif(editor):
    exif, path = Image.Exif(), editor.set / IMAGE["file"]
    exif[274] = 6
    with Image.open(path) as picture:
        turned = picture.transpose(Image.Transpose.ROTATE_90)
    turned.save(path, exif=exif)
    export_yolo(editor.set, editor.back)
    with Image.open(open_set(editor.back)[0][0]) as picture:
        assert (picture.size, dict(picture.getexif())) == ((WIDTH, HEIGHT), {})
    assert import_yolo(editor.back, editor.set) == ImportCounts(unchanged=1)


def correct_in_set(editor, old, new):
    file = editor.set / "labels.json"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def test_an_older_export_keeps_later_corrections(editor):
    correct_in_set(editor, '"pink"', '"purple"')
    mark_reviewed(editor.set)
    editor.save()
    assert import_yolo(editor.back, editor.set) == ImportCounts(unchanged=1, kept=1)
    editor.boxes["die 3"] = editor.boxes.pop("die pyramids")
    editor.save()
    assert import_yolo(editor.back, editor.set) == ImportCounts(changed=1, kept=1)
    [(_, labels)] = open_set(editor.set)
    assert (labels.pieces[2].colour, labels.dice[0].face, labels.reviewed) == ("purple", 3, True)


def test_one_editor_project_can_be_imported_repeatedly(editor):
    editor.boxes["small green level 2"] = [122, 115, 10, 10]
    editor.boxes["die 3"] = editor.boxes.pop("die pyramids")
    editor.save_and_import()
    assert import_yolo(editor.back, editor.set) == ImportCounts(unchanged=1)
    del editor.boxes["small pink lying"]
    editor.save()
    assert import_yolo(editor.back, editor.set) == ImportCounts(changed=1)
    assert [piece.colour for piece in open_set(editor.set)[0][1].pieces] == ["red", "blue", "green"]


@pytest.mark.parametrize("has_baseline", [True, False])
def test_conflicting_corrections_stop_the_import_until_forced(editor, has_baseline):
    correct_in_set(editor, '"pink"', '"purple"')
    if has_baseline:
        editor.boxes["small red lying"] = editor.boxes.pop("small pink lying")
    else:
        (editor.set / ".exported-labels.json").unlink()
    editor.save()
    with pytest.raises(BadInput, match=r"may undo a later correction.*--force"):
        import_yolo(editor.back, editor.set)
    assert open_set(editor.set)[0][1].pieces[2].colour == "purple"
    assert import_yolo(editor.back, editor.set, force=True) == ImportCounts(changed=1)
    assert open_set(editor.set)[0][1].pieces[2].colour == ("red" if has_baseline else "pink")


def test_importing_another_set_again_keeps_later_corrections(editor):
    editor.save("other", ImageOps.mirror)
    editor.set = editor.set.with_name("new")
    import_yolo(editor.back, editor.set)
    correct_in_set(editor, '"pink"', '"purple"')
    assert import_yolo(editor.back, editor.set) == ImportCounts(unchanged=1, kept=1)


@pytest.mark.parametrize("line", ["data/images/train/{}", "data\\obj_train_data\\{}\r"])
def test_an_image_that_only_train_txt_names_loses_its_boxes(editor, line):
    editor.back.mkdir()
    (editor.back / "data.yaml").write_text(yaml.safe_dump({"train": "train.txt", "names": editor.classes}))
    (editor.back / "train.txt").write_text(f"{line.format(editor.picture.name)}\n{line.format('unknown.jpg')}\n")
    assert import_yolo(editor.back, editor.set) == ImportCounts(changed=1)
    [(_, labels)] = open_set(editor.set)
    assert (labels.pieces, labels.dice) == ((), ())
