// The name inputs, and the dialog that names the players of a game that has begun.

import { postCommand } from "./api.js";
import { openDialog, runAndCloseDialog, runInDialog } from "./dialogs.js";
import { capitalize, html } from "./dom.js";

/** Returns an input for each of `labels`, filled from `names`, with `known` as suggestions. */
export const createNameInputs = (labels, names, known = []) => [
  labels.map((label, side) =>
    html(
      "label",
      {},
      label,
      html("input", {
        name: `name-${side}`,
        value: names[side] ?? "",
        list: known.length > 0 && "known-people",
        maxlength: 40,
        dir: "auto",
        autocomplete: "off",
        spellcheck: "false",
      }),
    ),
  ),
  known.length > 0 &&
    html(
      "datalist",
      { id: "known-people" },
      known.map((value) => html("option", { value })),
    ),
];

export const getSeatLabel = ({ seat }) => capitalize(seat);

export const readNames = (form) => [...form.querySelectorAll("[name^=name-]")].map((input) => input.value);

/** Opens an input for each of `seats`. After saving it calls `back`, or closes if there is none. */
export function openNaming(gameId, seats, names, { known, back: onBack } = {}) {
  const onsubmit = (event) => {
    event.preventDefault();
    const postNames = () => postCommand("name-players", { game: gameId, names: readNames(event.target) });
    return onBack ? runInDialog(() => postNames().then(onBack)) : runAndCloseDialog(postNames);
  };
  const saveButton = html("button", { class: "primary" }, "Save the names");
  openDialog(
    "Names",
    html("form", { class: "options names", onsubmit }, createNameInputs(seats, names, known), saveButton),
  );
}
