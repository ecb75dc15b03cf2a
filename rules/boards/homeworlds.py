"""The mat for Homeworlds: twelve named cells, each with room for a star and nine ships."""

from rules.boards.board import Art, Board, Text
from rules.boards.geometry import rectangle

_CELL_WIDTH, _CELL_DEPTH = 135, 120
_LABEL_MARGIN = 6

_ROWS = (
    ("Vega", "Home1", "Rigel"),
    ("Sirius", "Altair", "Deneb"),
    ("Spica", "Mira", "Castor"),
    ("Capella", "Home2", "Electra"),
)
"""From the first player's end."""

HOME_CELLS = ("Home1", "Home2")
SYSTEM_CELLS = tuple(cell for row in _ROWS for cell in row if cell not in HOME_CELLS)

_HOME_LABELS = dict(zip(HOME_CELLS, ("First player's homeworld", "Second player's homeworld"), strict=True))


def _create_labels() -> tuple[Art, ...]:
    """Return each cell's name along its edge, facing the nearer player."""
    labels = []
    for row_index, row in enumerate(_ROWS):
        is_far = 2 * row_index >= len(_ROWS)
        y = (row_index + 1) * _CELL_DEPTH - _LABEL_MARGIN if is_far else row_index * _CELL_DEPTH + _LABEL_MARGIN
        for column, cell in enumerate(row):
            labels.append(
                Text(_HOME_LABELS.get(cell, cell), ((column + 0.5) * _CELL_WIDTH, y), 7, degrees=180 * is_far)
            )
    return tuple(labels)


HOMEWORLDS = Board(
    "homeworlds",
    len(_ROWS[0]) * _CELL_WIDTH,
    len(_ROWS) * _CELL_DEPTH,
    {
        cell: rectangle(column * _CELL_WIDTH, row_index * _CELL_DEPTH, _CELL_WIDTH, _CELL_DEPTH)
        for row_index, row in enumerate(_ROWS)
        for column, cell in enumerate(row)
    },
    title="Homeworlds",
    # The names are printed, so the mat is never taken to be turned round.
    groups=frozenset({frozenset(HOME_CELLS[:1])}),
    art=_create_labels(),
    number=18,
)
