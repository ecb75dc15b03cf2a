// Draws a layout for the user to copy.

import { SIZES } from "../choice-buttons.js";
import { svg } from "../dom.js";
import { formatPoints } from "../geometry.js";
import { drawStack } from "../pyramid.js";

const MARGIN_MM = 14;

/** Returns an SVG of `layout` on `board`, with the cells in `misreadCells` highlighted. */
export function drawLayout({ width, height, chequered, cells }, layout, misreadCells) {
  const flip = ([x, y]) => [x, height - y];
  const columnCount = Math.sqrt(Object.keys(cells).length);
  const isDark = (centre) => centre.reduce((sum, mm) => sum + Math.floor((mm / width) * columnCount), 0) % 2 === 0;
  const drawCell = ([cell, { outline, centre }]) =>
    svg("polygon", {
      class: `square ${chequered && isDark(centre) ? "dark" : ""} ${misreadCells.includes(cell) ? "misread" : ""}`,
      points: formatPoints(outline.map(flip)),
    });
  const drawLabelledStack = ([cell, stack]) => {
    const names = stack.pieces.map(({ size, colour }) => `${SIZES[size - 1]} ${colour}`);
    const lines = stack.pose === "lying" ? [...names, "lying"] : [...names].reverse();
    const description = `${cell}: ${names.join(" under ")}, ${stack.pose}`;
    return svg(
      "g",
      { role: "img", "aria-label": description, transform: `translate(${flip(cells[cell].centre)})` },
      drawStack(stack, () => null),
      lines.map((line, row) => svg("text", { y: 29 + 11 * row }, line)),
    );
  };
  return svg(
    "svg",
    { class: "layout", viewBox: `${-MARGIN_MM} 0 ${width + 2 * MARGIN_MM} ${height + MARGIN_MM}` },
    Object.entries(cells).map(drawCell),
    Object.entries(layout).map(drawLabelledStack),
  );
}
