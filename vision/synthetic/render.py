"""Draws things on a surface, with their shadows, and says where each one shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.pictures import Array, Picture
from vision.synthetic.camera import Pinhole
from vision.synthetic.colours import linear
from vision.synthetic.raytrace import Group, Lighting, trace
from vision.synthetic.solids import Solid
from vision.synthetic.things import Thing

_TO_LIGHT = linear(np.arange(256) / 255).astype(np.float32)
_SAMPLES = np.array([(-1, -3), (1, 3), (3, -1), (-3, 1)]) / 8


@dataclass(frozen=True)
class Render:
    light: Array
    """The picture as linear light, before any camera has spoiled it."""
    showing: list[float]
    """For each thing, the share of it that nothing else covers."""


def any_lighting(rng: Generator) -> Lighting:
    lamps = rng.integers(1, 4)
    up, around = np.radians(rng.uniform(25, 85, lamps)), rng.uniform(0, 2 * np.pi, lamps)
    directions = np.column_stack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)])
    ambient = rng.uniform(0.2, 0.85)
    strengths = rng.dirichlet(np.ones(lamps)) * (1 - ambient) / directions[:, 2]
    room = ambient * rng.uniform(0.15, 1.1)
    return Lighting(directions, strengths, rng.uniform(0.05, 0.35, lamps), ambient, room, rng.normal(0, 3, (2, 3)))


def render(
    surface: Picture,
    things: Sequence[Thing],
    camera: Pinhole,
    lighting: Lighting,
    tint: float = 0.6,
    polish: float = 0,
    shadow_strength: float = 1,
) -> Render:
    """`tint` runs from 0, where a translucent piece casts an opaque one's shadow, to 0.9, where it casts its colour.

    `polish` is how much of each thing is mirrored in the table. At a `shadow_strength` of 0 there are no shadows.
    """
    shade = _shade(things, camera, lighting, tint) * shadow_strength + (1 - shadow_strength)
    picture = cv2.LUT(surface, _TO_LIGHT) * shade
    if polish:
        picture = picture + polish * (_reflections(things, camera) - picture / 2)
    return draw_over(picture, things, camera, lighting)


def draw_over(picture: Array, things: Sequence[Thing], camera: Pinhole, lighting: Lighting) -> Render:
    """Traces the things into `picture`, which is linear light, without shadows."""
    owners, areas = np.full(picture.shape[:2], -1), np.ones(len(things))
    view, eye = camera.matrix, tuple(camera.position)
    directions = np.linalg.inv(view)
    distances = [np.linalg.norm(thing.axis[0] - camera.position) for thing in things]
    for i in np.argsort(distances)[::-1]:
        outlines = [camera.project(solid.hull) for solid in things[i].solids]
        corner = np.clip(np.vstack(outlines).min(axis=0) - 1, 0, camera.size).astype(np.int64)
        right, bottom = np.clip(np.vstack(outlines).max(axis=0) + 3, 0, camera.size).astype(int)
        area = np.s_[corner[1] : bottom, corner[0] : right]
        mask = np.zeros(owners[area].shape, np.uint8)
        if not mask.size:
            continue
        for outline in outlines:
            cv2.fillConvexPoly(mask, cv2.convexHull(np.round(outline - corner).astype(np.int32)), (1,))
        mask = np.asarray(cv2.dilate(mask, np.ones((3, 3), np.uint8)))
        samples = 4 if mask.size < 2000 else 2 if mask.size < 12000 else 1
        rays = np.array([directions @ [[1, 0, x], [0, 1, y], [0, 0, 1]] for x, y in _SAMPLES[:samples] + corner])
        patch = picture[area].copy()
        trace(_packed(things[i].solids), lighting, picture, view, eye, rays, patch, mask)
        picture[area] = patch
        owners[area][mask > 0], areas[i] = i, max(int(mask.sum()), 1)
    return Render(picture, (np.bincount(owners.ravel() + 1, minlength=len(things) + 1)[1:] / areas).tolist())


def _shade(things: Sequence[Thing], camera: Pinhole, lighting: Lighting, tint: float) -> Array:
    """The share of the light that reaches each spot of the table. The room's light is treated as coming from above."""
    width, height = camera.size
    total = np.zeros((height // 2, width // 2, 3), np.float32)
    shares = lighting.strengths * lighting.directions[:, 2]
    lamps = [
        (np.array([0, 0, 1]), lighting.ambient, 0.12),
        *zip(lighting.directions, shares, lighting.spreads, strict=True),
    ]
    scale = camera.pixels_per_mm(np.array([*camera.on_table(width / 2, height / 2), 0]))
    for direction, share, spread in lamps:
        passed = np.full(total.shape, 255, np.uint8)
        for solid in (solid for thing in things for solid in thing.solids):
            outline = camera.project(solid.hull - solid.hull[:, 2:] * direction / direction[2])
            material = solid.material
            left = material.colour**0.6 * tint + 0.1 if material.translucent else np.full(3, 0.1)
            hull = cv2.convexHull((np.clip(outline - 0.5, -9000, 9000) * 8).astype(np.int32))
            cv2.fillConvexPoly(passed, hull, (left * 255).tolist(), cv2.LINE_8, 4)
        total += cv2.GaussianBlur(passed, (0, 0), 0.4 + spread * scale * 7) * np.float32(share / 255)
    return cv2.resize(total, camera.size)


def _reflections(things: Sequence[Thing], camera: Pinhole) -> Array:
    mirrored = np.full((*camera.size[::-1], 3), 90, np.uint8)
    for solid in (solid for thing in things for solid in thing.solids):
        outline = np.clip(camera.project(solid.hull * (1, 1, -1)), -9000, 9000).astype(np.int32)
        cv2.fillConvexPoly(mirrored, cv2.convexHull(outline), (solid.material.colour * 255).tolist())
    return np.asarray(cv2.blur(mirrored, (5, 7)) * np.float32(1 / 255))


def _packed(solids: Sequence[Solid]) -> Group:
    count, most = len(solids), max(1, *(len(solid.planes) for solid in solids))
    planes, cavities, charts = np.zeros((count, most, 4)), np.zeros((count, 4, 4)), np.zeros((count, 2 * most, 4))
    for i, solid in enumerate(solids):
        planes[i, : len(solid.planes)], cavities[i, : len(solid.cavity)] = solid.planes, solid.cavity
        charts[i, : len(solid.charts)] = solid.charts
    materials = [solid.material for solid in solids]
    finishes = [
        (
            *(m.translucent, m.gloss, m.glow, m.bevel, m.faces is not None, m.pips, m.rounded, m.metal, m.evenness),
            *(m.edge_loss, m.reflection_tint, m.waviness),
        )
        for m in materials
    ]
    faces = next((m.faces for m in materials if m.faces is not None), np.zeros((1, 1, 6), np.float32))
    quadrics, colours = np.array([s.quadric for s in solids], float), np.array([m.colour for m in materials], float)
    return Group(planes, cavities, quadrics, colours, np.array(finishes, float), charts, np.ascontiguousarray(faces))
