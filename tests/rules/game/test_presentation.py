from rules.games import GAMES
from rules.position import Position


def get_captions(name, *notations):
    position = Position.start(GAMES[name](("red", "blue")))
    for notation in notations:
        position = position.play(notation)
    return position.game.captions(position.state)


def test_forges_row_is_shown_as_it_lies_whichever_end_is_the_start():
    assert get_captions("forge") == {}
    shown = get_captions("forge", "board 6 5 2 2 1 5 6 4")
    assert (shown["1"], shown["8"]) == ("die 6", "die 4")
    start = Position.start(GAMES["forge"](("red", "blue")))
    faces = {cell: int(words[-1]) for cell, words in shown.items()}
    captions = [
        start.game.captions(start.apply_legal(roll).state) for roll in start.game.laid_rolls(start.state, faces)
    ]
    assert captions == [shown, shown]


def test_chain_reactions_tiles_are_shown_with_their_pyramids():
    shown = get_captions("chain-reaction", "start 6:1", "start 4:4", "Qh 6:1 M", "7d 3:2")
    assert shown == {"A": "6:1M", "B": "3:2 4:4"}
