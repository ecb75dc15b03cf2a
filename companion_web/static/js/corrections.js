// The controls that overrule the referee: take back, redo, correct a move, and report the real position.

import { postCommand, reportErrors, sendCommand } from "./api.js";
import { createCorrectionPicker } from "./correction-picker.js";
import { openDialog, runAndCloseDialog } from "./dialogs.js";
import { byId, createButton, html } from "./dom.js";
import { openEditor } from "./editor.js";
import { openReport } from "./misread-report.js";
import { showEarlierMoves } from "./score.js";

const editButton = createButton("Edit the position", () => openEditor(), "quiet");
byId("typed").after(editButton);
const redoButton = createButton("Redo", () => sendCommand("redo", { moment: game.moment }), "quiet");
// Redo has its own row, so that it never replaces Take back under a finger.
editButton.before(redoButton);

let game;

export function offerCorrections(latest) {
  game = latest;
  byId("take-back").hidden = !game.lastChoice;
  redoButton.hidden = !game.redo;
  redoButton.textContent = `Redo to move ${game.redo}`;
  editButton.hidden = game.stage === "over";
}

byId("take-back").addEventListener("click", () =>
  sendCommand("take-back", { moment: game.moment, number: game.lastChoice }),
);

byId("moves").addEventListener("click", (event) => {
  const move = event.target.closest("[data-number]")?.dataset;
  if (move) openCorrection(game, Number(move.number), move.words);
});

byId("earlier-moves").addEventListener("click", async () => {
  const all = await sendCommand("moves", { moment: game.moment });
  if (all) showEarlierMoves(all.moves, game.players);
});

export async function openMisread(moment) {
  const offered = await sendCommand("misread", { moment });
  if (!offered) return;
  const submitMisread = (answer) => runAndCloseDialog(() => postCommand("misread", { moment, ...answer }));
  const picker = await createCorrectionPicker(
    () => moment,
    null,
    (notation) => submitMisread({ notation }),
  );
  openDialog(
    "What happened?",
    createOptionList(
      offered.options
        .filter((text) => !picker.labels.includes(text))
        .map((text) => createButton(text, () => submitMisread({ words: text }))),
      picker.element,
      createNotationForm((notation) => submitMisread({ notation })),
      createButton("Report a misread", openReport, "quiet"),
    ),
  );
}

export async function openDrift(moment) {
  const offered = await sendCommand("follow-table", { moment });
  if (!offered) return;
  const createFollowButton = (text) =>
    createButton(text, () => runAndCloseDialog(() => postCommand("follow-table", { moment, words: text })));
  const takeTable = () => {
    byId("dialog").close();
    openEditor(true);
  };
  openDialog(
    "Follow the table",
    createOptionList(
      html("p", {}, offered.options.length ? "Is this what happened?" : "No legal moves were found that lead there."),
      offered.options.map(createFollowButton),
      createButton("Go on from the table as it stands", takeTable),
      createButton("No, we will move the pieces", () => byId("dialog").close()),
    ),
  );
}

async function openCorrection({ moment, length, savedAs }, number, recorded) {
  // Later moves, such as a bot's, leave the correction valid. A change to this move makes it stale.
  const isUnchanged = () =>
    game.savedAs === savedAs && game.moves.some((move) => move.number === number && move.words === recorded);
  const getMoment = () => (isUnchanged() ? game.moment : moment);
  const offered = await sendCommand("correct", { moment, number });
  if (!offered) return;
  const submitCorrection = (notation) =>
    reportErrors(async () => {
      const { lost } = await postCommand("correct", { moment: getMoment(), number, notation });
      if (!lost) return byId("dialog").close();
      const lossText = lost === 1 ? "The last move no longer holds" : `The last ${lost} moves no longer hold`;
      const correctAndDrop = () =>
        runAndCloseDialog(() => postCommand("correct", { moment: getMoment(), number, notation, sure: true }));
      openDialog(
        "Drop later moves?",
        createOptionList(
          html("p", {}, `${lossText} after ${notation}.`),
          createButton("Correct and drop", correctAndDrop),
        ),
      );
    }, "dialog-problem");
  const laterCount = length - number;
  const takeBack = () => runAndCloseDialog(() => postCommand("take-back", { moment: getMoment(), number }));
  const confirmTakeBack = () =>
    openDialog(
      `Take back ${laterCount + 1} moves?`,
      createOptionList(
        html("p", {}, `The game goes back to before move ${number}.`),
        createButton("Keep them", () => byId("dialog").close(), "primary"),
        createButton(`Take back ${laterCount + 1} moves`, takeBack, "danger"),
      ),
    );
  const picker = await createCorrectionPicker(getMoment, number, submitCorrection);
  const others = offered.options.filter(
    ([text, notation]) => !picker.labels.includes(text) && !(picker.roll && notation.startsWith("roll")),
  );
  openDialog(
    `Correct move ${number}`,
    createOptionList(
      html("p", {}, `Recorded: ${recorded}. What was it really?`),
      picker.element,
      others.map(([text, notation]) => createButton(text, () => submitCorrection(notation))),
      createNotationForm(submitCorrection),
      laterCount
        ? createButton(`Take it back, and the ${laterCount} after it`, confirmTakeBack, "danger")
        : createButton("Take it back", takeBack),
    ),
  );
}

const createOptionList = (...children) => html("div", { class: "options" }, children);

function createNotationForm(onNotation) {
  const label = "Or type the move";
  const input = html("input", { "aria-label": label, placeholder: label, autocapitalize: "none", required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    onNotation(input.value);
  };
  return html("form", { class: "typed", onsubmit }, input, html("button", {}, "Use it"));
}
