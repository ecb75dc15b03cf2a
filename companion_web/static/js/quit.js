// Quits the program, from the computer's own page.

import { isGuest, requestJson } from "./api.js";
import { closeBrowserCamera } from "./browser-camera.js";
import { closeDialog, openDialog, runInDialog } from "./dialogs.js";
import { byId, createButton, html } from "./dom.js";

byId("quit").hidden = isGuest;
byId("quit").addEventListener("click", confirmQuit);

/** Returns the menu's button, or false on a guest's screen. */
export const createQuitButton = () => !isGuest && createButton("Quit", confirmQuit);

function confirmQuit() {
  const buttons = [
    createButton("Keep it running", closeDialog, "primary"),
    createButton("Quit now", () => runInDialog(quitProgram), "danger"),
  ];
  openDialog("Quit Pyramid Companion?", html("div", { class: "row" }, buttons));
}

async function quitProgram() {
  await requestJson("quit", { method: "POST" });
  closeBrowserCamera();
  openDialog("Pyramid Companion has quit", html("p", {}, "You can close this tab."));
}
