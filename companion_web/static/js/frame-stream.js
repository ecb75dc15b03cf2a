// Draws the camera's frames on a canvas.

import { createTimeoutSignal, sleep } from "./api.js";
import { getLocalVideo } from "./browser-camera.js";

const FRAME_INTERVAL_MILLISECONDS = 100;
const TIMEOUT_MILLISECONDS = 10_000;

/**
 * Keeps `canvas` current while it is on screen, so the server encodes no frame that nobody sees.
 * `getMode` returns `isTraced` and `isPrivacyBlurred`; either rules out drawing this browser's own video.
 * It also returns `isMirrored`, which flips that video as the server flips its frames.
 */
export async function streamFrames(canvas, getMode) {
  let isVisible = false;
  let lastFrame = { index: "" };

  function drawFrame(image, width, height, shouldMirror = false) {
    const scaledHeight = Math.round((canvas.width * height) / width);
    if (canvas.height !== scaledHeight) canvas.height = scaledHeight;
    const context = canvas.getContext("2d");
    context.setTransform(shouldMirror ? -1 : 1, 0, 0, 1, shouldMirror ? canvas.width : 0, 0);
    context.drawImage(image, 0, 0, canvas.width, scaledHeight);
  }

  async function refreshFrame() {
    const { isTraced, isPrivacyBlurred, isMirrored } = getMode();
    const video = !isTraced && !isPrivacyBlurred && getLocalVideo();
    if (video) return drawFrame(video, video.videoWidth, video.videoHeight, isMirrored);
    const url = `/api/picture?after=${lastFrame.isTraced === isTraced ? lastFrame.index : ""}${isTraced ? "&trace" : ""}`;
    const response = await fetch(url, { signal: createTimeoutSignal(TIMEOUT_MILLISECONDS) });
    if (response.status !== 200) return;
    lastFrame = { index: response.headers.get("Frame-Index"), isTraced };
    const image = await createImageBitmap(await response.blob());
    drawFrame(image, image.width, image.height);
    image.close();
  }

  new IntersectionObserver((entries) => {
    isVisible = entries.at(-1).isIntersecting;
  }).observe(canvas);
  for (;;) {
    // The long poll reports a lost connection.
    await Promise.allSettled([isVisible && !document.hidden && refreshFrame(), sleep(FRAME_INTERVAL_MILLISECONDS)]);
  }
}
