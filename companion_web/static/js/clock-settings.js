// The clock on the game's page, and the dialog that sets it.

import { postCommand } from "./api.js";
import { createClockFace, updateClock } from "./clock.js";
import { openDialog, runAndCloseDialog } from "./dialogs.js";
import { byId, createButton, html, setChildren, skipUnchanged } from "./dom.js";

const DEFAULT_TIME_CONTROL = { minutes: 10, increment: 5 };

const clockSection = html("section", { id: "clocks", "aria-label": "Clock", hidden: true });
byId("players").before(clockSection);

let currentClock;

export function showClock(clock, game) {
  currentClock = clock;
  clockSection.hidden = !clock || game.stage === "setup";
  renderClocks(game.players.map(({ name }) => name));
  updateClock(clock);
}

const renderClocks = skipUnchanged((names) =>
  setChildren(
    clockSection,
    names.map((name, side) => html("p", { class: "card" }, html("span", {}, name), createClockFace(side))),
  ),
);

export const createClockButton = () => createButton("Clock", openClock);

function openClock() {
  const currentKind = currentClock ? (currentClock.minutes ? "limit" : "used") : "off";
  const { minutes, increment } = currentKind === "limit" ? currentClock : DEFAULT_TIME_CONTROL;
  const createRadio = (value, text) =>
    html(
      "label",
      { class: "option" },
      html("input", { type: "radio", name: "kind", value, checked: value === currentKind }),
      text,
    );
  const createNumberField = (name, text, value, min) => {
    const oninput = ({ target }) => {
      target.form.elements.kind.value = "limit";
    };
    return html(
      "label",
      {},
      text,
      html("input", { type: "number", name, value, min, max: 600, required: true, oninput }),
    );
  };
  const onsubmit = (event) => {
    event.preventDefault();
    const { kind, minutes, increment } = Object.fromEntries(new FormData(event.target));
    const limit = kind === "limit" && { minutes: Number(minutes), increment: Number(increment) };
    runAndCloseDialog(() => postCommand("clock", { on: kind !== "off", ...limit }));
  };
  openDialog(
    "Clock",
    html(
      "form",
      { class: "options", onsubmit },
      html(
        "p",
        {},
        "Each move presses the clock for you. It starts after the first, and stops for questions and pauses.",
      ),
      createRadio("off", "No clock"),
      createRadio("used", "Count the time used"),
      createRadio("limit", "Limit each player's time"),
      html(
        "div",
        { class: "time-control" },
        createNumberField("minutes", "Minutes each", minutes, 1),
        createNumberField("increment", "Seconds added each turn", increment, 0),
      ),
      html("p", { class: "note" }, "Time already used still counts. Your next games get the same clock."),
      html("button", { class: "primary" }, "Use this"),
    ),
  );
}
