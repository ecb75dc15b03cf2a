import json

import numpy as np
import pytest

from rules.errors import BadInput
from vision.evaluation.report import write_report
from vision.evaluation.scoring import compute_metrics, count_confusions, evaluate_image
from vision.labelled.json_file import write_labels
from vision.labelled.labels import DieLabel, Labels, PieceLabel
from vision.labelled.sets import open_set
from vision.pictures import write_picture

CORNERS = ((0, 400), (400, 400), (400, 0), (0, 0))
PIECE = PieceLabel(25, 375, "large", "red", "upright", 0, "a1")
LABELS = Labels("one.jpg", CORNERS, (PIECE,), (DieLabel(200, 200, "bolt"),), "chessboard")


def write_blank_image(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_picture(path, np.zeros((100, 200, 3), np.uint8))


@pytest.fixture
def labels_file(tmp_path):
    write_blank_image(tmp_path / "one.jpg")
    write_labels(tmp_path, [Labels("one.jpg", dice=()), LABELS], "a test")
    return tmp_path / "labels.json"


@pytest.fixture
def yolo(tmp_path):
    write_blank_image(tmp_path / "images" / "val" / "one.JPG")
    (tmp_path / "labels" / "val").mkdir(parents=True)
    (tmp_path / "labels" / "val" / "one.txt").write_text("0 0.25 0.5 0.1 0.2\r\n\r\n1 0.5 0.5 0.1 0.2\r\n2 .9 .9 .1 .1")
    (tmp_path / "data.yaml").write_text("names:\n  0: Red_Large\n  1: sechs\n  2: mug\n")
    (tmp_path / "classes.txt").write_text("Sechs: die 6\nmug: ignore\n")
    return tmp_path


def test_labels_read_back_as_they_were_written(labels_file):
    assert open_set(labels_file.parent)[1] == (labels_file.with_name("one.jpg"), LABELS)


def test_labels_as_people_save_them_read_the_same(labels_file):
    text = json.dumps(json.loads(labels_file.read_text()), indent=2).replace('"red"', '" Red"').replace('"a1"', '"A1"')
    labels_file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert open_set(labels_file)[1][1] == LABELS


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"colour"', '"Color"'),
        ('"level": 0', '"level": 0.0'),
        ('"format": 1', '"format": "1"'),
        ('"x": 25', '"x": "25"'),
        ("[400, 400]", '[" 400", "400."]'),
        ('"complete": true', '"complete": "True"'),
        ('"red"', '"\uff52\uff45\uff44"'),
    ],
)
def test_labels_as_people_type_them_read_the_same(labels_file, old, new):
    assert old in labels_file.read_text()
    labels_file.write_text(labels_file.read_text().replace(old, new), encoding="utf-8")
    assert open_set(labels_file)[1][1] == LABELS


def test_a_game_is_one_however_it_is_typed(labels_file):
    games = ["Friday", " friday", None, "Monday"]
    write_labels(labels_file.parent, [Labels("one.jpg", dice=(), game=game) for game in games], "a test")
    assert [labels.game for _, labels in open_set(labels_file)] == ["Friday", "Friday", None, "Monday"]


def test_a_picture_is_found_however_its_accents_are_stored(tmp_path):
    write_blank_image(tmp_path / "Zoe\u0308.jpg")
    write_labels(tmp_path, [Labels("Zo\u00eb.jpg", dice=())], "a test")
    assert open_set(tmp_path)[0][0].is_file()


def test_another_encoding_or_too_large_a_file_is_refused(labels_file):
    labels_file.write_text(labels_file.read_text(), encoding="utf-16")
    with pytest.raises(BadInput, match="Save it as UTF-8"):
        open_set(labels_file)
    with labels_file.open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(BadInput, match="longer than the limit"):
        open_set(labels_file)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"red"', '"mauve"', 'line 3: .*colour "mauve" is unknown'),
        ('"bolt"', "7", 'line 3: .*face "7" is unknown'),
        ('"x": 25', '"x": "left"', 'line 3: .*"x" must be a number'),
        ('"a1"', '"z9"', 'line 3: .*cell "z9" is unknown'),
        ('"one.jpg"', '"two.jpg"', "line 2: the picture two.jpg is missing"),
        ('"x": 25', '"x" 25', "line 3: Expecting"),
        ('"format": 1', '"format": 2', "format 2"),
        ('"x": 25', '"x": 1e300', 'line 3: .*"x" must be a number'),
        ("[400, 400], [400, 0]", "[400, 0], [400, 400]", "line 3: .*round the board"),
        ("[400, 400]", "[0, 400]", "line 3: .*round the board"),
        ('"box": null', '"box": [20, 370, 10, 10]', "line 3: .*no width or height"),
        ('"file"', '"name"', 'line 2: each image needs a "file"'),
        ('"bolt"', "[" * 100_000, "line 1: it is nested too deeply"),
    ],
    ids=range(13),
)
def test_a_broken_label_is_reported_by_file_and_line(labels_file, old, new, message):
    labels_file.write_text(labels_file.read_text().replace(old, new, 1))
    with pytest.raises(BadInput, match=f"labels.json.*{message}"):
        open_set(labels_file)


def test_a_yolo_folder_is_read_through_its_class_map(yolo):
    [(_, labels)] = open_set(yolo, yolo / "classes.txt")
    assert labels.pieces == (PieceLabel(50, 50, "large", "red", box=(40, 40, 60, 60)),)
    assert labels.dice == (DieLabel(100, 50, 6, (90, 40, 110, 60)),)
    assert len(labels.ignored) == 1


def test_a_yolo_folder_as_people_save_it_reads_the_same(yolo):
    clean = open_set(yolo, yolo / "classes.txt")
    labels = yolo / "labels" / "val" / "one.txt"
    labels.write_text("0.0\t0,25 0,5 0,1 0,2\n1 5e-1 0.5 0.1 0.2 \n2 .9 .9 .1 .1", encoding="utf-8-sig")
    labels.rename(labels.with_suffix(".TXT")).with_name("._one.txt").write_bytes(b"\0\5\26\7")
    (yolo / "data.yaml").write_text("Names:\n\t- red large\n\t- Wu\u0308rfel\n\t- mug\n", encoding="utf-8")
    (yolo / "data.yaml").rename(yolo / "data.YAML")
    (yolo / "args.yaml").write_text("epochs: 3")
    (yolo / "classes.yaml").write_text("W\u00fcrfel:\u00a0Die 6\nmug: ignore", encoding="utf-8")
    assert open_set(yolo, yolo / "classes.yaml") == clean


def test_a_fault_in_the_class_map_is_reported_there(yolo):
    (yolo / "classes.txt").write_text("mug: ignore\nsechs: die 7\n")
    with pytest.raises(BadInput, match=r'classes.txt, line 2: "die 7" is unknown'):
        open_set(yolo, yolo / "classes.txt")


def test_yaml_nested_without_end_is_refused(yolo):
    (yolo / "data.yaml").write_text("names:\n" + "- " * 5000)
    with pytest.raises(BadInput, match=r"data.yaml, line 1"):
        open_set(yolo)


def test_an_unknown_yolo_class_is_reported_with_the_fix(yolo):
    with pytest.raises(BadInput, match=r'data.yaml, line 3: the class "sechs" is unknown.*--classes'):
        open_set(yolo)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("one", "\n7 .5 .5 .1 .1", "line 2: the class 7"),
        ("one", "0 .5 .5", "line 1: write"),
        ("two", "", "line 1: its picture"),
    ],
)
def test_a_broken_yolo_label_is_reported_by_file_and_line(yolo, name, text, message):
    (yolo / "labels" / "val" / f"{name}.txt").write_text(text)
    with pytest.raises(BadInput, match=f"{name}.txt, {message}"):
        open_set(yolo, yolo / "classes.txt")


def test_names_stay_text_in_the_report(labels_file):
    name = '"><script>\udce9'
    result = evaluate_image(labels_file.with_name("one.jpg"), Labels(name, pieces=(PIECE,)), Labels(name), (200, 100))
    write_report(labels_file.with_name("report.html"), name, [result])
    page = labels_file.with_name("report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert page.count("&#34;&gt;&lt;script&gt;") == 4


def compute_scores(truth, reading):
    result = [evaluate_image(None, truth, reading, (400, 400))]
    return {name: share for name, (share, _) in compute_metrics(result).items()}, [
        what for what, _ in count_confusions(result)
    ]


def test_a_board_read_from_another_corner_is_right():
    reading = Labels(
        "", CORNERS[1:] + CORNERS[:1], (PieceLabel(27, 372, "large", "red", "upright", 0, "a8"),), LABELS.dice
    )
    assert set(compute_scores(LABELS, reading)[0].values()) == {1}


def test_misreads_misses_and_ghosts_all_count():
    pieces = (PieceLabel(25, 375, "small", "red", "upright", 0, "a1"), PieceLabel(300, 300))
    shares, confused = compute_scores(LABELS, Labels("", CORNERS, pieces, ()))
    assert (shares["size"], shares["precision"], shares["dice_recall"], shares["tables"]) == (0, 0.5, 0, 0)
    assert confused == [("size", "large", "small")]


def test_only_what_is_labelled_is_scored():
    truth = Labels("", pieces=(PieceLabel(25, 375, colour="red"),), complete=False)
    reading = Labels("", CORNERS, (PIECE, PieceLabel(300, 300)), LABELS.dice)
    assert compute_scores(truth, reading)[0] == {"recall": 1, "colour": 1}
