"""Sandships positions from a few words, and a table to play them on."""

from rules.games.sandships import Sandships
from rules.games.sandships.pieces import PlacedPiece, State, update_pieces
from rules.layout import NOBODY
from rules.pieces import Colour, Piece, Pose, Stack
from rules.position import Position
from tests.rules.tabletop import SIZES, Tabletop

PLAYERS = ("red", "blue", "green", "yellow")


def sandships(*actions, pieces=None, count=2, **options):
    """`pieces` replaces the starting position: "red NW:LM NW1:S, blue SE:L, dead NE:S"."""
    game = Sandships(PLAYERS[:count], options)
    position = Position.start(game)
    if pieces:
        placed = [
            PlacedPiece(word.split(":")[0], NOBODY if name == "dead" else PLAYERS.index(name), SIZES[letter])
            for name, *words in map(str.split, pieces.split(","))
            for word in words
            for letter in word.split(":")[1]
        ]
        position = Position(game, State(update_pieces(frozenset(), added=placed)))
    for action in actions:
        position = position.play(action)
    return position


def held(position, cell):
    """A cell's spires or ship: "red:LM dead:S"."""
    piles = position.game.layout(position.state).get(cell, ())
    names = {NOBODY: "dead", **dict(enumerate(PLAYERS))}
    return " ".join(f"{names[pile.tokens[0].side]}:{''.join(t.size.letter for t in pile.tokens)}" for pile in piles)


class Desert(Tabletop):
    def shift(self, *steps):
        """Each step is "red S NW NW1", with "-" for off the board."""
        for step in steps:
            colour, letter, source, target = step.split()
            piece = Piece(SIZES[letter], Colour(colour))
            if source != "-":
                pieces = self._in(source)
                pieces.remove(piece)
                self._fill(source, pieces)
            if target != "-":
                self._fill(target, [*self._in(target), piece])
        return self

    def see(self, *steps, **reading):
        return self.shift(*steps).look(**reading)

    def _in(self, cell):
        return [piece for stack in self.pieces.pop(cell, ()) for piece in stack.pieces]

    def _fill(self, cell, pieces):
        pose = Pose.LYING if cell[-1].isdigit() else Pose.UPRIGHT
        for colour in sorted({piece.colour for piece in pieces}):
            spire = tuple(sorted((piece for piece in pieces if piece.colour == colour), reverse=True))
            self.pieces[cell] = (*self.pieces.get(cell, ()), Stack(spire, pose))
