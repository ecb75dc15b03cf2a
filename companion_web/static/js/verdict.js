// The verdict banner and its buttons.

import { reportErrors, sendCommand } from "./api.js";
import { reopenBrowserCamera } from "./browser-camera.js";
import { openDrift, openMisread } from "./corrections.js";
import { byId, createButton, html, setChildren, skipUnchanged, svg } from "./dom.js";
import { openEditor } from "./editor.js";
import { openRollOff } from "./roll-off.js";

const MAX_RESTORE_STEPS = 3;

const SIGNS = {
  setup: "M50 30 66 64H34Z",
  ready: "M42 34 66 50 42 66Z",
  legal: "M33 51 45 63 67 38",
  corrected: "M33 51 45 63 67 38",
  allowed: "M38 69V33H65L57 43 65 53H38",
  paused: "M42 37V63M58 37V63",
  illegal: "M37 37 63 63M63 37 37 63",
  restored: "M44 33 33 44 44 55M34 44H55a10 10 0 0 1 0 21H48",
  unfinished: "M34 50h.1M50 50h.1M66 50h.1",
  unsure: "M40 41a10 10 0 1 1 15 9q-5 3-5 7M50 69h.1",
  blind: "M50 32V54M50 68h.1",
  over: "M33 62 31 40 42 49 50 34 58 49 69 40 67 62Z",
};

// The label, description and icon of each button that overrules the referee.
const OVERRULINGS = {
  allow: ["Allow it", "We bend the rule", "M4 13 9 18 20 6"],
  follow: ["The table is right", "The page lost track", "M4 6 11 12 4 18ZM13 6 20 12 13 18Z"],
  misread: ["You misread that", "The camera saw wrong", "M2 12Q12 1 22 12Q12 23 2 12ZM12 12h.1M4 21 20 3"],
};

function createOverruleButton(kind, onclick) {
  const [label, description, sign] = OVERRULINGS[kind];
  return html(
    "button",
    { type: "button", class: "aside overrule", "aria-label": label, title: description, onclick },
    svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: sign })),
    html("span", {}, label, html("small", {}, description)),
  );
}

export function showVerdict(game, camera) {
  const { headline, arrows, choices, moment, stage, nearlySetUp, putBackTo, mayBeMisread, drifted } = game;
  const hasNoBoard = stage === "setup" && !camera?.view.corners;
  renderHeadline(headline, arrows, game.said);
  const actions = { length: game.length, choices, moment, stage, nearlySetUp, putBackTo, mayBeMisread, drifted };
  const { allowable, mayStartFromTable, foulThatStands, otherGames } = game;
  const more = { allowable, mayStartFromTable, foulThatStands, otherGames, mayBeNewGame: game.mayBeNewGame };
  drawButtons({ ...actions, ...more }, headline.tone, game.mayRollOff, camera?.kind, hasNoBoard);
}

const renderHeadline = skipUnchanged(({ tone, title, text, next }, arrows) => {
  byId("play").dataset.tone = tone;
  byId("sign").setAttribute("d", SIGNS[tone]);
  byId("verdict-title").textContent = title;
  byId("verdict-text").textContent = text;
  byId("verdict-next").textContent = next;
  // A longer list is easier to follow on the diagram.
  const steps = arrows.length > MAX_RESTORE_STEPS ? [] : arrows.filter((arrow) => !text.includes(arrow.words));
  setChildren(
    byId("restore-steps"),
    steps.map((arrow) => html("li", {}, arrow.words)),
  );
});

/** Starts from the camera's reading. A game with moves, or an invalid position, opens the editor instead. */
async function startFromTable(moment, length) {
  const answer = length ? null : await sendCommand("start-from-table", { moment });
  if (!answer?.started) openEditor(true);
}

const drawButtons = skipUnchanged((actions, tone, mayRollOff, camera, hasNoBoard) => {
  const { length, choices, moment, stage, nearlySetUp, putBackTo, mayBeMisread, drifted } = actions;
  const { allowable, mayStartFromTable, foulThatStands, otherGames } = actions;
  const undoneMoves = putBackTo === length ? `move ${length}` : `moves ${putBackTo} to ${length}`;
  const demo = camera === "demo";
  const tryAgain = () => (camera === "browser" ? reportErrors(reopenBrowserCamera) : sendCommand("camera"));
  const newGame = createButton("New game", () => sendCommand("leave"));
  setChildren(
    byId("verdict-buttons"),
    !demo && actions.mayBeNewGame && createButton("It is a new game", () => sendCommand("rematch")),
    choices.map((label, index) => createButton(label, () => sendCommand("answer", { moment, index }))),
    stage === "paused" && createButton("Play on", () => sendCommand("pause", { paused: false })),
    putBackTo &&
      createButton(`Take back ${undoneMoves}`, () => sendCommand("take-back", { moment, number: putBackTo })),
    otherGames.map(({ id, title, start }) =>
      createButton(`Play ${title}`, () => sendCommand("start", { ...start, game: id, camera: null })),
    ),
    foulThatStands &&
      !putBackTo &&
      createButton("Take the foul back", () => sendCommand("take-back", { moment, number: foulThatStands }), "aside"),
    !demo && allowable && createOverruleButton("allow", () => sendCommand("allow", { moment, notation: allowable })),
    !demo && drifted && !putBackTo && createOverruleButton("follow", () => openDrift(moment)),
    !demo && mayBeMisread && tone !== "blind" && createOverruleButton("misread", () => openMisread(moment)),
    nearlySetUp && createButton("It is all in place: start", () => sendCommand("start-anyway", { moment })),
    !demo && mayStartFromTable && createButton("Start from this table", () => startFromTable(moment, length), "aside"),
    tone === "ready" && mayRollOff && !demo && createButton("Roll to see who starts", () => openRollOff(moment)),
    demo && (tone === "blind" || stage === "over") && [createButton("Watch again", () => sendCommand("demo")), newGame],
    !demo && stage === "over" && [createButton("Rematch", () => sendCommand("rematch")), newGame],
    !demo && tone === "blind" && createButton("Try again", tryAgain),
    !demo &&
      (tone === "blind" || hasNoBoard) &&
      createButton("Play by tapping", () => sendCommand("camera", { camera: "" })),
  );
});
