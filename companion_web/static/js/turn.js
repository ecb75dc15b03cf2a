// The roll that is due, and the actions that the last one granted.

import { sendCommand } from "./api.js";
import { drawDie } from "./die.js";
import { byId, html, setChildren, skipUnchanged } from "./dom.js";
import { createRollPicker } from "./roll-picker.js";

const reminder = html("div", { id: "reminder" });
byId("roll").before(reminder);

export const showSteps = skipUnchanged((steps) =>
  setChildren(
    byId("steps"),
    steps.map(({ label, face, wild, done }) =>
      html(
        "li",
        { class: done && "done" },
        face !== null && drawDie(face),
        html(
          "span",
          {},
          html("b", {}, wild && label !== "Wild" ? `${label}, now wild` : label),
          [wild, done && `✓ ${done}`].map((text) => text && html("small", {}, text)),
        ),
      ),
    ),
  ),
);

export const showRoll = skipUnchanged((roll, moment) => {
  const focused = byId("roll").contains(document.activeElement) && document.activeElement.getAttribute("aria-label");
  setChildren(
    byId("roll"),
    roll && createRollPicker(roll, (dice, faces) => sendCommand("roll", { moment, dice, faces }), true),
  );
  if (focused) byId("roll").querySelector(`[aria-label="${focused}"]`)?.focus({ preventScroll: true });
});

/** Shows the game's prompt for the side to move. */
export const showReminder = skipUnchanged((text) => setChildren(reminder, text && html("p", {}, text)));
