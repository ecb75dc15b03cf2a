// Enters a roll, face by face.

import { drawDie } from "./die.js";
import { createButton, html, setChildren } from "./dom.js";

const KINDS = { pips: "Pip dice", lightning: "Lightning dice" };

/**
 * Returns the picker for `roll`. Its last tap calls `onRoll` with the kind of dice and the faces. `mayRoll` adds Roll
 * for me.
 */
export function createRollPicker(roll, onRoll, mayRoll) {
  const element = html("div", { class: roll.count === 1 ? "roll-picker single" : "roll-picker" });

  function renderPicker(tapped) {
    const kinds = Object.keys(roll.dice);
    const kind = [localStorage.getItem("dice"), "pips", ...kinds].find((item) => kinds.includes(item));
    const setFaces = (faces) => (faces.length === roll.count ? onRoll(kind, faces) : renderPicker(faces));
    const createFaceAdder = (verb) => (value) =>
      createFaceButton(value, `${verb} ${value}`, () => setFaces([...tapped, value]));
    const createSlot = (_, index) =>
      index < tapped.length
        ? createFaceButton(tapped[index], `Take back ${tapped[index]}`, () =>
            setFaces(tapped.filter((_, at) => at !== index)),
          )
        : html("span", { class: "slot" });
    const createKindSwitcher = (other) => () => {
      localStorage.setItem("dice", other);
      renderPicker([]);
    };
    const keepable = tapped.reduce(
      (remaining, used) => remaining.filter((_, index) => index !== remaining.indexOf(used)),
      roll.held,
    );
    const repeats = { "data-repeats": tapped.length < roll.count - 1 };
    const focused = element.contains(document.activeElement) && document.activeElement.getAttribute("aria-label");
    setChildren(
      element,
      html("h2", { class: "prompt" }, getPrompt(roll)),
      html("div", { class: "faces", ...repeats }, roll.dice[kind].map(createFaceAdder("Rolled"))),
      keepable.length > 0 &&
        html("div", { class: "tray", ...repeats }, html("p", {}, "Keep"), keepable.map(createFaceAdder("Keep"))),
      html(
        "div",
        { class: "row" },
        roll.count > 1 && html("div", { class: "tray" }, Array.from({ length: roll.count }, createSlot)),
        mayRoll &&
          createButton(tapped.length ? "Roll the rest for me" : "Roll for me", () => onRoll(kind, tapped), "primary"),
        kinds.map((other) => other !== kind && createButton(KINDS[other] ?? other, createKindSwitcher(other), "quiet")),
      ),
    );
    if (focused) element.querySelector(`[aria-label="${focused}"]`)?.focus({ preventScroll: true });
  }
  renderPicker([]);
  return element;
}

function getPrompt({ count, laid, held }) {
  if (count === 1) return "Tap the face rolled.";
  if (laid) return `Tap the row's ${count} dice, in order.`;
  return held.length ? "Tap the dice kept, and those rolled again." : `Tap the ${count} dice rolled.`;
}

const createFaceButton = (value, label, onclick) =>
  html("button", { type: "button", class: "face", "aria-label": label, title: label, onclick }, drawDie(value));
