// Enters moves on the star map: handles its taps, and draws the prompt and the buttons beside it.

import { byId, createButton, html } from "./dom.js";
import { buildMenu } from "./star-map-menu.js";

const MAX_NAME_LENGTH = 24;

let moment;
let selection = {};
let menu;
let handlers;

/**
 * Returns the menu for `game`, or null if no move can be entered on a star map. `newHandlers` has `play`, which takes a
 * notation, and `redraw`.
 */
export function updateStarMapMenu(game, newHandlers) {
  if (game.moment !== moment) selection = {};
  [moment, handlers] = [game.moment, newHandlers];
  menu = game.scene?.play && game.offers ? { ...buildMenu(game.scene, selection), isInteractive: true } : null;
  return menu;
}

function follow(result) {
  if (result.notation) return handlers.play(result.notation);
  selection = result.selection;
  handlers.redraw();
}

byId("diagram").addEventListener("click", ({ target }) => {
  const result = menu?.results[target.closest("[data-tap]")?.dataset.tap];
  if (result) follow(result);
});

export function createStarMapPanel({ prompt, trail, buttons, renamed }) {
  const heading = html("h2", { class: "prompt" }, renamed ? `Give ${renamed.name} a new name.` : prompt);
  const onBack = trail && createButton("Back", () => follow({ selection: selection.previous ?? {} }), "quiet");
  const row = buttons.map((button) => createButton(button.label, () => follow(button)));
  return [
    html(
      "div",
      { class: "breadcrumb" },
      html("div", {}, trail && html("p", { class: "note" }, trail), heading),
      onBack,
    ),
    renamed ? createRenameForm(renamed) : html("div", { class: "row" }, row),
  ];
}

function createRenameForm({ notation }) {
  const input = html("input", {
    "aria-label": "New name",
    maxlength: MAX_NAME_LENGTH,
    required: true,
    autocomplete: "off",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    handlers.play(`Rename ${notation} ${input.value}`);
  };
  return html("form", { class: "rename", onsubmit }, input, html("button", { type: "submit" }, "Rename"));
}
