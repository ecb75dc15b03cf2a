from itertools import combinations
from math import atan2, degrees

import pytest

from rules.boards import BOARDS, MARKER_SIZE, markers, sheets
from rules.boards.geometry import build_circle, contains_point, offset_point, rectangle
from rules.boards.sandships import SANDSHIPS

PRINTED = [board for board in BOARDS.values() if board.number]


def test_no_two_markers_share_an_id():
    ids = [marker.id for board in PRINTED for marker in markers(board)]
    assert len(ids) == len(set(ids))
    assert max(ids) < 1000


@pytest.mark.parametrize("board", PRINTED, ids=lambda board: board.id)
def test_every_sheet_has_whole_markers_clear_of_the_cells_and_of_each_other(board):
    counts = []
    for sheet in sheets(board):
        paper = rectangle(sheet.left - 0.01, sheet.bottom - 0.01, sheet.width + 0.02, sheet.height + 0.02)
        counts.append(sum(all(contains_point(paper, point) for point in marker.corners) for marker in markers(board)))
    assert min(counts) >= 2
    assert sum(counts) == len(markers(board))
    for marker in markers(board):
        assert not any(map(board.cell_at, marker.corners))
    for one, other in combinations(markers(board), 2):
        assert max(abs(a - b) for a, b in zip(one.centre, other.centre, strict=True)) > MARKER_SIZE + 5


def test_a_sandships_port_holds_a_lying_large():
    for port in (cell for cell in SANDSHIPS.cells if cell[-1].isdigit()):
        city, (x, y) = SANDSHIPS.centre(port[:-1]), SANDSHIPS.centre(port)
        heading = degrees(atan2(y - city[1], x - city[0]))
        corners = [
            offset_point(offset_point(city, heading, out), heading + 90, aside)
            for out in (46, 91)
            for aside in (-13, 13)
        ]
        assert {SANDSHIPS.cell_at(corner) for corner in corners} == {port}


def test_a_sandships_city_holds_five_larges_with_room_between():
    for city in ("NW", "C"):
        middles = [SANDSHIPS.centre(city), *build_circle(SANDSHIPS.centre(city), 29, 4)]
        bases = [rectangle(x - 12.7, y - 12.7, 25.4, 25.4) for x, y in middles]
        assert {SANDSHIPS.cell_at(corner) for base in bases for corner in base} == {city}
