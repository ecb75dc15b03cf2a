"""Traces one small group of solids over a picture that already holds everything behind it.

A ray that leaves the group and meets the table takes the colour the picture has there, so pieces show through each
other at a small part of the cost of tracing the whole scene.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar, cast

import numba
import numpy as np

from vision.pictures import Array

Vector = tuple[float, float, float]
Function = TypeVar("Function", bound=Callable[..., object])

FAR = 1e9
NEAR = 1e-3
REFRACTIVE_INDEX = 1.58
MOST_BOUNCES = 18
PYRAMID_BASE, ON_QUADRIC, ON_CAVITY = 4, 20, 21
"""A surface is a plane's number, ON_QUADRIC, or ON_CAVITY plus the number of a plane of the cavity."""
TRANSLUCENT, GLOSS, GLOW, BEVEL, PAINTED, PIPS, ROUNDED, METAL, EVENNESS, EDGE_LOSS, REFLECTION_TINT, WAVINESS = range(
    12
)
SLOPE_ACROSS, SLOPE_DOWN, INK = 3, 4, 5
"""The channels of paint that follow its blue, green and red."""
WALL_MM = 2.2


class Group(NamedTuple):
    """Solids as arrays, one row each. Unused planes are all zero."""

    planes: Array
    cavities: Array
    quadrics: Array
    colours: Array
    finishes: Array
    charts: Array
    faces: Array


class Lighting(NamedTuple):
    """Scaled so that a white table, out of shadow, has a brightness of one."""

    directions: Array
    strengths: Array
    spreads: Array
    ambient: float
    room: float
    """How bright the room looks in a reflection."""
    sky: Array
    """Waves that make the room brighter in some directions than in others."""


def compiled[Function: Callable[..., object]](function: Function) -> Function:
    """Nothing here allocates, so Numba's reference counting, which would take most of the time, is off."""
    jit = numba.njit(cache=True, fastmath=True, error_model="numpy", forceinline=True, _nrt=False)
    return cast(Function, jit(function))


@compiled
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def step(a: Vector, b: Vector, length: float) -> Vector:
    return a[0] + b[0] * length, a[1] + b[1] * length, a[2] + b[2] * length


@compiled
def scaled(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


@compiled
def times(a: Vector, b: Vector) -> Vector:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@compiled
def unit(a: Vector) -> Vector:
    return scaled(a, 1 / math.sqrt(dot(a, a) + 1e-30))


@compiled
def row(matrix: Array, i: int) -> Vector:
    return float(matrix[i, 0]), float(matrix[i, 1]), float(matrix[i, 2])


@compiled
def entry(rows: Array, i: int, j: int) -> Vector:
    return np.float64(rows[i, j, 0]), np.float64(rows[i, j, 1]), np.float64(rows[i, j, 2])


@compiled
def applied(rows: Array, i: int, j: int, point: Vector) -> float:
    return float(dot(entry(rows, i, j), point) + rows[i, j, 3])


@compiled
def span_in_planes(planes: Array, solid: int, origin: Vector, way: Vector) -> tuple[float, int, float, int]:
    enter, entered, leave, left = -FAR, 0, FAR, 0
    for plane in range(planes.shape[1]):
        speed, outside = dot(entry(planes, solid, plane), way), applied(planes, solid, plane, origin)
        if speed < 0 and -outside / speed > enter:
            enter, entered = -outside / speed, plane
        elif speed > 0 and -outside / speed < leave:
            leave, left = -outside / speed, plane
    return enter, entered, leave, left


@compiled
def gradient(quadrics: Array, solid: int, point: Vector) -> Vector:
    return applied(quadrics, solid, 0, point), applied(quadrics, solid, 1, point), applied(quadrics, solid, 2, point)


@compiled
def nearest_plane(planes: Array, solid: int, point: Vector) -> int:
    best, found = -FAR, 0
    for plane in range(planes.shape[1]):
        if planes[solid, plane, 3] != 0 and applied(planes, solid, plane, point) > best:
            best, found = applied(planes, solid, plane, point), plane
    return found


@compiled
def onto_rounded_box(group: Group, solid: int, origin: Vector, way: Vector, distance: float) -> float:
    """Newton's method on the distance to the box. It is convex, so no step goes too far."""
    radius = group.finishes[solid, BEVEL]
    for _ in range(8):
        point, out = step(origin, way, distance), (0.0, 0.0, 0.0)
        for plane in range(6):
            beyond = max(applied(group.planes, solid, plane, point) + radius, 0.0)
            out = step(out, entry(group.planes, solid, plane), beyond)
        length = math.sqrt(dot(out, out))
        if length < radius + 0.01:
            return distance
        if dot(out, way) >= 0:
            break
        distance -= (length - radius) * length / dot(out, way)
    return FAR


@compiled
def next_surface(group: Group, solid: int, origin: Vector, way: Vector) -> tuple[float, int]:
    enter, entered, leave, left = span_in_planes(group.planes, solid, origin, way)
    if enter < leave and group.quadrics[solid, 3, 3] != 0:
        slope = gradient(group.quadrics, solid, origin)
        a = dot(step(gradient(group.quadrics, solid, step(origin, way, 1.0)), slope, -1.0), way) + 1e-14
        b, c = dot(slope, way), dot(slope, origin) + applied(group.quadrics, solid, 3, origin)
        if b * b <= a * c:
            return FAR, 0
        root = math.sqrt(b * b - a * c)
        if (-b - root) / a > enter:
            enter, entered = (-b - root) / a, ON_QUADRIC
        if (-b + root) / a < leave:
            leave, left = (-b + root) / a, ON_QUADRIC
    if enter >= leave or leave < NEAR:
        return FAR, 0
    if group.finishes[solid, ROUNDED]:
        onto = onto_rounded_box(group, solid, origin, way, max(enter, NEAR))
        if onto > enter:
            entered = nearest_plane(group.planes, solid, step(origin, way, onto))
        return (onto, entered) if onto < leave else (FAR, 0)
    hollow, into, solid_again, out_of = FAR, 0, -FAR, 0
    if group.cavities[solid, 0, 3] != 0:
        hollow, into, solid_again, out_of = span_in_planes(group.cavities, solid, origin, way)
    if enter > NEAR and not hollow < enter < solid_again:
        return enter, entered
    if hollow < solid_again:
        if max(enter, NEAR) < hollow < leave:
            return hollow, ON_CAVITY + into
        if max(enter, NEAR) < solid_again < leave:
            return solid_again, ON_CAVITY + out_of
    return (FAR, 0) if hollow < leave < solid_again else (leave, left)


@compiled
def nearest(group: Group, origin: Vector, way: Vector) -> tuple[float, int, int]:
    best, hit, where = FAR, -1, 0
    for solid in range(len(group.planes)):
        distance, surface = next_surface(group, solid, origin, way)
        if distance < best:
            best, hit, where = distance, solid, surface
    return best, hit, where


@compiled
def normal_at(group: Group, solid: int, surface: int, point: Vector) -> Vector:
    """Edges are rounded by leaning the normal towards each plane that is near; pips are bumps in it."""
    if surface >= ON_CAVITY:
        return scaled(entry(group.cavities, solid, surface - ON_CAVITY), -1.0)
    normal = unit(gradient(group.quadrics, solid, point)) if surface == ON_QUADRIC else (0.0, 0.0, 0.0)
    for plane in range(group.planes.shape[1]):
        nearness = 1 + applied(group.planes, solid, plane, point) / group.finishes[solid, BEVEL]
        if nearness > 0:
            normal = step(normal, entry(group.planes, solid, plane), nearness)
    if group.finishes[solid, PIPS] and surface < PYRAMID_BASE:
        up = (-applied(group.planes, solid, PYRAMID_BASE, point) - 2.6) / 0.8
        along = (-applied(group.planes, solid, (surface + 1) % 4, point) - 1.5) / 3.6
        across = (along % 1 - 0.5) * 2.4
        if 0 < along < group.finishes[solid, PIPS] and up * up + across * across < 1:
            normal = step(normal, entry(group.planes, solid, PYRAMID_BASE), -up)
            normal = step(normal, entry(group.planes, solid, (surface + 1) % 4), -across / 2)
    if group.finishes[solid, WAVINESS]:
        x, y, z = point
        waves = math.sin(0.31 * y + 0.23 * z), math.sin(0.29 * z + 0.19 * x), math.sin(0.37 * x + 0.17 * y)
        normal = step(normal, waves, group.finishes[solid, WAVINESS])
    return unit(normal)


@compiled
def surroundings(picture: Array, view: Array, eye: Vector, light: Lighting, origin: Vector, way: Vector) -> Vector:
    if way[2] < -0.02:
        spot = step(step(origin, way, max(-origin[2] / way[2], 0.0)), eye, -1.0)
        depth = max(dot(row(view, 2), spot), 1.0)
        x = min(max(dot(row(view, 0), spot) / depth + 0.5, 0), picture.shape[1] - 1)
        y = min(max(dot(row(view, 1), spot) / depth + 0.5, 0), picture.shape[0] - 1)
        return entry(picture, int(y), int(x))
    bright = light.room * (1 + 0.8 * math.sin(dot(row(light.sky, 0), way)) * math.cos(dot(row(light.sky, 1), way)))
    for lamp in range(len(light.strengths)):
        off = (1 - dot(row(light.directions, lamp), way)) / light.spreads[lamp] ** 2
        if off < 6:
            bright += light.strengths[lamp] * math.exp(-off) / (2 * light.spreads[lamp] ** 2)
    return bright, bright, bright


@compiled
def paint(group: Group, solid: int, surface: int, point: Vector, normal: Vector) -> tuple[Vector, bool, Vector]:
    """The colour at a point, whether it is ink, and the normal as any hollow there turns it."""
    if not group.finishes[solid, PAINTED]:
        return row(group.colours, solid), False, normal
    plane, side = nearest_plane(group.planes, solid, point) if surface >= ON_QUADRIC else surface, group.faces.shape[1]
    x = int(min(max(applied(group.charts, solid, 2 * plane, point), 0), 0.999) * side)
    y = int(min(max(applied(group.charts, solid, 2 * plane + 1, point), 0), 0.999) * side) + plane * side
    normal = step(normal, unit(entry(group.charts, solid, 2 * plane)), np.float64(group.faces[y, x, SLOPE_ACROSS]))
    normal = step(normal, unit(entry(group.charts, solid, 2 * plane + 1)), np.float64(group.faces[y, x, SLOPE_DOWN]))
    return entry(group.faces, y, x), group.faces[y, x, INK] > 0.5, unit(normal)


@compiled
def lit(group: Group, light: Lighting, point: Vector, normal: Vector, table: Vector) -> Vector:
    """The light that falls on a matt surface: the room's, the table's, and each lamp's unless it is shaded."""
    bright = light.ambient * (1 + normal[2]) / 2
    for lamp in range(len(light.strengths)):
        towards = row(light.directions, lamp)
        if dot(normal, towards) > 0:
            shaded = len(group.planes) > 1 and nearest(group, step(point, normal, 0.05), towards)[1] >= 0
            bright += light.strengths[lamp] * dot(normal, towards) * (0.3 if shaded else 1.0)
    return step((bright, bright, bright), table, (1 - normal[2]) / 2)


@compiled
def follow(group: Group, light: Lighting, picture: Array, view: Array, eye: Vector, way: Vector) -> tuple[Vector, bool]:
    origin, inside = eye, -1
    seen, weight = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
    for bounce in range(MOST_BOUNCES):
        if inside < 0:
            distance, solid, surface = nearest(group, origin, way)
        else:
            solid, (distance, surface) = inside, next_surface(group, inside, origin, way)
        if distance >= FAR or origin[2] + way[2] * distance < -0.01:
            if bounce == 0:
                return seen, False
            break
        origin = step(origin, way, distance)
        if inside >= 0:
            blue, green, red = row(group.colours, solid)
            depth = (distance + (WALL_MM - distance) * group.finishes[solid, EVENNESS]) / 5
            left = blue**depth, green**depth, red**depth
            glow = 1 - math.exp(-group.finishes[solid, GLOW] * distance)
            seen = step(seen, times(weight, (blue, green, red)), glow)
            weight = scaled(times(weight, left), 1 - glow)
        colour, ink, normal = paint(group, solid, surface, origin, normal_at(group, solid, surface, origin))
        opaque = ink or not group.finishes[solid, TRANSLUCENT]
        if opaque and surface >= ON_CAVITY:
            weight = scaled(weight, 0.25 + 0.6 * colour[1])  # Little light gets into a hollow, unless it is white.
        normal = scaled(normal, -1.0) if dot(normal, way) > 0 else normal
        facing = -dot(normal, way)
        mirrored = step(way, normal, 2 * facing)
        ratio = REFRACTIVE_INDEX if inside >= 0 else 1 / REFRACTIVE_INDEX
        through = 1 - ratio * ratio * (1 - facing * facing)
        if through <= 0 and not opaque:
            way, weight = mirrored, scaled(weight, 1 - group.finishes[solid, EDGE_LOSS])
            continue
        glancing = 1 - (math.sqrt(max(through, 0.0)) if inside >= 0 else facing)
        shine = min((0.05 + 0.95 * glancing**5) * group.finishes[solid, GLOSS], 1.0)
        reflected = times(weight, surroundings(picture, view, eye, light, origin, mirrored))
        tinted = step(times(reflected, weight), reflected, -1.0)
        seen = step(seen, step(reflected, tinted, group.finishes[solid, REFLECTION_TINT]), shine)
        weight = scaled(weight, 1 - shine)
        if opaque:
            metal = 0.0 if ink else group.finishes[solid, METAL]
            table = surroundings(picture, view, eye, light, origin, (normal[0], normal[1], -0.7))
            matt = scaled(times(weight, lit(group, light, origin, normal, table)), 1 - metal)
            return step(seen, times(colour, step(matt, reflected, metal)), 1.0), True
        way = unit(step(scaled(way, ratio), normal, ratio * facing - math.sqrt(through)))
        inside = -1 if inside >= 0 else solid
    return step(seen, times(weight, surroundings(picture, view, eye, light, origin, way)), 1.0), True


@compiled
def trace(
    group: Group, light: Lighting, picture: Array, view: Array, eye: Vector, rays: Array, patch: Array, outline: Array
) -> None:
    """Draws the group into `patch`, a copy of part of the picture. Pixels that miss it are cleared in `outline`.

    `rays` takes a pixel of the patch to its direction, once for each sample of a pixel.
    """
    for y in range(outline.shape[0]):
        for x in range(outline.shape[1]):
            if not outline[y, x]:
                continue
            total, hits, pixel = (0.0, 0.0, 0.0), 0, (float(x), float(y), 1.0)
            for i in range(len(rays)):
                way = dot(entry(rays, i, 0), pixel), dot(entry(rays, i, 1), pixel), dot(entry(rays, i, 2), pixel)
                seen, hit = follow(group, light, picture, view, eye, unit(way))
                total, hits = step(total, seen if hit else entry(patch, y, x), 1.0), hits + hit
            outline[y, x] = hits > 0
            for channel in range(3):
                patch[y, x, channel] = min(total[channel] / len(rays), 4.0)
