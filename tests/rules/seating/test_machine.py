import pytest

from rules.errors import BadInput
from rules.games import find_game
from rules.position import Position
from rules.reading import Die, Reading
from rules.records import read_record, write_record
from rules.referee import begin, judge
from rules.seating import CameraChanged, Orientation, PutFirst, Seats, StartAnyway, advance
from tests.rules.games.sandships.table import Desert, sandships
from tests.rules.playing import play_actions, start_game
from tests.rules.tabletop import (
    Tabletop,
    build_extinction_position,
    parse_single_piece,
    play_extinction,
    summarize_verdict,
)


class FakeCamera:
    """Looks at a board that lies some way round, and passes what it sees through the seats to the referee."""

    def __init__(self, position, named=True, turn=0, mirrored=False):
        self.seats, self.standing = Seats(named), begin(position)
        self.lie = Orientation(position.game.board, turn, mirrored)

    def tell(self, event):
        self.seats, self.standing = advance(self.seats, self.standing, event)

    def see(self, table, *throw):
        dice = tuple(die if isinstance(die, Die) else Die(die) for die in throw)
        reading, seated = (
            Reading(Reading.of(self.lie.for_tracker(table)).cells, dice=dice, throw=dice),
            self.seats.seated,
        )
        self.tell(reading)
        if not seated:
            return summarize_verdict(self.seats.setup.verdict)
        self.standing, verdict = judge(self.standing, self.seats.setup.seating.for_game(reading))
        return summarize_verdict(verdict)

    def reconnect(self, table):
        self.tell(CameraChanged())
        return self.see(table)

    @property
    def players(self):
        return self.standing.position.game.players


@pytest.mark.parametrize("turn", [0, 2])
def test_the_second_seat_may_use_a_roll_made_before_the_camera_reconnected(turn):
    camera, table = FakeCamera(sandships(), named=False), Desert(sandships())
    assert camera.see(table.pieces) == "ready"
    assert camera.see(table.pieces, 2, 4, 5) == "legal roll 2 4 5"
    camera.lie = Orientation(camera.lie.board, turn)
    assert camera.reconnect(table.pieces) == "ready"
    assert camera.players == ("red", "blue")
    assert camera.see(table.shift("blue S - SE").pieces) == "legal build"
    saved = read_record(write_record(camera.standing.position))
    assert (saved.game.players, saved.length, saved.state) == (("blue", "red"), 2, camera.standing.position.state)


def test_a_question_about_the_first_roll_goes_with_it_to_the_first_mover():
    camera, table = FakeCamera(sandships(), named=False), Desert(sandships())
    camera.see(table.pieces)
    assert camera.see(table.pieces, 2, 4, Die(5, 0.5)) == "unsure"
    assert camera.see(table.shift("blue S - SE").pieces) == "legal roll 2 4 ? build"
    assert camera.players == ("blue", "red")


def test_colours_come_from_the_table_after_a_tapped_roll():
    table = begin(Position.start(type(sandships().game)(("green", "pink")))).table
    camera = FakeCamera(sandships("roll 2 4 5"), named=False)
    assert (camera.see({}), camera.players) == ("unfinished", ("red", "blue"))
    assert (camera.see(table), camera.players, camera.standing.position.length) == ("ready", ("green", "pink"), 1)


def test_ur_resumes_on_a_mirrored_board():
    position = play_actions(start_game("ur"), "enter M")
    camera, table = FakeCamera(position, mirrored=True), begin(position).table
    assert camera.see(table) == "ready"
    assert camera.see(table | {"B1": parse_single_piece("blue S")}) == "legal enter S"


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_position_that_looks_the_same_in_a_mirror_leaves_the_sides_open(mirrored):
    position = play_actions(start_game("ur"), "enter M,enter S,roll 4,1-5,roll 5,1-6")
    camera, table = FakeCamera(position, mirrored=mirrored), begin(position).table
    assert camera.see(table) == "ready"
    assert camera.see(table := table | {"A1": parse_single_piece("red L")}) == "legal enter L"
    assert camera.see(table | {"A2": parse_single_piece("blue L")}).startswith("illegal")


@pytest.mark.parametrize("turn", range(4))
@pytest.mark.parametrize("name", ["draughts", "courier", "extinction", "pikemen", "martian-chess"])
def test_a_chessboard_may_be_seen_in_a_mirror_from_the_start_or_from_mid_game(name, turn):
    game = find_game(name)
    position = Position.start(game(game.usual_players(4 if name == "martian-chess" else 2)))
    first = position.after(position.actions[0])
    second = first.after(first.actions[0])
    camera = FakeCamera(position, turn=turn, mirrored=True)
    assert camera.see(begin(position).table) == "ready"
    assert camera.see(begin(first).table).startswith("legal")
    camera = FakeCamera(first, turn=turn, mirrored=True)
    assert camera.see(begin(first).table) == "ready"
    assert camera.see(begin(second).table) == f"legal {second.last.action.notation}"


def test_a_colour_is_still_learned_after_the_camera_reconnects():
    camera, table = FakeCamera(start_game("senet"), named=False), {"3": parse_single_piece("green L")}
    camera.see({})
    camera.see({}, 3)
    assert camera.see(table) == "legal enter L"
    assert camera.reconnect(table) == "ready"
    camera.see(table, 5)
    assert camera.see(table | {"5": parse_single_piece("yellow L")}) == "legal enter L"
    assert camera.players == ("green", "yellow")


def test_a_stray_colour_joins_nobody_in_a_game_that_starts_with_its_pieces_out():
    camera = FakeCamera(play_extinction(), named=False)
    camera.see(Tabletop().pieces)
    assert camera.see(Tabletop().carry("d4-").put("e3", "green S").pieces).startswith("illegal")
    assert camera.players == ("red", "blue")


def test_a_position_with_no_past_is_seated_as_it_stands():
    position = build_extinction_position("Md4 sd6", turn=1)
    camera, table = FakeCamera(position, turn=3), Tabletop(position)
    assert camera.see(Tabletop().pieces) == "unfinished"
    assert camera.see(table.pieces) == "ready"
    assert camera.see(table.carry("d6-e5").pieces) == "legal d6-e5"


def test_players_may_start_anyway_once_the_table_has_been_read():
    camera = FakeCamera(play_extinction("d4-e3"))
    with pytest.raises(BadInput, match="has not read the table"):
        camera.tell(StartAnyway())
    assert camera.see(Tabletop().carry("d4-e3", "a2-").pieces) == "unfinished"
    camera.tell(StartAnyway())
    assert (camera.seats.seated, camera.standing.position.length) == (True, 1)


def test_after_a_roll_off_only_its_winner_may_start():
    camera = FakeCamera(play_extinction(), named=False)
    camera.see(Tabletop().pieces)
    camera.tell(PutFirst(1))
    assert (camera.see(Tabletop().pieces), camera.players) == ("ready", ("blue", "red"))
    assert camera.see(Tabletop().carry("d4-e3").pieces).startswith("illegal")
    with pytest.raises(BadInput, match="before the first move"):
        FakeCamera(play_extinction("d4-e3")).tell(PutFirst(1))


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("homes", ["NE SE", "SW NE", "NE C SE", "NW SW SE NE"])
def test_home_cities_are_read_from_where_the_trees_stand(homes, named):
    count = len(homes.split())
    table = begin(start_game("sandships", count, homes=homes)).table
    camera = FakeCamera(start_game("sandships", count if named else 2), named=named)
    assert camera.see(table) == "ready"
    game = read_record(write_record(camera.standing.position)).game
    assert dict(zip(game.players, game.homes, strict=True)) == dict(
        zip(("red", "blue", "green", "yellow"), homes.split(), strict=False)
    )
