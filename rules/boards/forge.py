"""The mat for Forge: eight places, each with a die in the middle and room for a tree on either side."""

from rules.boards.board import Art, Board, Shape, Text
from rules.boards.geometry import rectangle

_WIDTH, _DEPTH, _DIE_SIZE = 44, 130, 24

ROW = tuple(str(number) for number in range(1, 9))


def _build_art() -> tuple[Art, ...]:
    art: list[Art] = []
    for index, cell in enumerate(ROW):
        centre_x = (index + 0.5) * _WIDTH
        art.append(Shape(rectangle(centre_x - _DIE_SIZE / 2, (_DEPTH - _DIE_SIZE) / 2, _DIE_SIZE, _DIE_SIZE)))
        art += [Text(cell, (centre_x, 6)), Text(cell, (centre_x, _DEPTH - 6), degrees=180)]
    return tuple(art)


FORGE = Board(
    "forge",
    len(ROW) * _WIDTH,
    _DEPTH,
    {cell: rectangle(index * _WIDTH, 0, _WIDTH, _DEPTH) for index, cell in enumerate(ROW)},
    title="Forge",
    art=_build_art(),
    number=12,
)
