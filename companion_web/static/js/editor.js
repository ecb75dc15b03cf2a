// Edits a draft of the position on the diagram. The server validates it.

import { postCommand, reportErrors, sendCommand } from "./api.js";
import { byId, capitalize, createButton, html, setChildren, svg } from "./dom.js";
import { groupBy } from "./group-by.js";
import { drawStack } from "./pyramid.js";

const SIZES = [1, 2, 3];
const SPARE_COLOURS = ["black", "white", "clear", "pink", "orange", "cyan", "purple", "green", "yellow", "blue", "red"];
const REBASED_NOTICE =
  "The game changed while you were editing. The board shows that too, so check it before you play on.";
const CONFLICT_NOTICE =
  "The game changed the very places that you were editing, so the editor has started again from there.";

const controls = html("div", { class: "controls" });
const problem = html("p", { class: "problem", id: "editor-problem", role: "alert" });
const panel = html("div", { id: "editor", hidden: true }, controls, problem);
byId("turn").prepend(panel);

let game;
let pieceNames;
let onChange;
/**
 * The draft that the server `offered` at a `moment`, with the edits since. It also holds the editor's selection: the
 * kind of piece that a tap is `adding`, or the `picked` cell and its `held` pieces.
 */
let draft;

export const isEditing = () => Boolean(draft);

export function updateEditorGame(latest, about, redraw) {
  const isAnotherGame = latest.moment.split(":")[0] !== game?.moment.split(":")[0];
  const moved = latest.moment !== game?.moment;
  [game, pieceNames, onChange] = [latest, about.piece_names, redraw];
  if (draft && (isAnotherGame || game.stage === "over")) setDraft(null);
  if (draft && moved) rebaseDraft();
}

/** Reapplies the edits to the current position, so that submitting the draft does not undo later moves. */
async function rebaseDraft() {
  const { moment } = game;
  const offered = await postCommand("edit", { moment, seen: draft.seen }).catch(() => null);
  if (!(offered && draft && moment === game.moment)) return;
  const [edited, moved] = [draft, offered].map(({ pieces }) => findChangedCells(draft.offered.pieces, pieces));
  if (!moved.length && offered.turn === draft.offered.turn) return Object.assign(draft, { moment });
  const hasConflict = edited.some((cell) => moved.includes(cell));
  const isEdited = ({ cell }) => !hasConflict && edited.includes(cell);
  const pieces = [...offered.pieces.filter((piece) => !isEdited(piece)), ...draft.pieces.filter(isEdited)];
  const turn = draft.turn === draft.offered.turn ? offered.turn : draft.turn;
  setDraft({
    ...offered,
    offered,
    moment,
    seen: draft.seen,
    pieces,
    turn,
    held: [],
    notice: hasConflict ? CONFLICT_NOTICE : REBASED_NOTICE,
  });
}

const getPieceKey = ({ size, side, colour, points, lying }) => [size, side, colour, points, lying || null].join();

function findChangedCells(before, after) {
  const listKeysOn = (pieces, cell) => pieces.filter((piece) => piece.cell === cell).map(getPieceKey);
  const isChanged = (cell) => String(listKeysOn(before, cell).sort()) !== String(listKeysOn(after, cell).sort());
  return [...before, ...after].map(({ cell }) => cell).filter(isChanged);
}

/** Opens the editor with `edits` applied, on the camera's reading if `seen` and otherwise on the position. */
export async function openEditor(seen = false, edits = {}) {
  const { moment } = game;
  const offered = await sendCommand("edit", { moment, seen });
  if (!offered) return edits.onClose?.();
  setDraft({ ...offered, offered, moment, seen, held: [], ...edits });
  if (moment !== game.moment) rebaseDraft();
  byId("diagram").querySelector("[tabindex='0']").focus();
}

/** Returns the game and the choice that the diagram draws for the draft. */
export function getDraftView() {
  const table = {};
  for (const [cell, pieces] of groupBy(draft.pieces, (piece) => piece.cell)) {
    const stacks = [...groupBy(pieces, (piece) => (draft.ways.length ? piece : piece.side)).values()];
    table[cell] = stacks.map((item) => ({
      pieces: [...item].sort((a, b) => b.size - a.size).map(addColour),
      pose: item[0].lying || item[0].points ? "lying" : "upright",
      points: item[0].points,
    }));
  }
  const drawn = { ...game, table, lastCells: [], disputed: [], arrows: [], contests: [] };
  return [drawn, { picked: draft.picked ? [draft.picked] : [], targets: [] }];
}

export function editCell(cell) {
  const { pieces, adding, picked, held } = draft;
  if (adding) return commitPieces([...pieces, { ...adding, cell, lying: false }]);
  const others = pieces.filter((piece) => !held.includes(piece));
  if (picked) return commitPieces([...others, ...held.map((piece) => ({ ...piece, cell }))]);
  if (getPiecesOn(cell).length) setDraft({ ...draft, picked: cell, held: getPiecesOn(cell) });
}

const getPiecesOn = (cell) => draft.pieces.filter((piece) => piece.cell === cell);

const commitPieces = (pieces) => setDraft({ ...draft, ...restackPieces(pieces), picked: null, held: [] });

/** Returns the new top `pieces` and those `beneath`, in a game where only the top of each stack is edited. */
function restackPieces(pieces) {
  if (!draft.beneath) return { pieces };
  const all = [...draft.beneath, ...pieces];
  const tops = [...groupBy(all, (piece) => piece.cell).values()].map((stacked) => stacked.at(-1));
  return { pieces: tops, beneath: all.filter((piece) => !tops.includes(piece)) };
}

function addColour({ size, side, colour }) {
  const isUnused = (spare) => !game.players.some(({ colours }) => colours.includes(spare));
  return { size, colour: colour ?? game.players[side]?.colours[0] ?? SPARE_COLOURS.find(isUnused) };
}

function getPieceName({ size, side, colour }) {
  const owner = colour ? capitalize(colour) : (game.players[side]?.name ?? (draft.ownedByColour && "Spare"));
  return [owner, pieceNames[size]].filter(Boolean).join(" ");
}

/** Returns the sides whose pieces can be added, or the colours in a game where those have no owner. */
function listOwners() {
  const { ownedByColour, spareSide, colours } = draft;
  if (colours.length) return colours.map((colour) => ({ side: spareSide, colour }));
  const sides = [...(ownedByColour ? game.players.keys() : []), ...(spareSide === null ? [] : [spareSide])];
  return sides.map((side) => ({ side }));
}

/** Returns the controls for the pose and direction of the held pieces, in a game that has those. */
function createPoseControls() {
  const { pieces, held, lyingName, ways } = draft;
  if (!held.length) return null;
  const changeHeld = (changes) =>
    commitPieces(pieces.map((piece) => (held.includes(piece) ? { ...piece, ...changes } : piece)));
  const [{ lying, points = "" }] = held;
  const createDirectionOption = (value) =>
    html("option", { value, selected: value === points }, value ? `Points ${value}` : "Upright");
  const onchange = (event) => changeHeld({ points: event.target.value });
  return [
    lyingName && createButton(`${lying ? "Not" : "Make it"} a ${lyingName}`, () => changeHeld({ lying: !lying })),
    ways.length > 0 &&
      html("select", { "aria-label": "Direction", onchange }, ["", ...ways].map(createDirectionOption)),
  ];
}

function setDraft(newDraft) {
  const onClose = newDraft ? null : draft?.onClose;
  draft = newDraft;
  problem.textContent = "";
  panel.hidden = !draft;
  const focused = [...controls.querySelectorAll("button, select")].indexOf(document.activeElement);
  setChildren(controls, draft && drawControls());
  controls.querySelectorAll("button, select")[focused]?.focus({ preventScroll: true });
  onChange();
  onClose?.();
}

function drawControls() {
  const { pieces, adding, picked, held, scoredPlace, notice } = draft;
  const createAddButton = (piece) => {
    const isSelected = Boolean(adding) && getPieceKey(adding) === getPieceKey(piece);
    const toggleAdding = () => setDraft({ ...draft, adding: isSelected ? null : piece, picked: null, held: [] });
    return createPieceButton(piece, `Add ${getPieceName(piece)}`, isSelected, toggleAdding);
  };
  const createTray = (owner) =>
    html(
      "div",
      { class: "tray" },
      SIZES.map((size) => createAddButton({ size, ...owner })),
    );
  const createHoldButton = (piece) => {
    const others = held.filter((item) => item !== piece);
    const toggleHeld = () => setDraft({ ...draft, held: held.includes(piece) ? others : [...others, piece] });
    return createPieceButton(piece, `${getPieceName(piece)} on ${picked}`, held.includes(piece), toggleHeld);
  };
  const removeHeld = () => commitPieces(pieces.filter((piece) => !held.includes(piece)));
  const createTurnOption = ({ name }, side) => html("option", { selected: side === draft.turn }, `${name} to play`);
  const onchange = (event) => setDraft({ ...draft, turn: event.target.selectedIndex });
  return [
    html("h2", {}, "Edit the position"),
    notice && html("p", { id: "editor-notice" }, html("strong", {}, notice)),
    html("p", { class: "note" }, getInstruction()),
    html("div", { class: "row" }, listOwners().map(createTray)),
    picked &&
      html(
        "div",
        { class: "row" },
        getPiecesOn(picked).map(createHoldButton),
        createPoseControls(),
        createButton("Remove", removeHeld),
      ),
    scoredPlace &&
      createButton(`${capitalize(scoredPlace)}: ${getPiecesOn(scoredPlace).length}`, () => editCell(scoredPlace)),
    html(
      "div",
      { class: "row" },
      html("select", { "aria-label": "Whose turn", onchange }, game.players.map(createTurnOption)),
      createButton("Play from here", submitDraft, "primary"),
      createButton("Cancel", () => setDraft(null), "quiet"),
    ),
  ];
}

function getInstruction() {
  if (draft.adding) return `Each tap on the board adds a ${getPieceName(draft.adding)}. Tap its button again to stop.`;
  if (draft.picked) return "Tap where the marked pieces go, or remove them.";
  return "Tap a piece on the board to move or remove it, or choose one here to add.";
}

function createPieceButton(piece, label, pressed, onclick) {
  const drawn = drawStack({ pieces: [addColour(piece)] }, () => game.players[piece.side]?.mark);
  return html(
    "button",
    { type: "button", class: "piece", "aria-label": label, title: label, "aria-pressed": String(pressed), onclick },
    svg("svg", { viewBox: "-25 -25 50 50", "aria-hidden": "true" }, drawn),
  );
}

const submitDraft = () =>
  reportErrors(async () => {
    await postCommand("edit", { moment: draft.moment, pieces: draft.pieces, turn: draft.turn });
    setDraft(null);
  }, "editor-problem");
