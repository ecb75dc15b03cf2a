"""A table that tests push pieces around on, with the referee watching."""

from rules.games.extinction import Extinction, State
from rules.layout import Token
from rules.pieces import Colour, Piece, Size, Stack
from rules.position import Position
from rules.reading import CellHypothesis, Die, Reading
from rules.referee import Answer, Tapped, begin, judge

SIZES = {size.letter: size for size in Size}


def parse_single_piece(text):
    """Return a cell's contents from `text`, such as "red S"."""
    colour, letter = text.split()
    return (Stack((Piece(SIZES[letter], Colour(colour)),)),)


def play_extinction(*moves, players=("red", "blue")):
    position = Position.start(Extinction(players))
    for move in moves:
        position = position.play(move)
    return position


def build_extinction_position(pieces, turn=0):
    """An Extinction position from words such as "Md4 sd6": capitals are the first player's.

    Each side also has two of each size on the edge, so that nobody has won yet.
    """
    spares = "Sa1 Sa2 Ma3 Ma4 La5 La6 sh8 sh7 mh6 mh5 lh4 lh3"
    tokens = {word[1:]: Token(SIZES[word[0].upper()], int(word[0].islower())) for word in f"{spares} {pieces}".split()}
    return Position(Extinction(("red", "blue")), State(frozenset(tokens.items()), turn))


def summarize_verdict(verdict):
    """Return `verdict` in a few words: "legal d4-e3", "illegal d4-d5", "restored" or None."""
    if verdict is None:
        return None
    moves = [played.action.notation for played in verdict.played] + [verdict.attempt] * bool(verdict.attempt)
    return " ".join([verdict.kind, *moves, *["(replaces)"] * bool(verdict.replaces)])


class Tabletop:
    def __init__(self, position=None, table=None, *, strict=False):
        self.strict = strict
        self.standing = begin(position or play_extinction(), table)
        self.pieces = dict(self.standing.table)
        self.verdict = None

    def carry(self, *moves):
        """`d4-e3` knocks off whatever is on e3, `d4+e3` lands beside it, and `d4-` lifts the piece."""
        for move in moves:
            source, target = move.replace("+", "-").split("-")
            stacks = self.pieces.pop(source)
            if target:
                self.pieces[target] = (self.pieces.get(target, ()) if "+" in move else ()) + stacks
        return self

    def put(self, cell, text):
        self.pieces[cell] = parse_single_piece(text)
        return self

    def look(self, *moves, doubts=None, hidden=(), dice=(), throw=()):
        """`doubts` maps a cell to its guesses, such as {"red S": 0.6, "": 0.4}."""
        self.carry(*moves)
        cells = dict(Reading.of(self.pieces).cells)
        for cell in hidden:
            cells[cell] = (CellHypothesis(self.standing.table.get(cell, ())),)
        for cell, guesses in (doubts or {}).items():
            cells[cell] = tuple(
                CellHypothesis(parse_single_piece(text) if text else (), rng) for text, rng in guesses.items()
            )
        thrown = tuple(die if isinstance(die, Die) else Die(die) for die in throw)
        return self.tell(Reading(cells, frozenset(hidden), tuple(map(Die, dice)) + thrown, thrown))

    def tap(self, notation):
        return self.tell(Tapped(notation))

    def answer(self, words):
        return self.tell(Answer(self.choices.index(words)))

    def tell(self, event):
        self.standing, self.verdict = judge(self.standing, event, strict=self.strict)
        return summarize_verdict(self.verdict)

    @property
    def choices(self):
        return [choice.words for choice in self.standing.notice.choices]

    @property
    def arrows(self):
        return {(arrow.source, arrow.target) for arrow in self.standing.notice.put_back}

    @property
    def record(self):
        return [played.action.notation for played in self.standing.position.history]
