"""However a set's files are mangled, they give labels that can be scored, or our error with a file and line."""

import json
import os
import re

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rules.errors import BadInput
from vision.evaluation.scoring import evaluate_image
from vision.labelled.labels import Labels, PieceLabel
from vision.labelled.sets import open_set
from vision.pictures import write_picture

EXAMPLE_COUNT = int(os.environ.get("MANGLED_SETS", 100))
CORNERS = [[0, 400], [400, 400], [400, 0], [0, 0]]
PIECE = {"x": 25, "y": 375, "size": "large", "colour": "red", "pose": "upright", "level": 0, "cell": "a1"}
IMAGE = {
    "file": "images/one.png", "board": "chessboard", "game": "g", "complete": False, "corners": CORNERS,
    "reviewed": True,
    "pieces": [PIECE], "dice": [{"x": 9, "y": 9, "face": 4, "box": [1, 2, 30, 40]}],
    "other_dice": [{"box": [1, 2, 3, 4]}],
}  # fmt: skip
FILES = {
    "labels.json": json.dumps({"format": 1, "images": [IMAGE, {"file": "images/one.png", "dice": []}]}, indent=1),
    "data.yaml": "path: .\nnames:\n  0: large red\n  1: sechs\n  2: mug\n  3: red level 1\n",
    "classes.yaml": "sechs: die 6\nmug: ignore\n",
    "labels/one.txt": "0 0.25 0.5 0.1 0.2\n1 0.5 0.5 0.1 0.2\n2 .9 .9 .1 .1\n0 .1 .1 .3 .1 .2 .4\n3 .2 .2 .1 .1\n",
}
UNUSUAL_TOKENS = [
    *"[]{}:,\"'\\#&*!|>%-?\n\r\t\0\x1b\u00a0\u2028\ufeff\u00b2\u0663",
    "", "null", "true", "NaN", "inf", "-1", "0", "400", "0.0",
    "1e999", "1e-320", "9" * 5000, '""', '"\\ud800"', '"\\u0000"', '"\\U99999999"', '".."', '"ur"', f'"{"x" * 5000}"',
    "[]", "{}", "[[]]", '{"a": 1}', "&a [*a]", "*a", "!!python/name:os.system", "? [a]", "---", "%YAML 9",
]  # fmt: skip
TOKEN_INDEXES = st.integers(0, 999)
REPLACEMENTS = st.one_of(
    (st.sampled_from(UNUSUAL_TOKENS) | st.text()).map(str.encode), TOKEN_INDEXES, st.binary(max_size=2)
)
EDITS = st.lists(st.tuples(TOKEN_INDEXES, st.booleans(), REPLACEMENTS), max_size=4)
SEEN = Labels("", tuple(map(tuple, CORNERS)), (PieceLabel(**PIECE),), ())


def mangle(text, edits):
    """Replace tokens of `text`: each edit has an index, whether only values are indexed, and the replacement."""
    tokens = [token.encode() for token in re.findall(r'"[^"]*"|[\w.]+|\s+|.', text)]
    value_indexes = [index for index, token in enumerate(tokens) if token[:1].isalnum() or token[:1] == b'"']
    for index, values_only, replacement in edits:
        indexes = value_indexes if values_only else range(len(tokens))
        tokens[indexes[index % len(indexes)]] = (
            tokens[replacement % len(tokens)] if isinstance(replacement, int) else replacement
        )
    return b"".join(tokens)


@pytest.mark.parametrize("name", FILES)
def test_any_file_gives_labels_or_a_file_and_line(tmp_path, name):
    for directory in ("images", "labels"):
        (tmp_path / directory).mkdir()
    write_picture(tmp_path / "images" / "one.png", np.zeros((10, 20, 3), np.uint8))
    for each, text in FILES.items():
        (tmp_path / each).write_text(text)
    outcomes = set()

    @settings(
        max_examples=EXAMPLE_COUNT,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(EDITS)
    def check(edits):
        (tmp_path / name).write_bytes(mangle(FILES[name], edits))
        try:
            images = open_set(tmp_path / (name if name == "labels.json" else "data.yaml"), tmp_path / "classes.yaml")
        except BadInput as error:
            assert re.match(rf"{re.escape(str(tmp_path))}\S+(, line \d+: | holds no labelled)", str(error))
            outcomes.add("rejected")
        else:
            for path, labels in images:
                evaluate_image(path, labels, SEEN, (400, 400))
            outcomes.add("accepted")

    check()
    assert outcomes == {"accepted", "rejected"}
