// The checkboxes for which images are stored, in the lobby and in the menu.

import { sendCommand } from "./api.js";
import { html } from "./dom.js";

let consentState;

export function updateConsent({ album, movePictures }) {
  consentState = { "keep-pictures": album, "move-pictures": movePictures };
  for (const checkbox of document.querySelectorAll("[data-consent]"))
    checkbox.checked = consentState[checkbox.dataset.consent].consent;
}

export function createConsentCheckboxes() {
  const { "keep-pictures": album, "move-pictures": moves } = consentState;
  const storageNote = `Each confirmed position is saved in ${album.folder}, up to ${album.megabytes} MB.`;
  return [
    createConsentCheckbox(
      "move-pictures",
      "Show each move's picture in replays",
      `The newest ${moves.megabytes} MB are kept.`,
    ),
    createConsentCheckbox("keep-pictures", "Keep pictures, to train on my own table", storageNote),
  ];
}

function createConsentCheckbox(name, title, detail) {
  const onchange = (event) => sendCommand(name, { consent: event.target.checked });
  return html(
    "label",
    { class: "option" },
    html("input", { type: "checkbox", "data-consent": name, checked: consentState[name].consent, onchange }),
    html("span", {}, html("strong", {}, title), html("small", {}, `${detail} Nothing leaves this machine.`)),
  );
}

/** Notes the lobby's camera, which is not remembered until a game starts, for Check my set to preselect. */
function handOverCamera({ target }) {
  const { camera, address } = target.closest("form").elements;
  sessionStorage.setItem("lobby-camera", JSON.stringify({ camera: camera.value, address: address.value }));
}

/** Links to the pages that teach the recognizer this table. */
export const createTrainingLinks = () =>
  html(
    "div",
    { class: "row" },
    html("a", { class: "button quiet", href: "/check", onclick: handOverCamera }, "Check my set"),
    html("a", { class: "button quiet", href: "/labels" }, "My pictures"),
  );
