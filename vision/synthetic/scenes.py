"""Random, crowded corners of a table, to train on."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.random import Generator

from rules.boards import BOARDS, CHESSBOARD
from rules.pieces import LIGHTNING_FACES, Colour, Face, Piece, Pose, Size, Stack
from vision.pictures import Picture
from vision.shapes import BASE, outside_of
from vision.synthetic.arranging import Arrangement
from vision.synthetic.backgrounds import Backgrounds, lay_cut_out, read_background
from vision.synthetic.camera import Pinhole
from vision.synthetic.chance import any_of
from vision.synthetic.cloths import any_cloth, held_out_cloth, triangle_cloth
from vision.synthetic.clutter import any_clutter, arm, sample_abstract_object
from vision.synthetic.colours import GAMMA
from vision.synthetic.conditions import capture_image, sample_camera, sample_lighting
from vision.synthetic.decoys import scatter_print
from vision.synthetic.dice import HELD_OUT_STUFF, DieMake, pip_die
from vision.synthetic.dotted import any_dotted
from vision.synthetic.makes import sample_die_make, sample_pyramid_set
from vision.synthetic.paper import drawn_print, lay_print
from vision.synthetic.perches import perched
from vision.synthetic.render import render
from vision.synthetic.solids import shift, turn
from vision.synthetic.surfaces import draw_board, laid, table_top
from vision.synthetic.things import PyramidSet, Thing

TILE = 448
NEW_DICE, NEW_CLOTH, NEW_PICTURES = "new dice", "new cloth", "new pictures"
"""Families of tiles that show something which is held out of training."""
_COLOURS = list(Colour)
# The first five are in most boxes.
_COLOUR_SHARES = np.array([1.15] * 5 + [0.9, 0.9, 0.9, 0.9, 0.85, 0.8]) / 11
_HEIGHT_SHARES = [0.37, 0.26, 0.23, 0.06, 0.05, 0.012, 0.008, 0.005, 0.005]
_PRINTED = [board for board in BOARDS.values() if board.number]


@dataclass(frozen=True)
class Subject:
    """What a kind of tile is mostly about."""

    mix: tuple[float, float, float, float]
    """The usual shares of stacks, dice, clutter and dotted things."""
    scales: tuple[float, float]
    """The least and most pixels to a millimetre."""
    crowd: float
    on_a_board: float
    """The chance of that."""
    prints: tuple[int, int]
    """The fewest and most flat decoys."""
    view_shares: tuple[float, float]
    """The probabilities of an overhead camera and of a low one."""
    perch_probability: float = 0
    """That cards or dominoes lie under some of the objects."""
    lying_probability: float = 0.14


SUBJECTS = {
    "pyramids": Subject((9, 1, 1.2, 0.15), (1.05, 3.6), 1.1, 0.68, (-10, 10), (0.17, 0.05), 0.12),
    "ships": Subject((14, 0.5, 0.7, 0.1), (1.05, 3.6), 1.1, 0.25, (-10, 8), (0.55, 0.03), 0.03, 0.75),
    "dice": Subject((0.7, 12, 1, 1), (0.95, 5.5), 1.3, 0.25, (-6, 12), (0.38, 0.17)),
    "decoys": Subject((0.5, 0.5, 4, 5), (0.8, 5), 0.8, 0.3, (0, 24), (0.35, 0.05), 0.4),
}


@dataclass(frozen=True)
class Scenery:
    """What tiles are made from, beyond what is drawn."""

    backgrounds: Backgrounds = field(default_factory=Backgrounds)
    family: str = ""


def any_stack(rng: Generator, lying_probability: float = 0.18) -> Stack:
    lying = rng.random() < lying_probability
    height = 1 + (rng.choice(3, p=[0.88, 0.1, 0.02]) if lying else rng.choice(9, p=_HEIGHT_SHARES))
    sizes = rng.choice(3, height, replace=bool(height > 3 or rng.random() < 0.3))
    colours = rng.choice(
        len(_COLOURS), height if rng.random() < (0.45 if height < 4 else 0.15) else 1, p=_COLOUR_SHARES
    )
    levels = zip(sorted(sizes, reverse=True), np.resize(colours, height), strict=True)
    pieces = tuple(Piece(Size(size + 1), _COLOURS[colour]) for size, colour in levels)
    return Stack(pieces, Pose.LYING if lying else Pose.UPRIGHT)


def any_face(rng: Generator) -> Face:
    return LIGHTNING_FACES[rng.integers(6)] if rng.random() < 0.27 else int(rng.integers(1, 7))


def any_tile(
    rng: Generator, scenery: Scenery | None = None, subject: str = "pyramids"
) -> tuple[Picture, Pinhole, list[tuple[Thing, float]]]:
    """The picture, its camera, and each thing with the share of it that shows."""
    scenery, about = scenery or Scenery(), SUBJECTS[subject]
    scale = np.exp(rng.uniform(*np.log(about.scales)))
    on_a_board = rng.random() < about.on_a_board and scenery.family not in (NEW_CLOTH, NEW_PICTURES)
    printed = _PRINTED[rng.integers(len(_PRINTED))] if on_a_board and rng.random() < 0.33 else None
    board = printed or CHESSBOARD
    target = rng.uniform(0.1, 0.85) * board.width, rng.uniform(0.1, 0.85) * board.height
    camera = sample_camera(rng, target, scale, TILE, about.view_shares)
    crowd = about.crowd * (0.2 if rng.random() < 0.1 else 1)
    things = _strewn(rng, camera, max(int(rng.uniform(35, 75) / scale**1.1 * crowd), 1), about, scenery)
    surface = _table(rng, camera, scale, things, scenery)
    if printed:
        # Paper is not quite white, and a board of one's own may be of wood.
        paper = np.full_like(surface, 255)
        lay_print(paper, camera, printed, drawn_print(printed))
        ground = surface if rng.random() < 0.15 else np.full_like(surface, rng.integers(204, 250))
        surface = cv2.multiply(paper, ground, scale=1 / 255)
    elif on_a_board:
        draw_board(rng, surface, camera, CHESSBOARD, rng.uniform(0.66, 1.2))
    prints = max(int(rng.integers(*about.prints)) - 5 * on_a_board, 0)
    scatter_print(rng, surface, camera, prints)
    cut_outs = scenery.backgrounds.cut_outs
    for number in rng.integers(len(cut_outs), size=prints // 3) if cut_outs else ():
        lay_cut_out(rng, surface, camera, read_background(cut_outs[number]))
    if rng.random() < about.perch_probability:
        things = perched(rng, surface, camera, things)
    polish = rng.uniform(0.03, 0.22) * (rng.random() < 0.15)
    lighting, shadow_strength = sample_lighting(rng, camera)
    drawn = render(surface, things, camera, lighting, rng.uniform(0.05, 0.9), polish, shadow_strength)
    picture = capture_image(rng, drawn.light, scale)
    return picture, camera, list(zip(things, drawn.showing, strict=True))


def _table(rng: Generator, camera: Pinhole, scale: float, things: list[Thing], scenery: Scenery) -> Picture:
    textures, chance, zoom = scenery.backgrounds.textures, rng.random(), np.exp(rng.uniform(0, 0.8)) / scale
    if scenery.family == NEW_CLOTH:
        return laid(rng, camera, held_out_cloth(rng), zoom)
    if scenery.family != NEW_PICTURES and rng.random() < 0.14:
        cloth = triangle_cloth(rng)  # It is at its most deceiving where they point up the picture.
        return cv2.resize(cloth, camera.size) if rng.random() < 0.5 else laid(rng, camera, cloth, zoom)
    if scenery.family != NEW_PICTURES and rng.random() < 0.08:
        grey = rng.choice([rng.uniform(10, 60), rng.uniform(60, 190), rng.uniform(190, 250)], p=[0.3, 0.2, 0.5])
        return np.full((*camera.size[::-1], 3), grey * rng.uniform(0.95, 1, 3), np.uint8)
    if textures and (chance < 0.42 or scenery.family == NEW_PICTURES):
        texture = read_background(textures[int(rng.integers(len(textures)))])
        texture = texture[..., rng.permutation(3)] if rng.random() < 0.3 else texture
        gain = np.clip(rng.uniform(70, 190) / (texture[::8, ::8].mean() + 1), 0.8, 3.5)  # Games' textures are dark.
        return laid(rng, camera, cv2.convertScaleAbs(texture, alpha=gain), zoom)
    surface = laid(rng, camera, any_cloth(rng), zoom) if chance < 0.68 else table_top(rng, camera)
    if things and things[0].face and rng.random() < 0.4:
        own_colour = things[0].solids[0].material.colour ** (1 / GAMMA) * 255 * rng.uniform(0.9, 1.05)
        return cv2.transform(surface, np.diag(own_colour / (np.array(cv2.mean(surface)[:3]) + 1)))
    return surface


def _strewn(rng: Generator, camera: Pinhole, count: int, about: Subject, scenery: Scenery) -> list[Thing]:
    stacks, dice, clutter, dotted = rng.multinomial(count, rng.dirichlet(about.mix)).tolist()
    pyramids, table = sample_pyramid_set(rng), Arrangement(rng, camera)
    if dotted:
        table.add(any_dotted(rng, dotted), 0.15, any_of(rng, [0, 0.6, 0.95]))
    makes = [
        pip_die(rng, HELD_OUT_STUFF) if scenery.family == NEW_DICE else sample_die_make(rng)
        for _ in range(min(dice, rng.integers(2, 8)))
    ]
    thrown = [_thrown(rng, makes[rng.integers(len(makes))]) for _ in range(dice)]
    table.add(thrown, any_of(rng, [0.05, 0.2, 0.7]), any_of(rng, [0, 0, 0.1, 0.6]))
    nest_probability = 0.04 if rng.random() < 0.88 else 0.4
    built = [_any_pyramids(rng, pyramids, about.lying_probability, nest_probability) for _ in range(stacks)]
    row_shares = [0.2, 0.3, 0.5] if about.lying_probability > 0.5 else [0.65, 0.25, 0.1]
    row_probability = float(rng.choice([0, 0.3, 0.7], p=row_shares))
    table.add(built, any_of(rng, [0, 0.1, 0.25]), row_probability)
    table.add([(sample_abstract_object if rng.random() < 0.2 else any_clutter)(rng) for _ in range(clutter)], 0.2, 0)
    standing = [thing for thing in table.things if thing.stack and thing.stack.pose is Pose.UPRIGHT]
    things = table.things + [_hung_on(rng, pyramids, thing) for thing in standing if rng.random() < 0.025]
    if rng.random() < 0.08:
        x, y = camera.on_table(*rng.uniform(0, TILE, 2))
        things.append(arm(rng).moved(shift(x, y, 50) @ turn("z", rng.uniform(0, 7))))
    return things


def _thrown(rng: Generator, make: DieMake) -> Thing:
    return make.showing(make.faces[rng.integers(len(make.faces))], rng.uniform(0.2, 0.8) * (rng.random() < 0.05))


def _any_pyramids(rng: Generator, pyramids: PyramidSet, lying_probability: float, nest_probability: float) -> Thing:
    if rng.random() < 0.06:
        return _any_heap(rng, pyramids)
    stack = any_stack(rng, lying_probability)
    bottom, nested = stack.pieces[0], stack.pose is Pose.UPRIGHT and rng.random() < nest_probability
    colour = bottom.colour if rng.random() < 0.8 else _COLOURS[rng.integers(len(_COLOURS))]
    covered = [Piece(size, colour) for size in Size if nested and size < bottom.size]
    return pyramids.build(stack, rng.normal(0, 0.05), covered)


def _any_heap(rng: Generator, pyramids: PyramidSet) -> Thing:
    """Pieces in any order of sizes, half of the time on a nest."""
    nest = _COLOURS[rng.integers(len(_COLOURS))]
    pieces = [Piece(size, nest) for size in Size][: any_of(rng, [0, 0, 0, 2, 3, 3])]
    tops = rng.integers(len(_COLOURS), size=rng.integers(1, 3) + (not pieces))
    pieces += [Piece(Size(int(rng.integers(1, 4))), _COLOURS[colour]) for colour in tops]
    outside = outside_of(heap := Stack(tuple(pieces)))
    return replace(pyramids.build(heap), stack=outside, width=BASE[outside.pieces[0].size])


def _hung_on(rng: Generator, pyramids: PyramidSet, under: Thing) -> Thing:
    """A piece left hanging on another's tip counts as lying."""
    piece = pyramids.build(Stack(any_stack(rng).pieces[:1], Pose.LYING))
    tilted = piece.moved(turn("z", rng.uniform(0, 7)) @ turn("y", -rng.uniform(0.5, 1.1)))
    return tilted.moved(shift(*(under.axis[1] - (0, 0, 4))))
