// The camera's frames, with the detections overlaid.

import { showHandles } from "./corners.js";
import { drawDetectedCards } from "./detected-cards.js";
import { byId, html, setChildren, skipUnchanged, svg } from "./dom.js";
import { streamFrames } from "./frame-stream.js";
import { formatPoints, projectCells } from "./geometry.js";
import { drawCornerNames, isMirrored, showMirrorSwitch } from "./mirror.js";
import { drawMarks } from "./verdict-marks.js";

const traceSwitch = byId("trace");
let isPrivacyBlurred = false;

traceSwitch.addEventListener("click", () => {
  const on = traceSwitch.getAttribute("aria-pressed") !== "true";
  traceSwitch.setAttribute("aria-pressed", on);
  traceSwitch.textContent = on ? "Plain" : "Trace";
});

export function showCamera(camera, game, lastCorners, pictureTrouble) {
  byId("camera").hidden = !camera;
  if (!camera) return showHandles(null, [0, 0]);
  const { view } = camera;
  isPrivacyBlurred = view.veiled;
  drawCaption(camera.kind === "demo", camera.name, view.busy, camera.watching);
  showMirrorSwitch(camera);
  drawAdvice([...view.advice, camera.warning, pictureTrouble].filter(Boolean));
  drawOverlay(view, game.board, { disputed: game.disputed, arrows: game.arrows });
  const owner = camera.kind === "demo" ? null : `${game.moment.split(":")[0]} ${camera.name}`;
  showHandles(owner, view.size, lastCorners, game.board, game.stage === "setup" || !Object.keys(game.table).length);
}

const drawCaption = skipUnchanged((demo, name, busy, watching) => {
  const activity = busy ? "Waiting for hands to leave" : `Watching ${name}`;
  const text = demo
    ? "Rendered video, not a real table"
    : watching
      ? activity
      : `Not watching: no picture from ${name}`;
  setChildren(byId("camera-name"), demo && html("span", { class: "tag" }, "Demo"), text);
  byId("adjust").hidden = demo;
});

const drawAdvice = skipUnchanged((advice) =>
  setChildren(
    byId("advice"),
    advice.map((text) => html("p", {}, text)),
  ),
);

const drawOverlay = skipUnchanged((view, board, verdict) => {
  const overlay = byId("overlay");
  const cells = view.corners && projectCells(board, view.corners);
  const scale = Math.max(...view.size) / 640;
  const drawLabel = (text, colour, position) =>
    svg(
      "g",
      { class: "detection", "data-colour": colour, transform: `translate(${position}) scale(${scale})` },
      svg("rect", { x: -3 - 3.5 * text.length, y: 1, width: 6 + 7 * text.length, height: 13, rx: 6.5 }),
      svg("text", { y: 11 }, text),
    );
  overlay.setAttribute("viewBox", `0 0 ${view.size.join(" ")}`);
  overlay.classList.toggle("busy", view.busy);
  setChildren(
    overlay,
    cells && [...cells.values()].map((cell) => svg("polygon", { class: "grid", points: formatPoints(cell.outline) })),
    cells && svg("polygon", { class: "outline", points: formatPoints(view.corners) }),
    drawDetectedCards(view, scale),
    view.stacks.map(({ pieces, foot }) =>
      drawLabel(pieces.map((piece) => piece.letter).join(""), pieces.at(-1).colour, foot),
    ),
    view.dice.map(({ face, box }) => drawLabel(String(face), "white", [(box[0] + box[2]) / 2, box[3]])),
    cells && drawCornerNames(board, cells, view.corners, scale),
    cells && drawMarks(verdict, cells),
  );
});

export const startLivePicture = () =>
  streamFrames(byId("picture"), () => ({
    isTraced: traceSwitch.getAttribute("aria-pressed") === "true",
    isPrivacyBlurred,
    isMirrored: isMirrored(),
  }));
