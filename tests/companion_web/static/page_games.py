"""Starts games for the page to show, and builds the positions and readings that several tests need."""

from random import Random

from playwright.sync_api import expect

from rules.games import GAMES
from rules.pieces import Colour, Piece, Stack
from rules.position import Position
from rules.reading import Reading
from rules.referee import Tapped


def start_game(companion, page, game_id, *notations, count=2, names=(), **options):
    """Start a tapped game, play `notations`, and wait until `page` shows it."""

    def start():
        companion.games.start(game_id, GAMES[game_id].usual_players(count), options, "", 0, names)
        for notation in notations:
            companion.games.get_session().on_tap(Tapped(notation))

    companion.run_job(companion.games.leave)
    expect(page.locator("#play")).to_be_hidden()
    companion.run_job(start)
    expect(page.locator("#play")).to_be_visible()


def get_position(companion):
    return companion.run_job(lambda: companion.games.get_session().position)


def list_notations(position):
    return [played.action.notation for played in position.history]


def play_volcano(is_done, count=2):
    """Return the first position of a seeded random game of Volcano for which `is_done` is true."""
    rng, position = Random(1), Position.start(GAMES["volcano"](GAMES["volcano"].usual_players(count)))
    position = position.after(position.game.shuffled(position.state, rng))
    while not is_done(position):
        position = position.after(rng.choice([action for action in position.actions if action.cells[1:]]))
    return position


def read_start(game_id, count=2):
    """Return a reading of the starting position of a chessboard game, with every piece red."""
    start = Position.start(GAMES[game_id](GAMES[game_id].usual_players(count)))
    return Reading.of({cell: (Stack((Piece(bag[0].size, Colour.RED),)),) for cell, bag in start.bags.items()})
