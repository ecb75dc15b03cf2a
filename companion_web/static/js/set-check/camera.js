// Opens the chosen camera, and shows its live picture.

import { pollState, postCommand, reportErrors } from "../api.js";
import { ownCameraId, setUploadEnabled } from "../browser-camera.js";
import { createCameraOptions, useChosenCamera } from "../camera-choice.js";
import { byId, setChildren } from "../dom.js";
import { streamFrames } from "../frame-stream.js";

const form = byId("cameras");
let requestQueue = Promise.resolve();

function openChosenCamera() {
  const { camera, address } = form.elements;
  if (!camera?.value || (camera.value === "other" && !address.value.trim())) return;
  const open = () => useChosenCamera(form, (name) => postCommand("preview", { camera: name }));
  requestQueue = requestQueue.then(() => reportErrors(open, "step-problem"));
}

function describeCamera({ game, camera }) {
  if (game) return "A game is using the camera. Choose New game in its menu first.";
  return camera ? camera.trouble || camera.view.advice.join(" ") : "";
}

export async function startCamera() {
  setChildren(form, await createCameraOptions());
  // Pairing a phone is done from the lobby. One that has joined is offered here too.
  for (const input of form.querySelectorAll('[value="none"], [value="phone"]')) input.closest("label").remove();
  for (const [name, value] of Object.entries(JSON.parse(sessionStorage.getItem("lobby-camera")) ?? {})) {
    form.elements[name].value = value;
  }
  byId("camera-choice").open = !form.querySelector(":checked");
  form.addEventListener("change", openChosenCamera);
  form.addEventListener("submit", (event) => event.preventDefault());
  streamFrames(byId("live-picture"), () => ({}));
  let hadCamera = true;
  pollState((state) => {
    const camera = !state.game && state.camera;
    // The lobby closes its preview as it is left, which may be after this page has loaded.
    if (hadCamera && !camera && !state.game) openChosenCamera();
    hadCamera = Boolean(camera || state.game);
    setUploadEnabled(camera?.sender === ownCameraId);
    byId("live-picture").hidden = !camera;
    byId("camera-status").textContent = describeCamera(state);
    byId("problem").textContent = state.problem;
  });
}
