// A past game, move by move. Each step is fetched as it is asked for, so a long game opens as fast as a short one.

import { postCommand, requestJson } from "./api.js";
import { formatDuration } from "./clock.js";
import { drawStaticDiagram } from "./diagram.js";
import { openDialog, runAndCloseDialog, runInDialog } from "./dialogs.js";
import { capitalize, createButton, html, setChildren, svg } from "./dom.js";
import { openNaming } from "./people.js";
import { openReview } from "./review.js";
import { createTranscriptButton } from "./transcript-export.js";
import { createVideoQuestions } from "./video-questions.js";

/** Opens game `id` at move `initialNumber`, or at its first question or its end. `onBack` reopens the list of games. */
export const openReplay = (id, catalogue, onBack, initialNumber) =>
  runInDialog(async () => {
    const game = await requestJson(`games/${id}/outline`).catch((error) => {
      if (error.status !== 400) throw error;
      const tools = html("div", { class: "row" }, createFileButtons(id, onBack));
      openDialog("Past game", html("div", { class: "options" }, html("p", { class: "problem" }, error.message), tools));
    });
    if (game) await showReplay(id, game, catalogue, onBack, initialNumber);
  });

async function showReplay(id, game, catalogue, onBack, initialNumber) {
  const about = catalogue.games.find((item) => item.id === game.game);
  const diagram = svg("svg", { class: "diagram", role: "img", "aria-label": "The position" });
  const [description, photo] = [html("div", { class: "step-description", "aria-live": "polite" }), html("div")];
  const slider = html("input", { type: "range", max: game.length, "aria-label": "Move", oninput: () => moveBy(0) });
  const goTo = (number) => moveBy(number - slider.valueAsNumber);
  const questions = await createVideoQuestions(id, goTo, (number) => openReplay(id, catalogue, onBack, number));
  let isFetching = false;

  function renderStep(number, step) {
    const src = `/api/games/${id}/pictures/${number}`;
    drawStaticDiagram(diagram, { ...game, ...step }, about);
    setChildren(
      description,
      html("p", {}, number ? `${number}. ${step.words}` : step.words),
      step.seconds != null && html("p", { class: "note" }, `${formatDuration(Math.floor(step.seconds))} into the film`),
      step.comments.map((comment) => html("p", { class: "comment", dir: "auto" }, comment)),
    );
    questions.showAt(number);
    const missing = html("p", { class: "note" }, "There is no picture of this.");
    setChildren(photo, step.pictured ? html("img", { src, alt: `The table after move ${number}` }) : missing);
  }

  // One request is in flight at a time, so a dragged slider skips intermediate steps.
  async function moveBy(by) {
    slider.valueAsNumber += by;
    if (isFetching) return;
    isFetching = true;
    await runInDialog(async () => {
      let number;
      while (number !== slider.valueAsNumber) {
        number = slider.valueAsNumber;
        renderStep(number, await requestJson(`games/${id}/steps/${number}`));
      }
    });
    isFetching = false;
  }

  const goToNextComment = () => {
    const currentNumber = slider.valueAsNumber;
    moveBy((game.commented.find((number) => number > currentNumber) ?? game.commented[0]) - currentNumber);
  };
  const name = () =>
    runInDialog(async () => {
      const { people } = await requestJson("games?to=0");
      const reopenReplay = () => openReplay(id, catalogue, onBack);
      openNaming(id, game.players.map(capitalize), game.names, { known: people, back: reopenReplay });
    });
  const resumeGame = () => runAndCloseDialog(() => postCommand("resume", { game: id }));
  const step = (label, by) =>
    html("button", { type: "button", "data-repeats": true, onclick: () => moveBy(by) }, label);
  const notes = Object.values(game.notes).filter(Boolean);

  await goTo(initialNumber ?? questions.first ?? game.length);
  openDialog(
    about.title,
    html(
      "div",
      { class: "replay" },
      notes.length > 0 && html("p", { class: "note" }, notes.join(" · ")),
      html("div", { class: "stepper" }, step("Previous", -1), slider, step("Next", 1)),
      description,
      questions.element,
      html("div", { class: "views" }, diagram, game.anyPictures && photo),
      html(
        "div",
        { class: "row" },
        game.over ? createButton("Reopen to correct", resumeGame) : createButton("Resume", resumeGame, "primary"),
        createButton("Review", () => openReview(id, about, (number) => openReplay(id, catalogue, onBack, number))),
        game.commented.length > 0 && createButton("Next comment", goToNextComment),
        createButton("Name the players", name),
        game.hasTranscript && createTranscriptButton(id),
        createFileButtons(id, onBack),
      ),
    ),
  );
  slider.focus();
}

function createFileButtons(id, onBack) {
  const deleteGame = () =>
    confirm("Delete this game and its replay's pictures?") &&
    runInDialog(() => postCommand("delete", { game: id }).then(() => onBack()));
  return [
    html("a", { class: "button", href: `/api/games/${id}/record`, download: true }, "Export"),
    createButton("Delete", deleteGame),
    createButton("All games", () => onBack(), "quiet"),
  ];
}
