// Draws a die's face.

import { PIPS } from "./cards.js";
import { svg } from "./dom.js";

const LIGHTNING = {
  bolt: "M29 9 15 28H25L21 41 35 22H25Z",
  atom: "M9 25a16 6 0 1 0 32 0 16 6 0 1 0-32 0M25 9a6 16 0 1 0 0 32 6 16 0 1 0 0-32",
  split: "M25 41V27L13 13M25 27 37 13M12 21V12H21M38 21V12H29",
  arrow: "M10 25H40M29 14 40 25 29 36",
  pyramids: "M20 13 31 37H9ZM28 28 33 20 42 37H31",
  recycle: "M12 22A13 13 0 0 1 36 18M38 10V20H28M38 28A13 13 0 0 1 14 32M12 40V30H22",
};

const MAX_LABEL_WIDTH = 42;

/** Draws a Lightning symbol, up to nine pips, or else `face` as text, as a plug-in's own die needs. */
export function drawDie(face, attributes) {
  const isLightning = Object.hasOwn(LIGHTNING, face);
  return svg(
    "svg",
    { class: isLightning ? "die lightning" : "die", viewBox: "0 0 50 50", "aria-hidden": "true", ...attributes },
    svg("rect", { x: 1, y: 1, width: 48, height: 48, rx: 10 }),
    isLightning ? svg("path", { d: LIGHTNING[face] }) : /^[1-9]$/.test(face) ? drawPips(face) : drawLabel(`${face}`),
  );
}

const drawPips = (count) =>
  [...PIPS[count]].map((index) =>
    svg("circle", { cx: 13 + (index % 3) * 12, cy: 13 + Math.floor(index / 3) * 12, r: 4.2 }),
  );

function drawLabel(label) {
  const fontSize = Math.max(12, Math.min(28, 66 / label.length));
  const isTooWide = 0.6 * fontSize * label.length > MAX_LABEL_WIDTH;
  const fit = isTooWide && { textLength: MAX_LABEL_WIDTH, lengthAdjust: "spacingAndGlyphs" };
  const position = { x: 25, y: 25, dy: "0.35em", "text-anchor": "middle" };
  return svg("text", { ...position, "font-size": fontSize, "font-weight": 700, ...fit }, label);
}
