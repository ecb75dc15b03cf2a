import pytest

from rules.errors import BadInput
from rules.records import MAX_RECORD_LENGTH, IllegalRecord, load_record, read_record, write_record
from tests.rules.tabletop import play_extinction

HEADER = "game: extinction\nplayers: red, blue\n"
MOVES = ["d4-e3", "e6-c8", "b4-d6", "f6xd6"]
CLEAN = HEADER + "\n" + "\n".join(MOVES) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.upper(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t# a note: here\n\n  "),
        CLEAN.replace(": ", " :\N{NO-BREAK SPACE} ").replace("-", " - ").replace("6x", "6 x "),
        CLEAN.replace("-", "\N{EN DASH}").replace("6x", "6\N{MULTIPLICATION SIGN}"),
        CLEAN.replace(", ", "; "),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\N{RIGHT-TO-LEFT MARK}\n"),
        "Friday night\nRematch: the decider\n=====\n" + CLEAN,
        "format: 1\n" + CLEAN,
        "players: red, blue\ndate: 3 May\ngame: Extinction\n" + "\n".join(MOVES),
        HEADER + "1. d4-e3\n1... e6-c8\n2) b4-d6\n4 f6xd6",
        HEADER + "1. d4-e3 e6-c8\n2. b4-d6, f6xd6",
    ],
)
def test_records_as_people_type_them(text):
    position = read_record(text)
    assert position.game.players == ("red", "blue")
    assert position.history == play_extinction(*MOVES).history


def test_names_may_be_in_any_script():
    assert read_record("game: extinction\nplayers: Zoë, 小明\nresign").result["winners"] == ["小明"]


def test_a_written_record_states_its_format():
    assert write_record(play_extinction(*MOVES)) == "format: 1\n" + CLEAN


@pytest.mark.parametrize(("move", "reason"), [("d4-d5", "A Pawn moves"), ("hello", "is not a move")])
def test_lines_count_from_one_with_blanks_and_comments(move, reason):
    with pytest.raises(IllegalRecord, match=reason) as refused:
        read_record(f"A title\n# note\n{HEADER}\n{move}\n")
    assert refused.value.line == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a game record"),
        ("game: extinction\nd4-e3", 'no "players" line'),
        ("game: chess\nplayers: a, b", "Choose from extinction"),
        ("game: extinction\nplayers: red", "for 2 players, not 1"),
        ("game: extinction\nplayers: red, RED", "same name"),
        (HEADER + "trios: 3", 'no option "trios"'),
        (HEADER + "players: green, blue", "second value"),
        (HEADER + "format: 2", "Update the companion"),
    ],
)
def test_a_bad_header_is_bad_input(text, message):
    with pytest.raises(BadInput, match=message):
        read_record(text)


def test_files_that_cannot_be_read(tmp_path):
    path = tmp_path / "game.txt"
    with pytest.raises(BadInput, match="Cannot read"):
        load_record(path)
    path.write_text(CLEAN, encoding="utf-16")
    with pytest.raises(BadInput, match="Save it as UTF-8"):
        load_record(path)


def test_a_record_past_the_limit_is_refused_before_any_of_it_is_played(tmp_path):
    path, text = tmp_path / "game.txt", HEADER + "d4-d5\n" + "#" * MAX_RECORD_LENGTH
    path.write_text(text)
    for read, source in ((read_record, text), (load_record, path)):
        with pytest.raises(BadInput, match="limit of 500,000 characters"):
            read(source)
    assert read_record((CLEAN + "#" * MAX_RECORD_LENGTH)[:MAX_RECORD_LENGTH]).length == len(MOVES)
