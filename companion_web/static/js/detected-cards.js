// Draws the detected cards and dominoes, and the discard areas, on the camera frame.

import { drawDomino, drawSuit, parseTile } from "./cards.js";
import { svg } from "./dom.js";
import { formatPoints } from "./geometry.js";

const SUITS = { c: "clubs", d: "diamonds", h: "hearts", s: "spades", x: "stars" };

export function drawDetectedCards({ cards, discards }, scale) {
  const drawAt = (x, y, size, content) =>
    svg("g", { class: "detected-card", transform: `translate(${x} ${y}) scale(${scale * size})` }, content);
  const getCentre = (outline, axis) => outline.reduce((sum, corner) => sum + corner[axis], 0) / outline.length;
  const pileInUse = cards.some(({ name }) => !parseTile(name));
  return [
    ...discards.map((outline) => svg("polygon", { class: "discards", points: formatPoints(outline) })),
    ...(pileInUse ? [] : discards).map((outline) =>
      drawAt(getCentre(outline, 0), getCentre(outline, 1), 1, svg("text", { class: "hint" }, "Play cards here")),
    ),
    ...cards.map(({ name, box }) => {
      const tile = parseTile(name);
      return drawAt((box[0] + box[2]) / 2, box[1], 0.7, tile ? drawDomino(tile) : drawCardIndex(name));
    }),
  ];
}

function drawCardIndex(name) {
  const suit = name === "face down" ? null : SUITS[name.at(-1)];
  const text = suit ? name.slice(0, -1) : name ? name.replace("face ", "") : "?";
  return svg(
    "g",
    { class: "playing-card", "data-suit": suit },
    svg("rect", { class: "blank", x: -20, y: -10, width: 40, height: 20, rx: 3 }),
    svg("text", { class: "rank", x: suit ? -8 : 0, "font-size": 14 }, text),
    suit && drawSuit(suit, 10, 0, 0.75),
  );
}
