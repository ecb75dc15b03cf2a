// Check my set: choose the colours, copy the layouts, throw the dice, and see the result.

import { reportErrors, requestJson } from "../api.js";
import { createChoices, preserveFocus, renderColour, renderFace } from "../choice-buttons.js";
import { byId, createButton, html, setChildren } from "../dom.js";
import { startCamera } from "./camera.js";
import { drawLayout } from "./layout-diagram.js";

const BOARD_NAMES = { chessboard: "A chessboard", "five-by-five": "The printed 5 by 5 board" };

const options = (await reportErrors(() => requestJson("set-check"))) ?? (await new Promise(() => {}));
const colours = new Set(options.owned);
let boardId = options.boards[0];
let check;

const post = (path, body = {}) => requestJson(`set-check${path}`, { method: "POST", body: JSON.stringify(body) });
const paragraph = (text) => text && html("p", {}, text);
const createList = (items) =>
  items.length > 0 &&
  html(
    "ul",
    {},
    items.map((item) => html("li", {}, item)),
  );

/** A button that disables every action while `work` runs. The second click of a double click is ignored. */
function createAction(name, work, kind) {
  const onclick = async ({ detail }) => {
    if (detail > 1) return;
    const buttons = [...byId("actions").children];
    for (const button of buttons) button.disabled = true;
    await reportErrors(work, "step-problem");
    for (const button of buttons) button.disabled = false;
    if (!byId("step-problem").textContent) byId("actions").firstChild?.focus({ preventScroll: true });
  };
  return createButton(name, onclick, kind);
}

function showStep(title, content, actions, feedback = []) {
  if (byId("step").firstChild?.textContent !== title) scrollTo(0, 0);
  preserveFocus(() => setChildren(byId("step"), html("h2", {}, title), content));
  setChildren(byId("feedback"), feedback);
  setChildren(byId("actions"), actions);
}

function showStart() {
  const toggleColour = (colour) => {
    if (!colours.delete(colour)) colours.add(colour);
    showStart();
  };
  const chooseBoard = (id) => {
    boardId = id;
    showStart();
  };
  const start = async () => {
    check = await post("", { board: boardId, colours: [...colours] });
    showLayout(0);
  };
  const forget = async () => {
    if (!confirm("Forget what was learned about your set?")) return;
    await requestJson("set-check/profile", { method: "DELETE" });
    options.hasProfile = false;
    showStart();
  };
  const content = [
    paragraph(
      "In five minutes: copy three layouts, and throw some dice. You learn how well your table is read, and the companion learns your pieces' colours and sizes. Use the lamp that you play by.",
    ),
    html("h3", {}, "Every colour that you own"),
    createChoices("Colours", options.colours, (colour) => colours.has(colour), toggleColour, renderColour),
    html("h3", {}, "The board"),
    createChoices(
      "Board",
      options.boards,
      (id) => id === boardId,
      chooseBoard,
      (id) => BOARD_NAMES[id] ?? id,
    ),
    boardId !== "chessboard" && html("a", { href: `/api/print/${boardId}`, download: true }, "Print this board"),
    html("p", { class: "note" }, "The photos are kept under My pictures. Nothing leaves this machine."),
  ];
  const forgetButton = options.hasProfile && createAction("Forget the last check", forget, "quiet");
  showStep("Teach it your pyramids", content, [createAction("Start", start, "primary"), forgetButton]);
}

/** `photo` is the server's reading of layout `index`, once it has been photographed. */
function showLayout(index, photo) {
  const misreads = photo?.misreads ?? [];
  const diagram = drawLayout(
    check.board,
    check.layouts[index],
    misreads.map(({ cell }) => cell),
  );
  const takePhoto = async () => showLayout(index, await post(`/${check.id}/layouts/${index}`));
  const next = () => (index + 1 < check.layouts.length ? showLayout(index + 1) : showThrow(0, []));
  const summary = misreads.length
    ? "The camera reads the pink places differently. If you set one out wrongly, mend it and take the photo again."
    : "Every piece was read right.";
  showStep(
    `Layout ${index + 1} of ${check.layouts.length}`,
    [paragraph("Copy this onto your board, from any side. Then take your hands away."), diagram],
    photo
      ? [createAction("My board matches the layout", next, "primary"), createAction("Take it again", takePhoto)]
      : createAction("Take the photo", takePhoto, "primary"),
    photo && [
      paragraph(summary),
      createList(misreads.map(({ cell, expected, read }) => `${cell}: ${expected}, read as ${read}`)),
    ],
  );
}

/** `faces` are those tapped so far for throw `index`. `feedback` is about the throw before. */
function showThrow(index, faces, feedback = "") {
  const takePhoto = async () => {
    const { read, correct } = await post(`/${check.id}/throws/${index}`, { faces });
    const outcome = correct === faces.length ? "read right" : `read as ${read.join(", ") || "no dice"}`;
    if (index + 1 < options.throwCount) showThrow(index + 1, [], `That throw was ${outcome}.`);
    else await showResult();
  };
  const addFace = (face) => faces.length < options.maxDice && showThrow(index, [...faces, face]);
  const content = [
    paragraph("Throw your dice where you do in a game, with no others in view. Tap the face that each one shows."),
    createChoices("Faces", options.faces, (face) => faces.includes(face), addFace, renderFace),
    faces.length > 0 &&
      html(
        "div",
        { class: "row" },
        html("h3", {}, `You threw ${faces.join(", ")}`),
        createButton("Clear", () => showThrow(index, []), "quiet"),
      ),
  ];
  const actions = [createAction("Take the photo", takePhoto, "primary"), createAction("Skip the dice", showResult)];
  showStep(`Throw ${index + 1} of ${options.throwCount}`, content, actions, paragraph(feedback));
}

async function showResult() {
  const { verdict, stacks, before, after, dice, diceCorrect, advice, hasProfile } = await post(`/${check.id}/result`);
  check = null;
  options.hasProfile = hasProfile;
  const createScore = (id, count, total, text) => html("li", { id }, html("strong", {}, `${count} of ${total}`), text);
  const content = [
    html(
      "ul",
      { class: "scores" },
      createScore("score-before", before, stacks, hasProfile ? "stacks read right before" : "stacks read right"),
      hasProfile && createScore("score-after", after, stacks, "with what it has learned"),
      dice > 0 && createScore("score-dice", diceCorrect, dice, "dice read right"),
    ),
    paragraph(
      hasProfile
        ? "Every game now uses what it has learned. To keep the score fair, each photo was read with what the other two taught."
        : "Learning from these photos did not help, so the camera reads as it did out of the box.",
    ),
    advice.length > 0 && [html("h3", {}, "What to change"), createList(advice)],
  ];
  showStep(verdict, content, [
    html("a", { class: "button primary", href: "/" }, "Play"),
    createAction("Check again", showStart),
  ]);
}

addEventListener("beforeunload", (event) => check && event.preventDefault());
showStart();
await reportErrors(startCamera, "step-problem");
