// The dialogs for resigning and for agreeing a draw. Neither depends on the position, so a bot may move meanwhile.

import { postCommand } from "./api.js";
import { closeDialog, openDialog, runAndCloseDialog } from "./dialogs.js";
import { createButton, html } from "./dom.js";

export function openResigning({ players, savedAs }) {
  const stillIn = players.filter((player) => player.withdrawal);
  const playsOn = stillIn.some((player) => !player.withdrawalEnds);
  const createResignButton = ({ name, seat, withdrawalEnds }) =>
    createButton(`${name} ${withdrawalEnds ? "resigns" : "leaves the game"}`, () =>
      runAndCloseDialog(() => postCommand("resign", { game: savedAs, seat })),
    );
  const consequence = playsOn
    ? [html("span", { class: "tag" }, "House rule"), " The others play on, and the diagram shows what to take off."]
    : "That ends the game.";
  openDialog(
    "Who gives up?",
    html(
      "div",
      { class: "options" },
      html("p", {}, consequence),
      stillIn.map(createResignButton),
      createButton("Play on", closeDialog, "primary"),
    ),
  );
}

export function openDrawOffer({ savedAs }) {
  const submitDraw = () => runAndCloseDialog(() => postCommand("draw", { game: savedAs }));
  openDialog(
    "Does everyone agree to a draw?",
    html(
      "div",
      { class: "row" },
      createButton("Play on", closeDialog, "primary"),
      createButton("Agree a draw", submitDraw, "danger"),
    ),
  );
}
