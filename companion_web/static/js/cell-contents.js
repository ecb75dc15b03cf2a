// Draws the pieces, cards, dominoes and dice in a cell of the diagram.

import { drawCaption } from "./artwork.js";
import { drawCard, drawDomino, parseCard, parseTile } from "./cards.js";
import { drawDie } from "./die.js";
import { svg } from "./dom.js";
import { drawStack } from "./pyramid.js";

const MAX_SLOT_SIZE = 62;
const TILE_SLOT = [46, 32];

/** Returns the elements for `stacks` and `caption`. A caption that names no card, domino or die is drawn as text. */
export function drawCellContents(cell, stacks, getMark, caption, textSize) {
  if (!caption) return drawStacks(cell, stacks, getMark);
  const tiles = caption.split(" ").map(parseTile);
  if (tiles.every(Boolean)) return drawDominoes(cell, tiles, stacks, getMark);
  const [, face] = caption.match(/^die (\d)$/) ?? [];
  if (face) return drawDieWithStacks(cell, face, stacks, getMark);
  const [name, note] = caption.split(/, (.*)/);
  const isCard = parseCard(name) || name === "face down";
  return [
    isCard ? drawCellCard(cell, parseCard(name), note) : drawCaption(caption, cell, textSize),
    drawStacks(cell, stacks, getMark),
  ];
}

/** Returns the largest `scale`, up to `maxScale`, and the grid `places` at which `count` items fit in the cell. */
function layOutGrid({ centre, room }, count, [width, height], maxScale) {
  const computeScale = (columns) =>
    Math.min(room[0] / columns / width, room[1] / Math.ceil(count / columns) / height, maxScale);
  let columns = 1;
  for (let candidate = 2; candidate <= count; candidate++)
    if (computeScale(candidate) >= computeScale(columns)) columns = candidate;
  const [rowCount, scale] = [Math.ceil(count / columns), computeScale(columns)];
  const position = (_, index) => {
    const row = Math.floor(index / columns);
    const columnOffset = (index % columns) - (Math.min(columns, count - row * columns) - 1) / 2;
    return [centre[0] + columnOffset * width * scale, centre[1] + (row - (rowCount - 1) / 2) * height * scale];
  };
  return { scale, places: Array.from({ length: count }, position) };
}

const drawAt = (position, scale, ...children) =>
  svg("g", { transform: `translate(${position}) scale(${scale})` }, children);

/** Returns `stack` at `position`, in an outer group that `motion.js` animates. */
function drawPlacedStack(stack, position, scale, getMark, bearing) {
  const pieces = stack.pieces.map(({ colour, size }) => `${colour} ${size}`);
  return svg(
    "g",
    { "data-pieces": pieces, "data-place": position },
    drawAt(position, scale, drawStack(stack, getMark, bearing)),
  );
}

function drawStacks(cell, stacks, getMark) {
  const { scale, places } = layOutGrid(cell, stacks.length, [50, 50], MAX_SLOT_SIZE / 50);
  return stacks.map((stack, index) => drawPlacedStack(stack, places[index], scale, getMark, cell.ways?.[stack.points]));
}

function drawDominoes(cell, tiles, stacks, getMark) {
  const { scale, places } = layOutGrid({ ...cell, room: cell.room.map((n) => 0.94 * n) }, tiles.length, TILE_SLOT, 2.2);
  const unplacedStacks = [...stacks];
  const elements = tiles.map((tile, index) => {
    const [x, y] = places[index];
    const stackIndex = unplacedStacks.findIndex(({ pieces }) => pieces[0].size === tile.size);
    return [
      drawAt([x, y + 5 * scale], scale, drawDomino(tile)),
      stackIndex >= 0 &&
        drawPlacedStack(unplacedStacks.splice(stackIndex, 1)[0], [x, y - 8 * scale], 0.45 * scale, () => null),
    ];
  });
  return [elements, drawStacks(cell, unplacedStacks, getMark)];
}

/** Returns the die in the centre of the cell, with each side's stacks in its own half. */
function drawDieWithStacks({ centre: [x, y], room: [width, height] }, face, stacks, getMark) {
  const side = Math.min(0.7 * width, 0.3 * height);
  const drawHalf = (mark) => {
    const position = { centre: [x, y + ((mark ? 1 : -1) * (height + side)) / 4], room: [width, (height - side) / 2] };
    return drawStacks(
      position,
      stacks.filter(({ pieces }) => (getMark(pieces[0].colour) ?? 0) % 2 === mark),
      getMark,
    );
  };
  return [drawDie(face, { x: x - side / 2, y: y - side / 2, width: side, height: side }), drawHalf(0), drawHalf(1)];
}

function drawCellCard({ centre, room }, face, note) {
  const [width, height] = room.map((n) => 0.92 * n);
  const size = Math.min(height / 5, (1.7 * width) / (note?.length ?? 1));
  return drawAt(
    centre,
    1,
    drawCard(face, width, height),
    note && svg("text", { class: "card-note", y: height / 2 - 0.6 * size, "font-size": size }, note),
  );
}
