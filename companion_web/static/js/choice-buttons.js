// Rows of toggle buttons, for the pages beside the game.

import { drawDie } from "./die.js";
import { html, svg } from "./dom.js";
import { drawPyramid } from "./pyramid.js";

export const SIZES = ["small", "medium", "large"];

/** A group named `name` with a button for each of `values`. `render` gives a button's content. */
export const createChoices = (name, values, isChosen, onChoose, render = String) =>
  html(
    "div",
    { class: "choices", role: "group", "aria-label": name },
    values.map((value) =>
      html(
        "button",
        {
          type: "button",
          "aria-label": String(value),
          "aria-pressed": String(isChosen(value)),
          "data-focus": `${name} ${value}`,
          onclick: () => onChoose(value),
        },
        render(value),
      ),
    ),
  );

export const renderColour = (colour) => [
  svg("svg", { viewBox: "-20 -38 40 44", "aria-hidden": "true" }, drawPyramid({ size: 3, colour })),
  colour,
];

export const renderFace = (face) => drawDie(face);

/** Runs `redraw`, and gives the focus back to the new element with the focused one's `data-focus`. */
export function preserveFocus(redraw) {
  const key = document.activeElement?.dataset.focus;
  redraw();
  const elements = [...document.querySelectorAll("[data-focus]")];
  elements.find((element) => element.dataset.focus === key)?.focus({ preventScroll: true });
}
