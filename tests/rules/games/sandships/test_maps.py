import json

import pytest

from rules.errors import BadInput, Illegal
from rules.games.sandships import read_map, tapped_map, write_map
from rules.games.sandships.maps import HOUSE, Map
from rules.records import read_record, write_record
from tests.rules.games.sandships.table import held, sandships

CITIES = [(200, 200), (60, 60), (60, 340), (340, 340), (340, 60)]
ZONES = [
    [(110, 340), (290, 340), (200, 250)],
    [(340, 290), (340, 110)],
    [(290, 60), (110, 60), (200, 150)],
    [(60, 110), (60, 290)],
]


def house_data():
    return json.loads(write_map(Map(HOUSE.board, HOUSE.zones)))


def test_the_house_map_passes_the_checks_that_any_map_must():
    assert read_map(json.dumps(house_data())).reach == HOUSE.reach
    assert read_map(" House ") is HOUSE


def test_a_tapped_map_is_played_on_and_carried_by_the_record():
    chart = tapped_map(400, 400, CITIES, ZONES)
    assert [chart.board.cell_at(point) for point in (CITIES[2], *ZONES[0])] == ["NW", "NW1", "NE2", "C1"]
    position = sandships("roll 1 4 6", "launch S NW1", "move NW1 C1", map=write_map(chart))
    with pytest.raises(Illegal):
        position.play("move C1 SE1")
    again = read_record(write_record(position))
    assert (held(again, "C1"), again.game.board.cells) == ("red:S", chart.board.cells)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda data: data["zones"][0].remove("NW1"), "NW1 is in no zone"),
        (lambda data: data["zones"][0].append("C1"), "C1 is in more than one zone"),
        (lambda data: data["zones"][0].append("NW"), "not a port"),
        (lambda data: data.update(zones=[[port] for zone in data["zones"] for port in zone]), "No ship can sail"),
        (lambda data: data["cells"].pop("SE"), "no city SE"),
        (lambda data: data["cells"].update(X1=data["cells"]["C1"]), 'a cell called "X1"'),
        (lambda data: data["cells"].update(C2=data["cells"]["C1"]), "C1 and C2 overlap"),
        (lambda data: data["cells"].update(C1=[[x, y - 15] for x, y in data["cells"]["C1"]]), "C and C1 overlap"),
        (lambda data: data["cells"].update(C1=data["cells"]["C2"], C2=data["cells"]["C1"]), "not numbered clockwise"),
        (lambda data: data["cells"].update(C1=[[1, 1], [2, 2]]), "has 2 corners"),
        (lambda data: data.update(width=200), "reaches off the map"),
        (lambda data: data.update(height=-1), "make no sense"),
        (lambda data: data.update(format=2), "format 2"),
        (lambda data: data.update(cells=[]), "not a Sandships map"),
    ],
)
def test_a_bad_map_is_refused_with_the_reason(spoil, reason):
    data = house_data()
    spoil(data)
    with pytest.raises(BadInput, match=reason):
        read_record(f"game: sandships\nplayers: red, blue\nmap: {json.dumps(data)}")


@pytest.mark.parametrize(
    ("cities", "zones", "reason"),
    [
        (CITIES[:4], ZONES, "4 are marked"),
        ([(x, 200) for x in (10, 20, 30, 40, 50)], ZONES, "four corners and the centre"),
        (CITIES, [ZONES[1], ZONES[3]], "C has no port"),
        (CITIES, [*ZONES, [ZONES[0][0]]], "more than one zone"),
    ],
)
def test_bad_taps_are_refused_with_the_reason(cities, zones, reason):
    with pytest.raises(BadInput, match=reason):
        tapped_map(400, 400, cities, zones)
