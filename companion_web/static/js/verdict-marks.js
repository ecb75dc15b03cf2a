// Draws a verdict's marks, on the diagram and on the camera frame.

import { svg } from "./dom.js";
import { formatPoints } from "./geometry.js";

/** Returns the outlines of the `disputed` cells and the `arrows`. `cells` comes from `projectCells`. */
export function drawMarks({ disputed, arrows }, cells) {
  return svg(
    "g",
    { class: "marks" },
    disputed.map((name) => svg("polygon", { class: "disputed", points: formatPoints(cells.get(name).outline) })),
    arrows.map(({ source, target }) => {
      if (source && target) return drawArrow(cells.get(source), cells.get(target));
      return (
        (source || target) && drawBadge(cells.get(source ?? target), source ? "M-4-4 4 4M4-4-4 4" : "M-5 0H5M0-5V5")
      );
    }),
  );
}

function drawArrow(from, to) {
  const [dx, dy] = [0, 1].map((axis) => to.centre[axis] - from.centre[axis]);
  const scale = Math.min(from.width, to.width) / 50;
  const end = Math.hypot(dx, dy) / scale - 8;
  const outline = `M6-2.5L${end - 14}-4V-10L${end} 0L${end - 14} 10V4L6 2.5Z`;
  const transform = `translate(${from.centre}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI}) scale(${scale})`;
  return svg("path", { class: "arrow", d: outline, transform });
}

/** Returns a badge on `cell` with the path `sign`: a cross for a piece to remove, or a plus for one to add. */
function drawBadge(cell, sign) {
  const transform = `translate(${cell.centre}) scale(${cell.width / 50}) translate(14 -14)`;
  return svg("g", { class: "badge", transform }, svg("circle", { r: 9 }), svg("path", { d: sign }));
}
