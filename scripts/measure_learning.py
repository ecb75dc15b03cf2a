"""Measures what learning a set is worth, on renders that were not trained on: python -m scripts.measure_learning

Each set is taught from one picture of the starting position. Its pieces are then shuffled and read from another.
"""

import random
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path

from rules.boards import CHESSBOARD
from rules.games import find_game
from rules.pieces import Colour, Piece, Stack, Table
from rules.position import Position
from vision.board.pose import BoardPose
from vision.detection.detection import Detection
from vision.detection.eye import Eye
from vision.synthetic.studio import Rig, Studio
from vision.tracking.observers.cells.set_calibration import SetCalibration

EXTINCTION = find_game("extinction")
SIDES = [
    ("red", "blue"),
    ("black", "clear"),
    ("red+yellow+green+blue+black", "cyan+purple+orange+clear+white"),
    ("red+yellow", "blue+green"),
    ("white", "green"),
    ("purple", "orange"),
]


def set_up(seed: int) -> tuple[Studio, Table]:
    chance = random.Random(seed)
    angles = chance.uniform(35, 80), chance.uniform(0, 360)
    rig = Rig(2000 + seed, (1280, 720), *angles, chance.uniform(0.72, 1.15), fill=0.85, harshness=1)
    position = Position.start(EXTINCTION(SIDES[seed % len(SIDES)]))
    table = {}
    for number, (cell, [(size_, side)]) in enumerate(sorted(position.bags.items(), key=lambda pair: pair[1])):
        colours = position.game.players[side].split("+")
        table[cell] = (Stack((Piece(size_, Colour(colours[number % len(colours)])),)),)
    return Studio(rig), table


def measure_learning(eye: Eye, seed: int) -> Counter[str]:
    studio, table = set_up(seed)
    placement, count = BoardPose(CHESSBOARD, studio.corners, studio.rig.size), Counter[str]()

    def examples(table: Table) -> list[tuple[Detection, Stack]]:
        seen = [each for each in eye.look(studio.photograph(table), placement) if each.real > 0.5]
        return [(each, table[cell][0]) for each in seen if (cell := placement.cell_at(each.foot) or "") in table]

    taught, stranger, familiar, misled = examples(table), SetCalibration(), SetCalibration(), SetCalibration()
    familiar.add_examples(taught, placement)
    misled.add_examples(
        [(seen, taught[-1][1] if i < 3 else stack) for i, (seen, stack) in enumerate(taught)], placement
    )
    later = examples(
        dict(zip(random.Random(seed).sample(list(CHESSBOARD.cells), len(table)), table.values(), strict=False))
    )
    count["pieces"] = len(later)
    right = {}
    for name, memory in (("untaught", stranger), ("taught", familiar), ("three examples wrong", misled)):
        read = memory.calibrate_detections([seen for seen, _ in later], placement)
        right[name] = {i for i, (_, stack) in enumerate(later) if read[i].stacks(4)[0][0] == stack}
        count[name] = len(right[name])
    count.update(mended=len(right["taught"] - right["untaught"]), spoiled=len(right["untaught"] - right["taught"]))
    return count


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=24)
    parser.add_argument("--model", type=Path)
    arguments, total = parser.parse_args(), Counter[str]()
    chosen = Eye(arguments.model)
    for each_seed in range(arguments.sets):
        total.update(measure_learning(chosen, each_seed))
    print(", ".join(f"{name} {number}" for name, number in total.items()))
