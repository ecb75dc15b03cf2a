// Draws and names the pieces of a star map. A piece is its notation, such as "G3".

import { svg } from "./dom.js";
import { formatPoints } from "./geometry.js";

const COLOURS = { R: "red", Y: "yellow", G: "green", B: "blue" };
const SIZE_NAMES = ["", "small", "medium", "large"];
const BASES = [0, 14, 20, 26];
const LENGTHS = [0, 19, 26, 33];

export const getColour = (piece) => COLOURS[piece[0]];

export const describePiece = (piece) => `${SIZE_NAMES[piece[1]]} ${getColour(piece)}`;

const drawFace = (kind, corners) => svg("polygon", { class: kind, points: formatPoints(corners) });

const drawPyramid = (piece, ...faces) => svg("g", { class: "pyramid", "data-colour": getColour(piece) }, faces);

/** A lying pyramid about the origin. The first player's points up, and the second's down. */
export function drawShip(piece, owner) {
  const [half, reach] = [BASES[piece[1]] / 2, (LENGTHS[piece[1]] / 2) * (owner ? -1 : 1)];
  const [tip, left, middle, right] = [
    [0, -reach],
    [-half, reach],
    [half / 3, reach],
    [half, reach],
  ];
  const outline = [tip, left, right];
  return drawPyramid(
    piece,
    drawFace("lit", outline),
    drawFace("shaded", [tip, middle, right]),
    drawFace("edge", outline),
  );
}

/** An upright pyramid about the origin, seen from above. */
export function drawStarPiece(piece) {
  const half = BASES[piece[1]] / 2;
  const corners = [
    [-half, -half],
    [half, -half],
    [half, half],
    [-half, half],
  ];
  return drawPyramid(
    piece,
    drawFace("lit", corners),
    drawFace("shaded", [[0, 0], corners[2], corners[3]]),
    drawFace("gleam", [[0, 0], corners[0], corners[1]]),
    drawFace("edge", corners),
  );
}
