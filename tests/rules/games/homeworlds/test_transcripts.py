import pytest

from rules.assistance.teaching import play_sample_game
from rules.errors import BadInput
from rules.records import IllegalRecord, read_record, read_with_notes, write_record, write_transcript
from tests.rules.games.homeworlds.positions import play, start_game

HEADER = """Homeworlds Online (SDG# 7)
Variants: "Unrated, Hard time"
Started: 2020.1.2, Ended: 2020.1.9
Participants: bob_2 (S), Ann-Lee (N)
Winner: bob_2
"""

CLEAN = f"""{HEADER}
1) Ann-Lee: Homeworld B2 Y1 G3

2) bob_2: Homeworld Y3 B1 G3

3) Ann-Lee: Build G1 Ann-Lee

4) bob_2: Build G1 Bob_2

5) Ann-Lee: Discover G1 Ann-Lee B3 G3

6) bob_2: Trade G1 R1 Bob_2

7) Ann-Lee: Build G1 Ann-Lee

8) bob_2: Pass

9) Ann-Lee: Sacrifice G3 Ann-Lee
Build G1 G3
Pass
Pass
"""

AS_TYPED = f"""{HEADER}
1) Ann-Lee: hom 2B y1 G3 *
\tbob_2: Some notes:
Build G1 Ann-Lee
1) first: get red
2) then: attack

2) bob_2: H Y3 B1 G3 Bob_2
3) Ann-Lee: Construct G1! ann-lee (N)
\tAnn-Lee: 4) bob_2: Pass
4) BOB_2: b g1 bob_2*
5) Ann-Lee: D G1 Ann-Lee B3 G3 is a nice name
6) bob_2: Tr G1s R1 Bob_2
    bob_2: pasted, so the tab is gone
7) Ann-Lee: con G1 Ann-Lee
8) bob_2:
9) Ann-Lee: Sac G3 Ann-Lee
P
  Buil G1 g3
"""


@pytest.mark.parametrize("text", [AS_TYPED, AS_TYPED.replace("\n", "\r\n"), CLEAN.removeprefix(HEADER), CLEAN.upper()])
def test_a_transcript_as_saved_gives_the_same_game(text):
    position = read_record(text)
    assert position.state == read_record(CLEAN).state
    assert position.game.players == ("ann-lee", "bob_2")
    assert (position.turn, position.outcome) == (1, None)


def test_the_header_and_chat_are_kept_in_a_record():
    position, notes = read_with_notes(write_record(*read_with_notes(AS_TYPED)))
    assert position.game.names == ("Ann-Lee", "bob_2")
    assert notes.header["date"] == "2020-01-02"
    assert notes.header["result"].startswith("bob_2 won")
    assert [comment.text for comment in notes.comments[:2]] == ["bob_2: Some notes:", "Build G1 Ann-Lee"]


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("Build G1 G3", "Build G2 G3", 24, "smallest"),
        ("Pass\nPass", "Pass\nPass\nBuild G2 G3", 27, "no action left"),
        ("Build G1 Bob_2", "Build G1 Bob_2\nBuild G1 Bob_2", 14, "no action left"),
        ("8) bob_2: Pass", "8) Ann-Lee: Pass", 21, "It is bob_2's turn"),
        ("Trade G1 R1 Bob_2", "Trade G1 Bob_2", 17, "Write it like"),
    ],
)
def test_an_illegal_action_is_reported_at_its_line(old, new, line, reason):
    with pytest.raises(IllegalRecord, match=reason) as error:
        read_record(CLEAN.replace(old, new))
    assert error.value.line == line


def test_the_first_player_may_pass_the_start_to_the_other():
    position = read_record(f"{HEADER}1) Ann-Lee: Pass\n2) bob_2: Homeworld B1 - G3 *\n")
    assert (position.game.players, position.length) == (("bob_2", "ann-lee"), 1)


def test_unsupported_files_are_refused_with_the_cause():
    with pytest.raises(BadInput, match="3 players"):
        read_record(CLEAN.replace("(N)", "(N), Cy (E)"))
    with pytest.raises(BadInput, match="second game"):
        read_record(CLEAN + CLEAN)


def test_every_position_survives_export():
    for position in [*play_sample_game(start_game().game), read_record(CLEAN)]:
        assert read_record(write_transcript(position)).bags == position.bags
        assert read_record(write_transcript(position)).turn == position.turn


def test_export_discovers_a_system_under_its_last_name_and_refuses_an_edit():
    position = play(read_record(CLEAN), "rename g3 far away", "pass", "build g2 far_away")
    assert "Discover G1 Ann-lee B3 Far_away" in write_transcript(position)
    with pytest.raises(BadInput, match="edit"):
        write_transcript(position.play("edit ann-lee to play"))
