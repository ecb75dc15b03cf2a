// Draggable handles for the board's corners, for when they are wrong or were not detected.

import { sendCommand } from "./api.js";
import { byId, createButton, setChildren, skipUnchanged, svg } from "./dom.js";
import { formatPoints, projectCells } from "./geometry.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const DEFAULT_CORNERS = [
  [0.25, 0.85],
  [0.75, 0.85],
  [0.75, 0.15],
  [0.25, 0.15],
];

const layer = byId("handles");
const toggleButton = byId("adjust");
const cancelButton = createButton("Cancel", () => closeHandles(), "quiet");
toggleButton.after(cancelButton);
let cameraState;
let corners = null;
let isGridHidden = false;

/** Updates the handles. `owner` identifies the game and the camera; a change of it, or null, closes them. */
export const showHandles = skipUnchanged((owner, size, found, board, mayTurn) => {
  const isFirstFrame = owner !== cameraState?.owner || !cameraState?.size[0];
  if (cameraState && owner !== cameraState.owner) closeHandles();
  cameraState = { owner, size, found, board, mayTurn };
  toggleButton.disabled = !size[0];
  updateButtons();
  if (isFirstFrame && owner && size[0] && !(board.findable || found || corners)) toggleButton.click();
});

toggleButton.addEventListener("click", async () => {
  if (corners && !(await sendCommand("corners", { corners }))) return;
  corners = corners ? null : getInitialCorners();
  renderHandles();
});

/** Shows the handles at `initialCorners` with no grid, for a board whose cells are not known yet. */
export function openBareHandles(initialCorners) {
  [corners, isGridHidden] = [initialCorners ?? corners ?? getInitialCorners(), true];
  renderHandles();
}

/** Hides the handles, and returns their coordinates. */
export function closeHandles() {
  const marked = corners;
  [corners, isGridHidden] = [null, false];
  renderHandles();
  return marked;
}

const getInitialCorners = () => [
  ...(cameraState.found ?? DEFAULT_CORNERS.map(([x, y]) => [x * cameraState.size[0], y * cameraState.size[1]])),
];

// An asymmetric board also needs its orientation, which is the order of the corners.
byId("turn-grid").addEventListener("click", () => {
  corners.push(corners.shift());
  renderHandles();
});

function renderHandles() {
  updateButtons();
  layer.setAttribute("viewBox", `0 0 ${cameraState.size.join(" ")}`);
  setChildren(layer, corners && [svg("g", {}, drawGrid()), corners.map(createHandle)]);
}

function drawGrid() {
  const cells = isGridHidden ? new Map() : projectCells({ ...cameraState.board, cornerOrder: [0, 1, 2, 3] }, corners);
  const outlines = [corners, ...[...cells.values()].map((cell) => cell.outline)];
  return outlines.map((outline) => svg("polygon", { points: formatPoints(outline) }));
}

function updateButtons() {
  toggleButton.textContent = corners ? "Use these corners" : cameraState.found ? "Adjust corners" : "Mark the corners";
  toggleButton.className = corners ? "primary" : "quiet";
  cancelButton.hidden = !corners;
  byId("camera").classList.toggle("marking", Boolean(corners));
  byId("turn-grid").hidden = !(corners && cameraState.mayTurn);
}

function createHandle([cx, cy], index) {
  const moveTo = (point) => {
    corners[index] = point.map((n, axis) => Math.min(Math.max(n, 0), cameraState.size[axis]));
    circle.setAttribute("cx", corners[index][0]);
    circle.setAttribute("cy", corners[index][1]);
    setChildren(layer.firstChild, drawGrid());
  };
  const circle = svg("circle", {
    cx,
    cy,
    r: (20 * cameraState.size[0]) / layer.parentElement.clientWidth,
    tabindex: 0,
    role: "button",
    "aria-label": `Corner ${index + 1}`,
    onpointerdown: (event) => circle.setPointerCapture(event.pointerId),
    onpointermove: (event) => {
      if (!circle.hasPointerCapture(event.pointerId)) return;
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(layer.getScreenCTM().inverse());
      moveTo([x, y]);
    },
    onkeydown: (event) => {
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      moveTo(corners[index].map((n, axis) => n + STEPS[event.key][axis] * (event.shiftKey ? 25 : 4)));
    },
  });
  return circle;
}
