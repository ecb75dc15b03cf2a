// The controls for the selected box.

import { createChoices, renderColour, renderFace, SIZES } from "../choice-buttons.js";
import { byId, capitalize, createButton, html, setChildren, svg } from "../dom.js";
import { computeViewBox, describeObject, getCorners } from "./canvas.js";

const KINDS = { upright: ["stack", "upright"], lying: ["stack", "lying"], die: ["die"], unreadable: ["ignored"] };
const MAX_STACK_HEIGHT = 12;

/** `edit` runs a function that changes `state`, and then redraws. */
export function drawInspector(state, choices, edit) {
  const { selected } = state;
  const remove = () =>
    edit(() => Object.assign(state, { objects: state.objects.filter((each) => each !== selected), selected: null }));
  if (!selected) {
    const help = "Tap a box to correct it, or a piece that has none to add one. Drag a box to move it.";
    return setChildren(byId("inspector"), html("p", {}, help));
  }
  const setKind = (name) => {
    const [kind, pose] = KINDS[name];
    // Its `sources` index the list of its old kind.
    if (kind !== selected.kind) Object.assign(selected, { sources: [], face: null, pieces: [] });
    if (kind === "stack" && !selected.pieces.length) selected.pieces.push({ size: null, colour: null });
    Object.assign(selected, { kind, pose: pose ?? null });
  };
  const isKind = (name) => KINDS[name][0] === selected.kind && (KINDS[name][1] ?? null) === selected.pose;
  setChildren(
    byId("inspector"),
    svg(
      "svg",
      {
        class: "close-up",
        viewBox: computeViewBox(getCorners(selected.box), 0.15, state.size).join(" "),
        "aria-hidden": "true",
      },
      svg("image", { href: state.url, width: state.size[0], height: state.size[1] }),
    ),
    html("h2", {}, capitalize(describeObject(selected))),
    createChoices("Kind", Object.keys(KINDS), isKind, (name) => edit(() => setKind(name))),
    selected.kind === "die" && createField("Face", selected, "face", choices.faces, edit, renderFace),
    selected.kind === "stack" && createStackControls(state, choices, edit),
    html(
      "div",
      { class: "row" },
      createButton("Done", () => edit(() => Object.assign(state, { selected: null }))),
      createButton("Remove this box", remove, "danger"),
    ),
  );
}

const createField = (name, target, key, values, edit, render) =>
  createChoices(
    name,
    values,
    (value) => target[key] === value,
    (value) => edit(() => Object.assign(target, { [key]: value })),
    render,
  );

function createStackControls(state, choices, edit) {
  const { pieces } = state.selected;
  const level = Math.min(state.level, pieces.length - 1);
  const levelNames = pieces.map((_, index) => (index ? `level ${index + 1}` : "bottom"));
  const selectLevel = (name) => edit(() => Object.assign(state, { level: levelNames.indexOf(name) }));
  const addPiece = () => edit(() => Object.assign(state, { level: pieces.push({ size: null, colour: null }) - 1 }));
  return [
    pieces.length > 1 && createChoices("Piece", levelNames, (name) => name === levelNames[level], selectLevel),
    createField("Size", pieces[level], "size", SIZES, edit),
    createField("Colour", pieces[level], "colour", choices.colours, edit, renderColour),
    html(
      "div",
      { class: "row" },
      pieces.length < MAX_STACK_HEIGHT && createButton("Add a piece on top", addPiece),
      pieces.length > 1 && createButton("Remove this piece", () => edit(() => pieces.splice(level, 1))),
    ),
  ];
}
