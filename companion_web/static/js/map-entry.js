// Enters a custom board's map on the camera frame: its corners, its places, and then each group of places.

import { postCommand, reportErrors } from "./api.js";
import { closeHandles, openBareHandles } from "./corners.js";
import { byId, createButton, html, setChildren, skipUnchanged, svg } from "./dom.js";
import { formatPoints } from "./geometry.js";

const DEFAULT_CENTIMETRES = 38;

const layer = byId("map-taps");
let prompts;
let size;
let sides;
let corners;
/** The tapped places, then each group. Empty while the corners are marked, and null outside map entry. */
let taps = null;

export const offerMapEntry = skipUnchanged((ownMap, pictureSize) => {
  [prompts, size] = [ownMap, pictureSize];
  byId("own-map").hidden = !ownMap;
  if (taps && !ownMap) closeMapEntry();
});

byId("own-map").addEventListener("click", () => {
  const createSideInput = () => html("input", { type: "number", min: 15, max: 100, value: DEFAULT_CENTIMETRES });
  [sides, taps] = [[createSideInput(), createSideInput()], []];
  openBareHandles();
  renderMapEntry();
});

layer.addEventListener("click", (event) => {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(layer.getScreenCTM().inverse());
  taps.at(-1).push([x, y]);
  renderMapEntry();
});

function goToNextStep() {
  if (taps.length === 0) corners = closeHandles();
  else if (taps.at(-1).length === 0) return;
  taps.push([]);
  renderMapEntry();
}

function goToPreviousStep() {
  if (!taps.at(-1).pop()) taps.pop();
  if (taps.length === 0) openBareHandles(corners);
  renderMapEntry();
}

function closeMapEntry() {
  taps = null;
  closeHandles();
  renderMapEntry();
}

function submitMap() {
  const [[places, ...groups], [width, height]] = [
    taps,
    sides.map((createSideInput) => Math.round(10 * createSideInput.value)),
  ];
  reportErrors(() => postCommand("map", { corners, width, height, places, groups }).then(closeMapEntry), "map-problem");
}

function renderMapEntry() {
  byId("camera").classList.toggle("mapping", Boolean(taps));
  layer.setAttribute("viewBox", `0 0 ${size?.join(" ") ?? "0 0"}`);
  setChildren(layer, taps?.length > 0 && [svg("polygon", { points: formatPoints(corners) }), taps.map(drawGroup)]);
  setChildren(byId("map-steps"), taps && createStepControls());
}

function drawGroup(group, number) {
  const radius = size[0] / (number ? 64 : 36);
  const drawMark = ([x, y]) => [
    svg("circle", { cx: x, cy: y, r: radius }),
    number > 0 && svg("text", { x, y, "font-size": 1.3 * radius }, String(number)),
  ];
  return [number > 0 && svg("polygon", { points: formatPoints(group) }), group.map(drawMark)];
}

function createStepControls() {
  const [isMarkingCorners, isGrouping] = [taps.length === 0, taps.length > 1];
  const instructions = ["Drag the handles to the board's four corners, and say how large it is.", prompts.places];
  return [
    html("p", {}, instructions[taps.length] ?? prompts.groups),
    html(
      "div",
      { class: "row" },
      isMarkingCorners && ["Width, cm", "Depth, cm"].map((label, index) => html("label", {}, label, sides[index])),
      createButton(isGrouping ? `Next ${prompts.group}` : "Next", goToNextStep, !isGrouping && "primary"),
      isGrouping && createButton("Use this map", submitMap, "primary"),
      !isMarkingCorners && createButton("Back", goToPreviousStep, "quiet"),
      createButton("Cancel", closeMapEntry, "quiet"),
    ),
    html("p", { class: "problem", id: "map-problem", role: "alert" }),
  ];
}
