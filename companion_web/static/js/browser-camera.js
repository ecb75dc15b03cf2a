// Uploads the browser's camera. One frame is in flight at a time, so a slow server gets fewer frames and no backlog.

import { createTimeoutSignal, getClientId, isGuest, reportErrors, sleep } from "./api.js";

const FRAMES_PER_SECOND = 10;
const RETRY_DELAY_MILLISECONDS = 2000;
const TIMEOUT_MILLISECONDS = 10_000;
const MAX_FRAME_SIDE = 1920;
const ERROR_MESSAGES = {
  NotAllowedError: "The browser may not use the camera. Allow it beside the address bar, and try again.",
  NotFoundError: "The browser finds no camera. Plug one in, or play by tapping.",
  NotReadableError: "The camera is busy. Close any other program that is using it, and try again.",
};

const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
let isRequested = false;
let isSending = false;
let pendingOpenCount = 0;

/** The name of this browser's camera on the server. */
export const ownCameraId = isGuest ? `phone ${getClientId(localStorage)}` : "browser";

// A track that the operating system has interrupted is muted, and would repeat its last frame.
const isLive = () => video.srcObject?.active && !video.srcObject.getVideoTracks()[0].muted && !video.paused;

export const getLocalVideo = () => (isLive() && video.videoWidth ? video : null);

/** Returns the video inputs. The list is empty until camera permission has been granted. */
export async function listBrowserCameras() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  return devices.filter((device) => device.kind === "videoinput" && device.label);
}

/** Opens the remembered camera or, if that is gone, the browser's default. Throws an Error with a message for players. */
export const reopenBrowserCamera = () =>
  openBrowserCamera().catch((error) => {
    if (!["OverconstrainedError", "NotFoundError"].includes(error.cause?.name)) throw error;
    return openBrowserCamera("");
  });

/** Opens the camera with `deviceId`, or the default one for "". Throws an Error with a message for players. */
export async function openBrowserCamera(deviceId = localStorage.getItem("camera")) {
  const deviceConstraint = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "environment" };
  stopTracks();
  pendingOpenCount++;
  try {
    const stream = await navigator.mediaDevices.getUserMedia({
      video: { ...deviceConstraint, width: { ideal: 1920 }, height: { ideal: 1080 }, frameRate: { ideal: 15 } },
    });
    stopTracks();
    video.srcObject = stream;
  } catch (error) {
    if (error.name === "NotAllowedError") closeBrowserCamera(); // so that `reconnectCamera` does not keep asking
    throw new Error(
      ERROR_MESSAGES[error.name] ?? `The browser's camera will not start (${error.name}). Choose another.`,
      { cause: error },
    );
  } finally {
    pendingOpenCount--;
  }
  localStorage.setItem("camera", deviceId ?? "");
  await video.play();
}

function stopTracks() {
  for (const track of video.srcObject?.getTracks() ?? []) track.stop();
}

export function closeBrowserCamera() {
  stopTracks();
  video.srcObject = null;
}

/** Reopens the camera that was uploading, if any, after switching to another has failed. */
export async function restoreBrowserCamera() {
  if (!isRequested) closeBrowserCamera();
  else if (!isLive()) await openBrowserCamera().catch(() => null);
}

/** Starts or stops uploading frames. A Web Lock lets only one tab upload at a time. */
export function setUploadEnabled(isWanted) {
  isRequested = isWanted;
  if (!canUpload() || isSending) return;
  isSending = true;
  if (isGuest) runUploadLoop();
  else navigator.locks.request("camera", runUploadLoop);
}

// A phone suspends the camera of a hidden page, so there only a visible page uploads.
const canUpload = () => isRequested && !(isGuest && document.hidden);
document.addEventListener("visibilitychange", () => setUploadEnabled(isRequested));

async function runUploadLoop() {
  if (canUpload() && !video.srcObject) await reportErrors(reopenBrowserCamera);
  while (canUpload()) {
    const startTime = performance.now();
    const [result] = await Promise.allSettled([getLocalVideo() ? uploadFrame() : reconnectCamera()]);
    // The server requests a lower frame rate while the scene is static, which saves a phone's battery.
    const rate = result.value?.headers.get("Pictures-A-Second") ?? FRAMES_PER_SECOND;
    await sleep(startTime + 1000 / rate - performance.now());
  }
  closeBrowserCamera();
  isSending = false;
}

/** Resumes an interrupted camera, or reopens one that was unplugged. */
async function reconnectCamera() {
  if (pendingOpenCount || !video.srcObject) return;
  if (video.srcObject.active) video.play().catch(() => null);
  else await openBrowserCamera().catch(() => sleep(RETRY_DELAY_MILLISECONDS));
}

const canvas = document.createElement("canvas");

function uploadFrame() {
  const scale = Math.min(1, MAX_FRAME_SIDE / Math.max(video.videoWidth, video.videoHeight));
  [canvas.width, canvas.height] = [video.videoWidth * scale, video.videoHeight * scale];
  canvas.getContext("2d", { alpha: false }).drawImage(video, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9)).then((body) =>
    fetch("/api/picture", {
      method: "POST",
      headers: { Phone: getClientId(localStorage), "Page-Visibility": document.visibilityState },
      body,
      signal: createTimeoutSignal(TIMEOUT_MILLISECONDS),
    }),
  );
}
