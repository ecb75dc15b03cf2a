// The dialog that changes the camera during a game.

import { postCommand, reportErrors } from "./api.js";
import { createCameraOptions, useChosenCamera } from "./camera-choice.js";
import { openDialog, runAndCloseDialog } from "./dialogs.js";
import { html } from "./dom.js";

export async function openCamera() {
  const submitChoice = async (event) => {
    event.preventDefault();
    event.submitter.disabled = true;
    await runAndCloseDialog(() => useChosenCamera(event.target, (camera) => postCommand("camera", { camera })));
    event.submitter.disabled = false;
  };
  const options = await reportErrors(createCameraOptions);
  const submitButton = html("button", { class: "primary" }, "Use this");
  if (options) openDialog("Camera", html("form", { class: "options", onsubmit: submitChoice }, options, submitButton));
}
