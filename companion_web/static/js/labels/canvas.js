// Draws the picture with its boxes, and turns taps and drags on it into edits.

import { SIZES } from "../choice-buttons.js";
import { byId, setChildren, svg } from "../dom.js";

const MIN_BOX_SIDE = 4;
const DRAG_THRESHOLD_PIXELS = 5;

const canvas = byId("canvas");
const [image, layer] = [svg("image"), svg("g")];
canvas.append(image, layer);

export function describeObject({ kind, pieces, pose, face }) {
  if (kind !== "stack") return kind === "die" ? `die ${face ?? ""}`.trim() : "unreadable";
  const names = pieces.map(({ size, colour }) => [size, colour].filter(Boolean).join(" ") || "pyramid");
  return names.join(" under ") + (pose === "lying" ? ", lying" : "");
}

/** Returns a `viewBox` round `points`, with `margin` times its longer side on each side, within `size`. */
export function computeViewBox(points, margin, size) {
  const axes = [0, 1].map((axis) => points.map((point) => point[axis]));
  const padding = margin * Math.max(...axes.map((values) => Math.max(...values) - Math.min(...values)));
  const [left, top] = axes.map((values) => Math.max(Math.min(...values) - padding, 0));
  const [right, bottom] = axes.map((values, axis) => Math.min(Math.max(...values) + padding, size[axis]));
  return [left, top, right - left, bottom - top];
}

export const getCorners = ([left, top, right, bottom]) => [
  [left, top],
  [right, bottom],
];

export function drawCanvas({ url, size, objects, selected, viewBox }) {
  if (image.getAttribute("href") !== url) image.setAttribute("href", url);
  image.setAttribute("width", size[0]);
  image.setAttribute("height", size[1]);
  canvas.setAttribute("viewBox", viewBox.join(" "));
  canvas.classList.toggle("editing", Boolean(selected));
  const unit = 1 / Math.max(canvas.getScreenCTM().a, 500 / viewBox[2]);
  const order = objects.map((_, index) => index).sort((a, b) => (objects[a] === selected) - (objects[b] === selected));
  setChildren(
    layer,
    order.map((index) => drawObject(objects[index], index, objects[index] === selected, unit)),
  );
}

/** `unit` is the length in the picture of about one pixel on the screen. */
function drawObject(object, index, isSelected, unit) {
  const [left, top, right, bottom] = object.box;
  const drawTag = (text, colour, row) =>
    svg(
      "g",
      {
        class: "seen label-tag",
        "data-colour": colour,
        transform: `translate(${(left + right) / 2} ${top}) scale(${unit})`,
      },
      svg("rect", { x: -4 - 3.5 * text.length, y: -15 - 14 * row, width: 8 + 7 * text.length, height: 13, rx: 6.5 }),
      svg("text", { y: -5 - 14 * row }, text),
    );
  const drawPieceTag = ({ size, colour }, level) =>
    drawTag(("SML"[SIZES.indexOf(size)] ?? "?") + (object.pose === "lying" ? " lying" : ""), colour ?? "white", level);
  const attributes = { role: "button", tabindex: 0, "aria-label": describeObject(object), "data-index": index };
  return svg(
    "g",
    { ...attributes, class: isSelected && "selected", "data-focus": `object ${index}` },
    svg("rect", { class: "label-box", x: left, y: top, width: right - left, height: bottom - top }),
    object.kind === "stack" ? object.pieces.map(drawPieceTag) : drawTag(String(object.face ?? "?"), "white", 0),
    isSelected && svg("circle", { class: "handle", cx: right + 4 * unit, cy: bottom + 4 * unit, r: 5 * unit }),
  );
}

const toPicture = ({ clientX, clientY }) =>
  new DOMPoint(clientX, clientY).matrixTransform(canvas.getScreenCTM().inverse());

/** Returns `box` moved by (`dx`, `dy`), or with `isResize` only its bottom right corner, within `size`. */
function adjustBox([left, top, right, bottom], dx, dy, isResize, [width, height]) {
  const clamp = (value, min, max) => Math.min(Math.max(value, min), max);
  if (isResize) {
    return [left, top, clamp(right + dx, left + MIN_BOX_SIDE, width), clamp(bottom + dy, top + MIN_BOX_SIDE, height)];
  }
  const [x, y] = [clamp(dx, -left, width - right), clamp(dy, -top, height - bottom)];
  return [left + x, top + y, right + x, bottom + y];
}

/** `getState` gives the picture in hand. `onTap` gets the tapped object, if any, and the point; `onMove` a new box. */
export function handleCanvasInput(getState, onTap, onMove) {
  let press;
  const findObject = ({ target }) => getState().objects[target.closest("[data-index]")?.dataset.index];
  canvas.addEventListener("pointerdown", (event) => {
    const object = findObject(event);
    press = { event, object, box: object?.box, isResize: event.target.matches(".handle"), isDrag: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!press) return;
    const distance = Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY);
    press.isDrag ||= distance > DRAG_THRESHOLD_PIXELS;
    if (!press.isDrag || !press.object) return;
    const [start, end] = [press.event, event].map(toPicture);
    onMove(press.object, adjustBox(press.box, end.x - start.x, end.y - start.y, press.isResize, getState().size));
  });
  canvas.addEventListener("pointerup", (event) => {
    if (press && !press.isDrag) onTap(press.object, toPicture(event));
    press = null;
  });
  canvas.addEventListener("pointercancel", () => {
    press = null;
  });
  canvas.addEventListener("keydown", (event) => {
    const object = findObject(event);
    const step = { ArrowLeft: [-2, 0], ArrowRight: [2, 0], ArrowUp: [0, -2], ArrowDown: [0, 2] }[event.key];
    if (!object || !(step || ["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    if (step) onMove(object, adjustBox(object.box, ...step, event.shiftKey, getState().size));
    else onTap(object);
  });
}
