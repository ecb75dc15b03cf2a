// The dialog that shows the roll for who starts.

import { postCommand, reportErrors } from "./api.js";
import { openDialog } from "./dialogs.js";
import { drawDie } from "./die.js";
import { html } from "./dom.js";

export async function openRollOff(moment) {
  const result = await reportErrors(() => postCommand("roll-off", { moment }));
  if (!result) return;
  const createRollFigure = ({ name, face }) =>
    html("figure", {}, drawDie(face), html("figcaption", {}, `${name} rolls ${face}`));
  openDialog(
    `${result.rolls[result.winner].name} starts`,
    html("div", { class: "dice" }, result.rolls.map(createRollFigure)),
  );
}
