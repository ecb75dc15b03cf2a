// The list of cameras to choose from, in the lobby and during a game.

import { isGuest, requestJson } from "./api.js";
import {
  closeBrowserCamera,
  listBrowserCameras,
  openBrowserCamera,
  ownCameraId,
  restoreBrowserCamera,
} from "./browser-camera.js";
import { html } from "./dom.js";

export function createRadioOption(name, value, checked, title, ...details) {
  return html(
    "label",
    { class: "option" },
    html("input", { type: "radio", name, value, checked }),
    html(
      "span",
      {},
      html("strong", {}, title),
      details.map((detail) => html("small", {}, detail)),
    ),
  );
}

/** Returns radio buttons named `camera`, which `useChosenCamera` reads. */
export async function createCameraOptions() {
  const [{ cameras }, browserCameras, lastChoices] = await Promise.all([
    requestJson("cameras"),
    listBrowserCameras(),
    requestJson("habits"),
  ]);
  const ownNames =
    browserCameras.length > 1 ? browserCameras.map(({ deviceId }) => `browser ${deviceId}`) : ["browser"];
  const lastOwn = ownNames.find((name) => name === `browser ${localStorage.getItem("camera")}`) ?? ownNames[0];
  const availableNames = [...cameras.map(({ number }) => String(number)), "none", "last", "phone", "joined"];
  const remembered =
    lastChoices.camera === "browser" ? lastOwn : availableNames.find((name) => name === lastChoices.camera);
  const defaultValue = isGuest ? lastOwn : (remembered ?? availableNames[0]);
  const createOption = (value, title, detail) =>
    createRadioOption("camera", value, String(value) === defaultValue, title, detail);
  const other = createOption("other", "An IP camera or a video", "By its URL, or the file's path");
  const ownOptions = browserCameras.map(({ deviceId, label }) =>
    createOption(`browser ${deviceId}`, label, "Through this browser"),
  );
  const browser =
    browserCameras.length > 1
      ? ownOptions
      : createOption("browser", "This browser's camera", "It asks for your permission");
  const none = createOption("none", "No camera", "Play by tapping the diagram");
  const last = createOption("last", "The same as last time", "The camera that was chosen before");
  const joined =
    lastChoices.camera === "joined" && createOption("joined", "The phone that joined", "It starts by itself");
  if (isGuest) return [browser, joined || (!["", "none"].includes(lastChoices.camera) && last), none];
  return [
    !cameras.length && html("p", { class: "note" }, "No webcam was found. Plug one in and reload, or use a phone."),
    cameras.map(({ number, name }) => createOption(number, name, "Webcam")),
    browser,
    joined,
    createOption("phone", joined ? "Another phone" : "A phone", "It joins by scanning a code"),
    defaultValue === "last" && last,
    other,
    html("input", { name: "address", class: "address", "aria-label": "URL or path", placeholder: "rtsp://…" }),
    none,
  ];
}

/** Calls `onCamera` with the server's name for the camera selected in `form`. A browser camera is opened first. */
export async function useChosenCamera(form, onCamera) {
  const [choice, deviceId = ""] = form.elements.camera.value.split(" ");
  const address = form.elements.address?.value.trim();
  if (choice === "other" && !address) throw new Error("Type the camera's URL or the video's path.");
  try {
    if (choice === "browser") await openBrowserCamera(deviceId);
    // The webcam may be the device that the browser holds. For other sources it keeps uploading until the switch.
    else if (/^\d+$/.test(choice)) closeBrowserCamera();
    await onCamera(
      ["last", "joined"].includes(choice)
        ? null
        : ({ other: address, none: "", browser: ownCameraId }[choice] ?? choice),
    );
  } catch (error) {
    await restoreBrowserCamera();
    throw error;
  }
}
