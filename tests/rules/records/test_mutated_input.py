"""A mutated record or Sandships map gives a result or one of our own errors.

PYRAMIDS_EXAMPLES sets the number of records for a longer run. A sixth as many maps are tried.
"""

import json
import os
import re
from functools import cache
from itertools import islice
from random import Random

from hypothesis import example, given, settings
from hypothesis import strategies as st

from rules.errors import BadInput
from rules.game.conformance import generate_random_actions, rearrange_randomly
from rules.games import GAMES
from rules.games.sandships.maps import HOUSE, Map, read_map, write_map
from rules.position import Position
from rules.records import IllegalRecord, read_record, write_record

EXAMPLE_COUNT = int(os.environ.get("PYRAMIDS_EXAMPLES", 300))
SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=EXAMPLE_COUNT)
SPECIAL_TOKENS = [
    *'-x+:=#,;.()[]{}"\\/ \t\n\r\0\ufeff\u2028²٣Ⅷßİ小😀',
    *["0", "-1", "99", "1e999", "nan", "off", "scored", "dead", "pass", "roll", "skip", "resign", "allow", "edit"],
    *["game:", "players:", "format:", "map:"],
    "9" * 5000,
    "[" * 5000,
]
SPECIAL_VALUES = [None, True, 0, -1, 0.04, 1e308, 10**400, float("nan"), "", "NW", "C1", [], [[]], {}, [[0, 0]] * 3]
HOUSE_MAP = write_map(Map(HOUSE.board, HOUSE.zones))


@cache
def build_record(game_id):
    """Return a record of 24 random actions and two rearrangements, for the most players that the game takes."""
    game_class, rng = GAMES[game_id], Random(0)
    start = Position.start(game_class(game_class.usual_players(game_class.about.player_counts[-1])))
    *_, (position, _) = islice(generate_random_actions(start, rng), 24)
    return write_record(rearrange_randomly(rearrange_randomly(position, rng), rng))


@st.composite
def mutate_text(draw, text):
    """Draw `text` with up to three runs of tokens deleted, or replaced by special tokens or by other runs."""
    tokens = re.findall(r"\w+|\W", text)
    for _ in range(draw(st.integers(1, 3))):
        target, source = (draw(st.sampled_from(range(len(tokens)))) for _ in range(2))
        copied_tokens = st.integers(0, 8).map(lambda count, source=source: tokens[source : source + count])
        new_tokens = st.tuples(st.sampled_from(SPECIAL_TOKENS) | st.text(max_size=3))
        tokens[target : target + draw(st.integers(0, 2))] = draw(copied_tokens | new_tokens)
    return "".join(tokens)


@st.composite
def mutate_json(draw, value):
    """Draw the JSON `value` with one nested value deleted, offset or replaced by a special one."""
    if isinstance(value, float | int):
        return draw(st.floats(value - 9, value + 9) | st.sampled_from(SPECIAL_VALUES))
    operation = draw(st.sampled_from(["descend"] * 5 + ["delete", "replace"]))
    if operation == "replace" or not isinstance(value, list | dict):
        return draw(st.sampled_from(SPECIAL_VALUES))
    value, key = value.copy(), draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if operation == "delete":
        del value[key]
    else:
        value[key] = draw(mutate_json(value[key]))
    return value


def test_a_mutated_record_is_refused_or_survives_a_round_trip():
    outcomes = set()

    @SEEDED
    @given(st.sampled_from([build_record(game_id) for game_id in GAMES]).flatmap(mutate_text))
    def check_record(text):
        try:
            position = read_record(text)
        except (BadInput, IllegalRecord) as error:
            outcomes.add(BadInput if isinstance(error, BadInput) else IllegalRecord)
            return
        outcomes.add(Position)
        reread = read_record(write_record(position))
        assert (reread.history, reread.result) == (position.history, position.result)

    check_record()
    assert outcomes == {Position, BadInput, IllegalRecord}


def test_a_mutated_map_is_refused_or_can_be_played():
    outcomes = set()

    @settings(SEEDED, max_examples=EXAMPLE_COUNT // 6)
    @given(mutate_text(HOUSE_MAP) | mutate_json(json.loads(HOUSE_MAP)).map(json.dumps))
    @example(HOUSE_MAP)
    def check_map(text):
        try:
            game_map = read_map(text)
        except BadInput:
            outcomes.add(BadInput)
            return
        outcomes.add(Map)
        position = read_record(f"game: sandships\nplayers: red, blue\nmap: {write_map(game_map)}\nroll 6 6 6")
        assert position.actions and position.bags

    check_map()
    assert outcomes == {Map, BadInput}
