import pytest

from rules.records import IllegalRecord, read_record, read_with_notes, write_record


def read_sandships(*lines):
    return read_record("\n".join(["game: sandships", "players: red, blue", "", *lines]))


@pytest.mark.parametrize("last_action", ["build", "move NW2 C1"])
def test_an_unread_die_takes_the_face_that_the_turn_needs(last_action):
    lines = ["roll 1 ? 2", "launch M NW2", "build", last_action, "roll 1 2 3"]
    position = read_sandships(*lines)
    assert write_record(position).splitlines()[-5:] == lines
    assert position.turn == 1


def test_one_unread_die_cannot_have_two_faces():
    with pytest.raises(IllegalRecord, match="Line 7"):
        read_sandships("roll 1 2 ?", "launch S NW2", "move NW2 C1", "move C1 C2")


@pytest.mark.parametrize("line", ["roll ? ?", "roll 7 ? 1", "roll " + "?" * 99])
def test_an_unread_roll_needs_the_right_dice(line):
    with pytest.raises(IllegalRecord):
        read_sandships(line)


def test_the_inferred_mark_survives_a_round_trip():
    text = "game: extinction\nplayers: red, blue\n\nd4-e3  # inferred\ne5-d6\n# inferred\n"
    position, notes = read_with_notes(text)
    assert [played.inferred for played in position.history] == [True, False]
    assert write_record(position, notes).endswith(text.split("\n\n")[1])
