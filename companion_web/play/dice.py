"""Dice rolls that are entered on the page or generated for it."""

import random
from collections.abc import Sequence

from rules.errors import BadInput
from rules.pieces import Face
from rules.position import Position


def get_dice_faces(position: Position) -> dict[str, list[Face]]:
    """Return the faces of each kind of die that the roll due in `position` may use."""
    return {kind.name: list(kind.faces) for kind in position.game.die_kinds} if position.roll else {}


def complete_roll(position: Position, kind: str, tapped: Sequence[Face]) -> str:
    """Return the notation of a roll with the `tapped` faces, and random faces for the other dice."""
    roll, faces = position.roll, get_dice_faces(position).get(kind)
    if not (roll and faces) or len(tapped) > roll.count or any(face not in faces for face in tapped):
        raise BadInput("No such roll is due. Look at the page again.")
    return position.game.write_roll(position.state, [*tapped, *random.choices(faces, k=roll.count - len(tapped))])


def roll_off(player_count: int) -> list[int]:
    """Return one face for each player, rolled again until the highest is unique."""
    while True:
        faces = [random.randint(1, 6) for _ in range(player_count)]
        if faces.count(max(faces)) == 1:
            return faces
