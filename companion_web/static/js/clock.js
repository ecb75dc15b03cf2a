// Renders the players' clocks. The server keeps the time, and this module extrapolates between snapshots.

import { html } from "./dom.js";

// The server publishes the time every two seconds, so after a longer silence it has stopped too.
const MAX_EXTRAPOLATION_SECONDS = 4;
const LOW_TIME_SECONDS = 30;

let clock;
let receivedAt;

export const createClockFace = (side) =>
  html("span", { class: "clock-face", role: "timer", "data-side": side, hidden: true });

export function updateClock(latest) {
  if (JSON.stringify(latest) !== JSON.stringify(clock)) [clock, receivedAt] = [latest, performance.now()];
  updateFaces();
}

/** Formats `totalSeconds` as 4:05 or 1:04:05. */
export function formatDuration(totalSeconds) {
  const [hours, minutes, seconds] = [
    Math.floor(totalSeconds / 3600),
    Math.floor(totalSeconds / 60) % 60,
    totalSeconds % 60,
  ];
  const padNumber = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padNumber(minutes)}` : minutes}:${padNumber(seconds)}`;
}

function updateFaces() {
  for (const face of document.querySelectorAll(".clock-face")) {
    face.hidden = !clock;
    if (clock) drawFace(face, Number(face.dataset.side));
  }
}

function drawFace(face, side) {
  const [running, countsDown, flagged] = [clock.running === side, clock.minutes > 0, clock.flagged.includes(side)];
  const elapsedSeconds = running ? Math.min((performance.now() - receivedAt) / 1000, MAX_EXTRAPOLATION_SECONDS) : 0;
  const totalSeconds = countsDown
    ? Math.ceil(clock.seconds[side] - elapsedSeconds)
    : Math.floor(clock.seconds[side] + elapsedSeconds);
  const text = flagged ? "Out of time" : formatDuration(Math.max(totalSeconds, 0));
  if (face.textContent !== text) face.textContent = text;
  face.classList.toggle("running", running);
  face.classList.toggle("low-time", countsDown && totalSeconds <= LOW_TIME_SECONDS);
  face.classList.toggle("flagged", flagged);
}

setInterval(updateFaces, 100);
