// Makes a double tap count once: its second tap would activate whatever the first tap put under the finger.

import { byId, html } from "./dom.js";

const DOUBLE_TAP_MILLISECONDS = 450;
const DOUBLE_TAP_RADIUS = 22;
const GUARDED = "button, a, label, summary, [data-cell]";
// Controls marked `data-repeats` are meant to be tapped fast, and a double click in a text field selects a word.
const EXEMPT = "[data-repeats], select, input:not([type=radio], [type=checkbox])";

// A modal dialog is above every other element, so it needs its own shield.
const shields = [document.body, byId("dialog")].map((parent) =>
  parent.appendChild(html("div", { class: "tap-shield", hidden: true })),
);
let shieldTimer;
/** The latest `pointerdown` event. Its timestamp is the time of the touch, however late the page handles it. */
let currentPress;
/** The `pointerdown` event of the latest guarded click. */
let acceptedPress;

/** Returns whether `press` is the second tap of a double tap. A label forwards its click within the same press. */
const isSecondTap = (press) =>
  acceptedPress &&
  press !== acceptedPress &&
  press.timeStamp - acceptedPress.timeStamp < DOUBLE_TAP_MILLISECONDS &&
  Math.hypot(press.clientX - acceptedPress.clientX, press.clientY - acceptedPress.clientY) < DOUBLE_TAP_RADIUS;

function cancelEvent(event) {
  event.preventDefault();
  event.stopPropagation();
}

function filterClick(event) {
  const isPointerClick = event.detail > 0 && currentPress;
  if (!isPointerClick) return;
  if (isSecondTap(currentPress)) return cancelEvent(event);
  if (!event.target.closest(GUARDED) || event.target.closest(EXEMPT)) return;
  acceptedPress = currentPress;
  showShields(currentPress);
}

/** Covers the tapped point, since a field takes focus and a select opens before any click can be cancelled. */
function showShields({ clientX, clientY }) {
  for (const shield of shields) {
    Object.assign(shield.style, { left: `${clientX}px`, top: `${clientY}px` });
    shield.hidden = false;
  }
  clearTimeout(shieldTimer);
  shieldTimer = setTimeout(() => {
    for (const shield of shields) shield.hidden = true;
  }, DOUBLE_TAP_MILLISECONDS);
}

/** Cancels the auto-repeat of Enter and Space, which has the same effect as a double tap. */
function filterKeyRepeat(event) {
  if (event.repeat && ["Enter", " "].includes(event.key) && !event.target.matches("input")) cancelEvent(event);
}

function recordPress(event) {
  currentPress = event;
}

export function guardDoubleTaps() {
  document.addEventListener("pointerdown", recordPress, { capture: true });
  document.addEventListener("click", filterClick, { capture: true });
  document.addEventListener("keydown", filterKeyRepeat, { capture: true });
}
