// The HTTP client for the server's API.

import { byId } from "./dom.js";

const OFFLINE_MESSAGE = "The companion is not answering. Start it again if it was closed; the game is saved.";
const GUEST_OFFLINE_MESSAGE = "The computer is not answering. Check the Wi-Fi, and that it is still sharing.";
const TOO_LARGE_MESSAGE = "That is too large to send. Choose a smaller file.";
const POLL_TIMEOUT_MILLISECONDS = 30_000;

/** Whether this page was paired through the QR code, and so is not on the server's computer. */
export const isGuest = location.protocol === "https:";

/** Returns a random id that persists in `storage`. */
export function getClientId(storage) {
  if (!storage.getItem("name")) storage.setItem("name", crypto.randomUUID());
  return storage.getItem("name");
}

let state;

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Returns a signal that aborts after `milliseconds`. iOS 15 lacks `AbortSignal.timeout`. */
export function createTimeoutSignal(milliseconds) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds);
  return controller.signal;
}

export async function requestJson(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (body && response.ok) return body;
  const fallbackMessage =
    response?.status === 413 ? TOO_LARGE_MESSAGE : isGuest ? GUEST_OFFLINE_MESSAGE : OFFLINE_MESSAGE;
  throw Object.assign(new Error(body?.error ?? fallbackMessage), { status: response?.status });
}

/** Posts command `name` with `body`, and returns the answer. Throws an Error with a message for players. */
export const postCommand = (name, body = {}) =>
  requestJson(`do/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "Shown-Game": state.gameId },
    body: JSON.stringify(body),
  });

/** Returns the result of `task`. If that throws, shows the message in the element `errorElementId`. */
export async function reportErrors(task, errorElementId = "problem") {
  byId(errorElementId).textContent = "";
  try {
    return await task();
  } catch (error) {
    byId(errorElementId).textContent = error.message;
  }
}

export const sendCommand = (name, body) => reportErrors(() => postCommand(name, body));

/**
 * Calls `onState` with each new snapshot until status 401. A lost connection is reported in the snapshot's `problem`.
 */
export async function pollState(onState) {
  const headers = { Screen: getClientId(sessionStorage) };
  let pollController;
  // A phone that wakes would otherwise wait on a connection that died while it slept.
  document.addEventListener("visibilitychange", () => document.hidden || pollController.abort());
  let isUnauthorized = false;
  while (!isUnauthorized) {
    pollController = new AbortController();
    const timer = setTimeout(() => pollController.abort("too long"), POLL_TIMEOUT_MILLISECONDS);
    try {
      state = await requestJson(`state?after=${state?.version ?? ""}`, { headers, signal: pollController.signal });
    } catch ({ message, status }) {
      state = state && { ...state, version: null };
      if (pollController.signal.reason?.name === "AbortError") continue;
      isUnauthorized = status === 401;
      if (state) Object.assign(state, { problem: message }, isUnauthorized && { camera: null });
      else byId("problem").textContent = message;
      if (!isUnauthorized) await sleep(1000);
    } finally {
      clearTimeout(timer);
    }
    if (state) onState(state);
  }
}
