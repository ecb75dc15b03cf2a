// The lobby's live picture: the board's outline, advice on the camera, and the games that the table is set up for.

import { isGuest, postCommand, reportErrors } from "./api.js";
import { useChosenCamera } from "./camera-choice.js";
import { byId, createButton, html, setChildren, skipUnchanged, svg } from "./dom.js";
import { streamFrames } from "./frame-stream.js";
import { formatPoints } from "./geometry.js";

const form = byId("new-game");
let isLobbyVisible = false;
/** Whether this page asked for the preview. Another screen's preview is shown, and otherwise left alone. */
let isRequester = false;
let requestQueue = Promise.resolve();
let isMirrored = false;
let onGameOffered;
/** A camera was tapped, so its picture is scrolled into view when it appears. */
let shouldScrollToPreview = false;

/** Starts the picture. `onAccept` receives the `id` and player `count` of an offered game that is tapped. */
export function buildCameraPreview(onAccept) {
  onGameOffered = onAccept;
  streamFrames(byId("preview-picture"), () => ({ isMirrored }));
}

/** Resolves once no request is opening a camera, so that a game can take it over. */
export const waitForPreview = () => requestQueue;

function enqueueRequest(task) {
  requestQueue = requestQueue.then(() => isLobbyVisible && reportErrors(task, "preview-problem"));
}

const closePreview = () => postCommand("preview", { camera: "" });

function requestPreview() {
  isRequester = true;
  enqueueRequest(() => {
    const { camera, address } = form.elements;
    const hasNoSource = camera.value === "phone" || (camera.value === "other" && !address.value.trim());
    return hasNoSource ? closePreview() : useChosenCamera(form, (name) => postCommand("preview", { camera: name }));
  });
}

/** Previews the preselected camera. A phone's is opened only when it is tapped, since it asks for permission. */
export function previewDefaultCamera() {
  if (!isGuest && !document.hidden && form.elements.camera?.value !== "none") requestPreview();
}

// A click also comes from an option that is already selected.
byId("lobby-cameras").addEventListener("click", ({ target }) => {
  if (target.name !== "camera") return;
  shouldScrollToPreview = true;
  requestPreview();
});
byId("lobby-cameras").addEventListener("change", ({ target }) => target.name === "address" && requestPreview());
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) return isRequester ? requestPreview() : previewDefaultCamera();
  if (isRequester) enqueueRequest(closePreview);
});

/** Renders the snapshot's `camera` while there is no `game`. */
export function showCameraPreview({ game, camera }) {
  isLobbyVisible = !game;
  isRequester &&= isLobbyVisible;
  byId("preview").hidden = !(isLobbyVisible && camera);
  if (byId("preview").hidden) return;
  isMirrored = camera.mirrored;
  renderOutline(camera.view.size, camera.view.corners);
  renderStatus(describeStatus(camera), camera.trouble ? [] : camera.view.advice, camera.offeredGames);
  if (shouldScrollToPreview) byId("preview").scrollIntoView({ block: "nearest" });
  shouldScrollToPreview = false;
}

function describeStatus({ trouble, view, offeredGames }) {
  if (trouble) return trouble;
  if (offeredGames.length) return `This table is set for ${offeredGames.map(({ title }) => title).join(" or ")}.`;
  if (view.corners) return "Board found. Set up a game on it, or choose one.";
  return view.size[0] ? "" : "Waiting for the picture.";
}

const renderOutline = skipUnchanged((size, corners) => {
  byId("preview-outline").setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  setChildren(byId("preview-outline"), corners && svg("polygon", { points: formatPoints(corners) }));
});

const renderStatus = skipUnchanged((status, advice, offeredGames) =>
  setChildren(
    byId("preview-status"),
    status && html("p", {}, status),
    offeredGames.map((offer) => createButton(`Play ${offer.title}`, () => onGameOffered(offer), "primary")),
    advice.map((text) => html("p", { class: "advice" }, text)),
  ),
);
