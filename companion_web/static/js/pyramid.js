// Draws pyramids, in millimetres, standing on the origin.

import { svg } from "./dom.js";
import { formatPoints } from "./geometry.js";

const BASE = [0, 15.5, 20.5, 26];
const HEIGHT = [0, 20, 28, 37];
const RISE = 7;
const RAY = Math.PI / 8;

export function drawPyramid({ size, colour }, attributes) {
  const base = BASE[size];
  const tip = [0, -HEIGHT[size]];
  const [left, front, right, onBack] = [
    [-0.6, 0],
    [0.26, 0.17],
    [0.6, -0.1],
    [-0.2, -0.25],
  ].map(([x, y]) => [x * base, y * base]);
  const drawFace = (kind, ...corners) => svg("polygon", { class: kind, points: formatPoints(corners) });
  const pips = Array.from({ length: size }, (_, index) => {
    const offsetX = (index - (size - 1) / 2) * 5.2;
    return svg("circle", { class: "pip", cx: offsetX - 0.14 * base, cy: offsetX * 0.2 + 0.09 * base - 4, r: 1.8 });
  });
  return svg(
    "g",
    { class: "pyramid", "data-colour": colour, ...attributes },
    drawFace("lit", tip, left, front),
    drawFace("shaded", tip, front, right),
    drawFace("floor", left, front, right, onBack),
    drawFace("gleam", tip, left, [left[0] * 0.62, left[1] + 0.045 * base]),
    drawFace("edge", tip, left, front, right),
    pips,
  );
}

/** Returns the plinth for `mark`. Six marks differ in shade or shape, so that colour is never the only cue. */
function drawPlinth(mark, size) {
  const [rx, ry] = [0.6 * BASE[size] + 6, 0.17 * BASE[size] + 3.6];
  const attributes = { class: `plinth ${mark % 2 ? "deep" : "pale"}`, transform: "translate(0 0.8)" };
  const shape = getPlinthShape(mark);
  if (shape === "round") return svg("ellipse", { ...attributes, rx, ry });
  // A square tile, seen at the pyramid's own angle.
  const tile = `${-1.1 * rx},${0.15 * ry} ${0.42 * rx},${1.15 * ry} ${1.1 * rx},${-0.4 * ry} ${-0.35 * rx},${-1.2 * ry}`;
  if (shape === "square") return svg("polygon", { ...attributes, points: tile });
  const getRayPoint = (_, index) =>
    [rx * Math.cos(index * RAY), ry * Math.sin(index * RAY)].map((n) => n * (index % 2 ? 0.85 : 1.25));
  return svg("polygon", { ...attributes, points: formatPoints(Array.from({ length: 16 }, getRayPoint)) });
}

const getPlinthShape = (mark) => ["round", "square", "star"][Math.floor(mark / 2) % 3];

export const describePlinth = (mark) => `${mark % 2 ? "dark" : "pale"} ${getPlinthShape(mark)}`;

/** Returns a lying pyramid seen from above, with an arrowhead that distinguishes it from an upright one. */
function drawPointingPyramid({ size, colour }, mark, bearing) {
  const [half, length] = [BASE[size] / 2, HEIGHT[size] * 0.85];
  const [tip, left, right] = [
    [0, 2 - length / 2],
    [-half, 2 + length / 2],
    [half, 2 + length / 2],
  ];
  const drawFace = (kind) => svg("polygon", { class: kind, points: formatPoints([tip, left, right]) });
  const drawPip = (_, index) =>
    svg("circle", { class: "pip", cx: (index - (size - 1) / 2) * 5.2, cy: left[1] - 4, r: 1.8 });
  return svg(
    "g",
    { "data-bearing": bearing, transform: `rotate(${bearing})` },
    mark != null && svg("g", { transform: `translate(0 ${left[1] - 2}) scale(0.8)` }, drawPlinth(mark, size)),
    svg(
      "g",
      { class: "pyramid", "data-colour": colour },
      drawFace("lit"),
      drawFace("edge"),
      Array.from({ length: size }, drawPip),
    ),
    svg("polygon", { class: "plinth deep", points: "0,-24 5,-16 0,-18.5 -5,-16" }),
  );
}

/**
 * Returns a stack, upright or lying, within a 50 mm square about the origin. `getMark` returns a colour's plinth.
 * With a `bearing`, it lies pointing so many degrees clockwise from straight up.
 */
export function drawStack({ pieces, pose, figure }, getMark, bearing) {
  if (figure) return svg("path", { class: "figure", "data-colour": pieces[0].colour, d: figure.outline });
  if (bearing !== undefined) return drawPointingPyramid(pieces[0], getMark(pieces[0].colour), bearing);
  const tips = [];
  for (const piece of pieces) tips.push(Math.max(HEIGHT[piece.size], (tips.at(-1) ?? 0) + RISE));
  const height = tips.at(-1);
  const scale = Math.min(1, HEIGHT[3] / height);
  const mark = getMark(pieces.at(-1).colour);
  const size = Math.max(...pieces.map((piece) => piece.size));
  const lying = pose === "lying";
  const poseTransform = lying ? `translate(${(-height * scale) / 2 + 3} -9) rotate(104)` : "";
  return svg(
    "g",
    { transform: `translate(0 ${lying ? 10 : 15})` },
    mark != null && drawPlinth(mark, size),
    svg(
      "g",
      { transform: `${poseTransform} scale(${scale})` },
      pieces.map((piece, level) =>
        drawPyramid(piece, { transform: `translate(0 ${HEIGHT[piece.size] - tips[level]})` }),
      ),
    ),
  );
}
