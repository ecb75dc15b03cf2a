// The dialog that gives the big screen's address.

import { isGuest } from "./api.js";
import { ownCameraId } from "./browser-camera.js";
import { openDialog } from "./dialogs.js";
import { createButton, html } from "./dom.js";

export const createBigScreenButton = (camera) => createButton("Big screen", () => openBigScreen(camera));

/** Opens the link in a window, since a new tab would hide this one and the browser would throttle its camera. */
function openInWindow(event) {
  event.preventDefault();
  window.open(event.target.href, "big-screen", "popup,width=960,height=540");
}

function openBigScreen(camera) {
  const isCameraTab = camera?.sender === ownCameraId;
  const attributes = { class: "button primary", target: "_blank", onclick: isCameraTab && openInWindow };
  const link = html("a", attributes, "Open the big screen");
  const cameraNote = isGuest
    ? "This phone is the camera, and stops while another page is in front. Open the big screen on another device."
    : "This tab is the camera, and slows down if it is hidden. The big screen opens in its own window: move that to the television.";
  const address = html("input", { readonly: true, "aria-label": "Address", onfocus: () => address.select() });
  const createCheckbox = (name, text) =>
    html("label", { class: "option" }, html("input", { type: "checkbox", name }), text);
  const updateLink = () => {
    link.href = ["/screen", [...new FormData(form).keys()].join("&")].filter(Boolean).join("?");
    address.value = link.href;
  };
  const form = html(
    "form",
    { class: "options", onchange: updateLink, onsubmit: (event) => event.preventDefault() },
    html("p", {}, "The game in large type, with no controls, for a television or a stream."),
    createCheckbox("live", "Show the live picture in place of the diagram"),
    createCheckbox("clear", "Clear background, to lay over a stream"),
    isCameraTab && html("p", { class: "note" }, cameraNote),
    link,
    !isGuest && [
      html("p", { class: "note" }, "In OBS, add a Browser source of 1920 by 1080 with this address:"),
      address,
    ],
  );
  updateLink();
  openDialog("Big screen", form);
}
