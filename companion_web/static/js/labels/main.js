// The label editor: steps through the kept pictures, saves corrections, and packs the reviewed ones.

import { reportErrors, requestJson } from "../api.js";
import { preserveFocus } from "../choice-buttons.js";
import { byId } from "../dom.js";
import { computeViewBox, drawCanvas, getCorners, handleCanvasInput } from "./canvas.js";
import { drawInspector } from "./inspector.js";

const ZOOM_MARGIN = 0.06;
const DEFAULT_BOX_SHARE = 1 / 30;

const listing = (await reportErrors(() => requestJson("labels"), "list-problem")) ?? { images: [], errors: [] };
const { images } = listing;
let state;

const serializeEdits = () => JSON.stringify([state.objects, byId("complete").checked]);
const hasUnsavedEdits = () => images.length > 0 && state && state.saved !== serializeEdits();

async function openImage(index) {
  byId("empty").hidden = images.length > 0;
  byId("editor").hidden = byId("give-back").hidden = !images.length;
  if (!images.length) return;
  const image = images[(index + images.length) % images.length];
  const labels = await requestJson(`labels/${image.id}`);
  state = { ...labels, image, url: `/api/labels/${image.id}/picture`, selected: null, level: 0 };
  byId("complete").checked = labels.complete;
  state.saved = serializeEdits();
  updateZoom();
}

/** Shows the board and the boxes, or else the whole picture. */
function updateZoom() {
  const { corners, objects, size } = state;
  const points = [...(corners ?? []), ...objects.flatMap(({ box }) => getCorners(box))];
  state.viewBox = corners && !byId("whole").checked ? computeViewBox(points, ZOOM_MARGIN, size) : [0, 0, ...size];
  byId("whole").closest("label").hidden = !corners;
  draw();
}

function draw() {
  const { image } = state;
  const remaining = images.filter(({ reviewed }) => !reviewed).length;
  const packable = images.filter((each) => each.packable).length;
  const progress = remaining ? `${remaining} left to check` : "All are checked";
  byId("position").textContent =
    `${images.indexOf(image) + 1} of ${images.length}${image.reviewed ? ", checked" : ""}: ${image.name}. ${progress}.`;
  byId("packable").textContent = `the ${packable} checked ${packable === 1 ? "picture" : "pictures"} of a board`;
  byId("disputed").hidden = !image.disputed;
  preserveFocus(() => {
    drawCanvas(state);
    drawInspector(state, listing, edit);
  });
}

function edit(change) {
  change();
  draw();
}

/** Returns the object after `object` among those whose boxes contain the point, so that repeated taps reach each. */
function findNextOverlapping(object, { x, y }) {
  const hits = state.objects.filter(({ box }) => box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3]);
  return hits[(hits.indexOf(object) + 1) % hits.length] ?? object;
}

/** Selects the `tapped` object. A tap elsewhere deselects, or adds a box the size of the nearest one at `point`. */
function handleTap(tapped, point) {
  const object = tapped && tapped === state.selected && point ? findNextOverlapping(tapped, point) : tapped;
  if (object || state.selected) return edit(() => Object.assign(state, { selected: object, level: 0 }));
  const { x, y } = point;
  const [width, height] = state.size;
  if (x < 0 || y < 0 || x > width || y > height) return;
  const distance = ({ box }) => Math.hypot(box[0] - x, box[1] - y);
  const [nearest] = [...state.objects].sort((a, b) => distance(a) - distance(b));
  const [left, top, right, bottom] = nearest?.box ?? [0, 0, width * DEFAULT_BOX_SHARE, width * DEFAULT_BOX_SHARE];
  const [dx, dy] = [(right - left) / 2, (bottom - top) / 2];
  const box = [Math.max(x - dx, 0), Math.max(y - dy, 0), Math.min(x + dx, width), Math.min(y + dy, height)];
  const added = { kind: "stack", box, pose: "upright", pieces: [{ size: null, colour: null }], sources: [] };
  state.objects.push(added);
  edit(() => Object.assign(state, { selected: added, level: 0 }));
}

async function saveLabels() {
  const { image, revision, objects } = state;
  const body = JSON.stringify({ revision, objects, complete: byId("complete").checked });
  const { packable } = await requestJson(`labels/${image.id}`, { method: "PUT", body });
  Object.assign(image, { reviewed: true, disputed: false, packable });
  const index = images.indexOf(image);
  const next = [...images.slice(index), ...images].find(({ reviewed }) => !reviewed);
  await openImage(next ? images.indexOf(next) : index);
}

async function deleteImage() {
  if (!confirm("Delete this picture for good?")) return;
  const index = images.indexOf(state.image);
  await requestJson(`labels/${state.image.id}`, { method: "DELETE" });
  images.splice(index, 1);
  await openImage(index);
}

async function stepImage(step) {
  if (!hasUnsavedEdits() || confirm("Leave this picture without saving your corrections?")) {
    await openImage(images.indexOf(state.image) + step);
  }
}

async function downloadPack(form) {
  const body = JSON.stringify(Object.fromEntries(new FormData(form)));
  const response = await fetch("/api/labels/pack", { method: "POST", body });
  if (!response.ok) throw new Error((await response.json()).error);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: "pyramid-pictures.zip" }).click();
}

const actions = { save: saveLabels, delete: deleteImage, previous: () => stepImage(-1), next: () => stepImage(1) };
for (const [id, action] of Object.entries(actions)) {
  byId(id).addEventListener("click", async ({ detail }) => {
    // The second click of a double click would mark the next picture as checked unseen.
    if (id === "save" && detail > 1) return;
    byId(id).disabled = true;
    await reportErrors(action, "editor-problem");
    byId(id).disabled = false;
  });
}
byId("whole").addEventListener("change", updateZoom);
byId("pack").addEventListener("submit", (event) => {
  event.preventDefault();
  reportErrors(() => downloadPack(event.target), "pack-problem");
});
addEventListener("beforeunload", (event) => hasUnsavedEdits() && event.preventDefault());
handleCanvasInput(
  () => state,
  handleTap,
  (object, box) => edit(() => Object.assign(state, { selected: Object.assign(object, { box }) })),
);
byId("home").hidden = byId("delete").hidden = Boolean(listing.standalone);
if (listing.errors.length) byId("list-problem").textContent = `Left out: ${listing.errors.slice(0, 5).join(" ")}`;
await reportErrors(() => openImage(0), "editor-problem");
