"""The one shape that the ray tracer knows: half-spaces, cut by a quadric, less a cavity."""

from dataclasses import dataclass, field, replace
from itertools import combinations, product

import numpy as np

from vision.pictures import Array

_CUBE = np.array(list(product((-1, 1), repeat=3)), float)
_RING = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(12) * np.pi / 6]) * 1.04
_BALL = np.array([(*(point * np.cos(up) * 1.05), np.sin(up) * 1.1) for up in (-1.1, -0.4, 0.4, 1.1) for point in _RING])
_BOX_CHARTS = np.array(
    [row for axis in range(3) for sign in (1, -1) for row in (sign * np.eye(3)[axis - 2], -np.eye(3)[axis - 1])]
)


@dataclass(frozen=True)
class Material:
    colour: Array
    """Linear blue, green and red: the share reflected or, if translucent, left after 5 mm."""
    translucent: bool = False
    gloss: float = 1.0
    glow: float = 0.0
    """Light scattered inside a translucent solid, per millimetre."""
    bevel: float = 0.3
    pips: int = 0
    faces: Array | None = None
    """A square of paint for each plane, one under the other: see `vision.synthetic.paint`."""
    rounded: bool = False
    """The bevel rounds an opaque box's outline too, and not only its shading."""
    metal: float = 0.0
    evenness: float = 0.0
    """At 1 a translucent solid is tinted alike, however thick it is."""
    edge_loss: float = 0.0
    """The share of light lost at each total internal reflection, which darkens a translucent solid's edges."""
    reflection_tint: float = 0.0
    """At 1, light reflected by an inner surface is tinted again on its way out."""
    waviness: float = 0.0
    """Radians by which moulding marks tilt the surface."""


@dataclass(frozen=True)
class Solid:
    material: Material
    hull: Array
    """Points that enclose the solid, for its outline and its shadow."""
    planes: Array = field(default_factory=lambda: np.zeros((0, 4)))
    """Inside is where plane . (x, y, z, 1) <= 0."""
    quadric: Array = field(default_factory=lambda: np.zeros((4, 4)))
    cavity: Array = field(default_factory=lambda: np.zeros((0, 4)))
    charts: Array = field(default_factory=lambda: np.zeros((0, 4)))
    """Two rows for each plane, which take a point to its place across and down that plane's paint, from 0 to 1."""

    def moved(self, motion: Array) -> Solid:
        back = np.linalg.inv(motion)
        return replace(
            self,
            hull=carried(self.hull, motion),
            planes=self.planes @ back,
            quadric=back.T @ self.quadric @ back,
            cavity=self.cavity @ back,
            charts=self.charts @ back,
        )


def carried(points: Array, motion: Array) -> Array:
    return np.asarray(points @ motion[:3, :3].T + motion[:3, 3])


def shift(x: float = 0, y: float = 0, z: float = 0) -> Array:
    motion = np.eye(4)
    motion[:3, 3] = x, y, z
    return motion


def turn(axis: str, angle: float) -> Array:
    first, second = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
    motion = np.eye(4)
    motion[first, first] = motion[second, second] = np.cos(angle)
    motion[first, second], motion[second, first] = -np.sin(angle), np.sin(angle)
    return motion


def hollow_pyramid(material: Material, base: float, height: float, wall: float, tip_cut: float = 0) -> Solid:
    """Return a pyramid that stands on the origin. A plane cuts `tip_cut` mm off its tip, which the bevel rounds."""
    half = base / 2
    sides = np.array([(x * height, y * height, half, -half * height) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))])
    sides /= np.hypot(half, height)
    square = _CUBE[::2] * (half, half, 0)
    top = square * tip_cut / height + (0, 0, height - tip_cut) if tip_cut else (0, 0, height)
    ends = [(0, 0, -1, 0), (0, 0, 1, tip_cut - height)] if tip_cut else [(0, 0, -1, 0)]
    cavity = sides + np.array([0, 0, 0, wall])
    return Solid(material, np.vstack([square, top]), np.vstack([sides, ends]), cavity=cavity)


def box(material: Material, x: float, y: float, z: float, corner_radius: float | None = None) -> Solid:
    """Centred on the origin, with half-sides x, y, z. Its planes run +x, -x, +y, -y, +z, -z."""
    planes = np.array([(*(sign * np.eye(3)[axis]), -half) for axis, half in enumerate((x, y, z)) for sign in (1, -1)])
    halves = np.array([x, y, z])
    charts = np.column_stack([_BOX_CHARTS / halves / 2, np.full(12, 0.5)])
    inset = material.bevel * material.rounded
    # A rounded corner lies within the three points where its edges' tangents meet.
    hull = (_CUBE[:, None] * (halves - inset * 0.6 * (1 - np.eye(3)))).reshape(-1, 3) if inset else _CUBE * halves
    if corner_radius is None or corner_radius > np.linalg.norm(hull[0]):
        return Solid(material, hull, planes, charts=charts)
    corners = _CUBE * halves * corner_radius / np.linalg.norm(halves)
    hull = np.vstack([np.clip(_BALL * corner_radius, -halves, halves), corners])
    return Solid(material, hull, planes, np.diag([1, 1, 1, -(corner_radius**2)]), charts=charts)


def polyhedron(material: Material, normals: Array, radius: float) -> Solid:
    """Faces at one distance from the origin, turned so that it rests on the first."""
    normals = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    across = np.cross(normals, (0.3, 0.5, 0.8))
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    down = np.cross(across, normals)
    triples = normals[list(combinations(range(len(normals)), 3))]
    triples = triples[np.abs(np.linalg.det(triples)) > 1e-3]
    meetings = np.linalg.solve(triples, np.full((len(triples), 3, 1), radius))[..., 0]
    hull = np.unique(meetings[(meetings @ normals.T).max(axis=1) < radius + 1e-3].round(2), axis=0)
    charts = np.stack([across, down], axis=1).reshape(-1, 3) / radius / 2
    solid = Solid(
        material,
        hull,
        np.column_stack([normals, np.full(len(normals), -radius)]),
        charts=np.column_stack([charts, np.full(len(charts), 0.5)]),
    )
    resting = np.eye(4)
    resting[:3, :3] = across[0], down[0], -normals[0]
    return solid.moved(resting)


def ellipsoid(material: Material, x: float, y: float, z: float) -> Solid:
    return Solid(material, _BALL * (x, y, z), quadric=np.diag([x**-2, y**-2, z**-2, -1]))


def column(material: Material, foot: float, top: float, height: float) -> Solid:
    """A round column standing on the origin, with the given radii at its two ends."""
    quadric = np.diag([1, 1, 0, -(foot**2)]).astype(float)
    quadric[2, 3] = quadric[3, 2] = (foot**2 - top**2) / height / 2
    levels = [(np.sqrt(foot**2 + (top**2 - foot**2) * share), height * share) for share in (0, 0.7, 1)]
    hull = np.array([(*(point * radius), z) for radius, z in levels for point in _RING])
    return Solid(material, hull, np.array([(0, 0, -1, 0), (0, 0, 1, -height)], float), quadric)
