// The diagram of the position. Each cell is a button.

import { drawArtwork, drawLabel, drawOwnerNames, drawStar, drawStepNumbers, drawZones } from "./artwork.js";
import { drawCellContents } from "./cell-contents.js";
import { byId, setChildren, skipUnchanged, svg } from "./dom.js";
import { createProjection, formatPoints, projectCells, shrinkOutline } from "./geometry.js";
import { animateMoves, listStacks } from "./motion.js";
import { drawStarMap } from "./star-map.js";
import { drawMarks } from "./verdict-marks.js";

const RIM = 9;
const WIDE_ASPECT_RATIO = 1.8;
// A board with a cell narrower than this fraction of its height gets the full height of the screen.
const MIN_CELL_FRACTION = 0.115;
const ARROW_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const diagram = byId("diagram");
let cells = new Map();
let focusedCell;
let viewKey;
let project;
/** Draws another position of the current game, turned like the main diagram. */
let renderLikeGame;

export function onCellTap(onTap) {
  const getCellName = (event) => event.target.closest("[data-cell]")?.dataset.cell;
  diagram.addEventListener("click", (event) => {
    if (!getCellName(event)) return;
    focusedCell = getCellName(event);
    onTap(focusedCell);
  });
  diagram.addEventListener("keydown", (event) => {
    const direction = getCellName(event) && ARROW_DIRECTIONS[event.key];
    if (direction) focusCell(findNeighbour(cells.get(getCellName(event)), direction));
    else if (event.key === "Enter" || event.key === " ")
      event.target.dispatchEvent(new Event("click", { bubbles: true }));
    else return;
    event.preventDefault();
  });
}

/** Renders `game` with the cells of `choice` marked, rotated to match `corners`, the board's in the camera frame. */
export function drawDiagram(game, about, corners, choice) {
  const { board, table, captions, contests, players, lastCells, disputed, arrows } = game;
  const lowLeft = corners ? corners.map(([x, y]) => y - x) : [0];
  const nearCorner = lowLeft.indexOf(Math.max(...lowLeft));
  const sides = players.map(({ name, colours, mark }) => ({ name, colours, mark }));
  const renderedGame = {
    board,
    table,
    captions,
    contests,
    sides,
    lastCells,
    disputed,
    arrows,
    scene: game.scene,
    steps: selectStepNumbers(game),
  };
  renderGameDiagram(renderedGame, about, nearCorner, choice);
}

/** Returns the step numbers of the side to move, and those of the last mover on the last move's cells. */
function selectStepNumbers({ stepNumbers, players, moves, lastCells }) {
  const isShown =
    (side) =>
    ([cell]) =>
      players[side].due || (moves.at(-1)?.side === side && lastCells.includes(cell));
  const anyDue = players.some(({ due }) => due);
  return anyDue
    ? stepNumbers.map((numbers, side) => Object.fromEntries(Object.entries(numbers).filter(isShown(side))))
    : [];
}

/** Returns the angle at which the board vector `direction` is drawn, in degrees clockwise from the x axis. */
export function getDiagramAngle(direction) {
  const [from, to] = [project([0, 0]), project(direction)];
  return (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
}

/** Renders `game` into `element`, with no interaction. */
export function drawStaticDiagram(element, game, about) {
  renderDiagram(element, { arrows: [], ...game, contests: [], disputed: [] }, about, 0, {
    picked: [],
    targets: game.targets ?? [],
  });
}

/** Draws `position` (a replay step of the current game) into `element`, with the cells of `choice` marked. */
export function drawChoiceDiagram(element, position, choice) {
  renderLikeGame(element, { ...position, lastCells: [], arrows: [], contests: [], disputed: [], steps: [] }, choice);
}

/** Renders a static diagram without the cell attributes, which identify the current game's cells. */
export function drawIllustration(element, game, about) {
  drawStaticDiagram(element, game, about);
  for (const cell of element.querySelectorAll("[data-cell]")) {
    for (const name of ["data-cell", "aria-label", "aria-pressed"]) cell.removeAttribute(name);
  }
}

const renderGameDiagram = skipUnchanged((game, about, nearCorner, choice) => {
  const hadFocus = diagram.contains(document.activeElement);
  const { width, height, corners } = computeFrame(game.board, nearCorner);
  project = createProjection(game.board, corners);
  if (!(focusedCell in game.board.cells)) [focusedCell] = Object.keys(game.board.cells);
  renderLikeGame = (element, position, otherChoice) =>
    renderDiagram(element, { ...game, ...position, scene: null }, about, nearCorner, otherChoice);
  const before = listStacks(diagram);
  cells = renderDiagram(diagram, game, about, nearCorner, choice);
  const hasSmallCells = [...cells.values()].some((cell) => cell.width < MIN_CELL_FRACTION * height);
  byId("play").dataset.shape = width > WIDE_ASPECT_RATIO * height ? "wide" : hasSmallCells ? "large" : "square";
  if (viewKey === `${game.board.id} ${nearCorner}`) animateMoves(diagram, before);
  viewKey = `${game.board.id} ${nearCorner}`;
  if (hadFocus) focusCell(focusedCell);
});

/** Renders `game` into `element`, and returns the projected cells by name. */
function renderDiagram(element, game, about, nearCorner, choice) {
  const { picked, targets, sources = [] } = choice;
  const { board, table, captions, sides } = game;
  const { width, height, corners } = computeFrame(board, nearCorner);
  const cells = projectCells(board, corners);
  if (game.scene) {
    drawStarMap(element, game, choice);
    return cells;
  }
  const getMark = (colour) => sides.find((side) => side.colours.includes(colour))?.mark;
  const addFigure = (stack) => {
    const sizes = stack.pieces.map(({ size }) => size).sort((a, b) => b - a);
    return { ...stack, figure: about.figures[sizes.map((size) => "SML"[size - 1]).join("")] };
  };
  const textSize = Math.max(width, height) / 38;

  const drawGround = (cell) => {
    const holder = game.contests.find((contest) => contest.cell === cell.name)?.holder;
    const flags = {
      dark: board.dark.includes(cell.name),
      last: game.lastCells.includes(cell.name),
      picked: picked.includes(cell.name),
    };
    return svg("polygon", {
      class: ["ground", ...Object.keys(flags).filter((flag) => flags[flag])].join(" "),
      "data-colour": sides[holder]?.colours[0],
      points: formatPoints(cell.outline),
    });
  };
  const drawCell = (cell) => {
    const { name } = cell;
    const [stacks, isTarget] = [(table[name] ?? []).map(addFigure), targets.includes(name)];
    const parts = [name, captions[name], describeStacks(stacks, about), isTarget && "can move here"];
    return svg(
      "g",
      {
        class: `cell${isTarget ? " target" : sources.includes(name) ? " source" : ""}`,
        ...(element === diagram && { role: "button", tabindex: name === focusedCell ? 0 : -1 }),
        "data-cell": name,
        "aria-label": parts.filter(Boolean).join(", "),
        "aria-pressed": String(picked.includes(name)),
      },
      svg("polygon", { class: "wall", points: formatPoints(cell.outline) }),
      board.marked.includes(name) && drawStar(cell),
      drawCellContents(cell, stacks, getMark, captions[name], textSize * 1.25),
      game.steps?.length
        ? drawStepNumbers(cell, game.steps, sides)
        : board.labels[name] && drawLabel(board.labels[name], cell, textSize, stacks.length > 0 || isTarget),
      isTarget && drawTarget(cell, stacks.length > 0),
      svg("polygon", { class: "focus", points: formatPoints(shrinkOutline(cell, 0.93)) }),
    );
  };
  const misplacedPieces = game.arrows.filter((arrow) => arrow.source && !table[arrow.source] && arrow.pieces.length);

  // The owners' names are written on the upper and lower rims.
  const rimHeight = board.territories.length ? Math.max(width, height) / 14 : RIM;
  const outer = { x: -RIM, y: -rimHeight, width: width + 2 * RIM, height: height + 2 * rimHeight };
  element.setAttribute("viewBox", Object.values(outer).join(" "));
  setChildren(
    element,
    svg("rect", { class: "rim", ...outer, rx: RIM }),
    svg("rect", { class: "paper", width, height }),
    drawZones(board.groups ?? [], cells),
    [...cells.values()].map(drawGround),
    drawArtwork(board.art, createProjection(board, corners)),
    [...cells.values()].map(drawCell),
    misplacedPieces.map(({ source, pieces }) =>
      svg("g", { class: "misplaced" }, drawCellContents(cells.get(source), [addFigure({ pieces })], getMark)),
    ),
    drawOwnerNames(board.territories, sides, cells, height, rimHeight),
    drawMarks(game, cells),
  );
  return cells;
}

/** Returns the diagram's size, and the tracker's `corners` on it with corner `nearCorner` at the lower left. */
function computeFrame(board, nearCorner) {
  const [first, second] = board.cornerOrder.map((corner) => (corner + 4 - nearCorner) % 4);
  const upright = Math.floor(first / 2) === Math.floor(second / 2);
  const [width, height] = upright ? [board.width, board.height] : [board.height, board.width];
  const rectangle = [
    [0, height],
    [width, height],
    [width, 0],
    [0, 0],
  ];
  return { width, height, corners: rectangle.map((_, corner) => rectangle[(corner + 4 - nearCorner) % 4]) };
}

const drawTarget = ({ centre: [cx, cy], room }, occupied) =>
  svg("circle", { class: occupied ? "ring" : "dot", cx, cy, r: Math.min(...room) * (occupied ? 0.44 : 0.14) });

function describeStacks(stacks, about) {
  const parts = stacks.map(({ pieces, pose, points: way, figure }) => {
    if (figure) return `${pieces[0].colour} ${figure.name}`;
    const names = pieces.map((piece) => `${piece.colour} ${about.piece_names[piece.size]}`).join(" under ");
    return way ? `${names} pointing ${way}` : pose === "lying" ? `${names} lying down` : names;
  });
  return parts.join(" and ") || "empty";
}

function findNeighbour(from, [right, down]) {
  const computeCost = ({ centre }) => {
    const [dx, dy] = [centre[0] - from.centre[0], centre[1] - from.centre[1]];
    const ahead = dx * right + dy * down;
    return ahead > 1 ? ahead + 3 * Math.abs(dx * down + dy * right) : Infinity;
  };
  return [...cells.values()].reduce((best, cell) => (computeCost(cell) < computeCost(best) ? cell : best), from).name;
}

function focusCell(name) {
  focusedCell = name;
  for (const element of diagram.querySelectorAll("[data-cell]")) {
    element.setAttribute("tabindex", element.dataset.cell === name ? 0 : -1);
    if (element.dataset.cell === name) element.focus({ preventScroll: true });
  }
}
