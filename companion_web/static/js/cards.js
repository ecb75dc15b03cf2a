// Draws playing cards and dominoes, centred on the origin.

import { svg } from "./dom.js";

// SVG paths, each within a square of 20 units.
const SUITS = {
  hearts: "M0 8C-15-2-6-13 0-4C6-13 15-2 0 8Z",
  diamonds: "M0-9 7 0 0 9-7 0Z",
  spades: "M0-9C15 1 6 10 1 4L3 9H-3L-1 4C-6 10-15 1 0-9Z",
  clubs: "M-2.4-1.5A4.2 4.2 0 1 1 2.4-1.5A4.2 4.2 0 1 1 1 4L3 9H-3L-1 4A4.2 4.2 0 1 1-2.4-1.5Z",
  stars: "M0-9 2.4-2.8 9-2.4 3.8 1.8 5.6 8.4 0 4.6-5.6 8.4-3.8 1.8-9-2.4-2.4-2.8Z",
  wands: "M-8 7 6-9 9-6-6 9ZM0-1Q-7-3-5-9Q1-7 0-1ZM0 1Q6-1 9 4Q3 7 0 1Z",
  cups: "M-7-8H7Q7 1 1.2 2V6L5 9H-5L-1.2 6V2Q-7 1-7-8Z",
  swords: "M0-10 2.3-6V3H6V5H1.2V10H-1.2V5H-6V3H-2.3V-6Z",
  pentacles: "M0-9A9 9 0 0 0 0 9A9 9 0 0 0 0-9ZM0-7 4.1 5.7-6.7-2.2H6.7L-4.1 5.7Z",
  trumps: "M-7 7-9-5-4 0 0-8 4 0 9-5 7 7Z",
};
const SUIT_LETTERS = { c: "clubs", d: "diamonds", h: "hearts", s: "spades", x: "stars" };

// The pip indices of each number, on a 3 by 3 grid.
export const PIPS = ["", "4", "26", "246", "0268", "02468", "023568", "0234568", "01235678", "012345678"];

export const isSuit = (word) => word in SUITS;

export const drawSuit = (suit, x = 0, y = 0, scale = 1) =>
  svg("path", { class: "suit", "data-suit": suit, d: SUITS[suit], transform: `translate(${x} ${y}) scale(${scale})` });

/** Returns the `rank` and `suit` of a notation such as `Qh`, or undefined. */
export function parseCard(notation) {
  const [, rank, letter] = notation.match(/^(\d+|[AJQK])([cdhsx])$/) ?? [];
  return rank && { rank, suit: SUIT_LETTERS[letter] };
}

/** Returns the ends of a notation such as `6:1`, `6:…` or `6:1M` and the `size` of its pyramid, or undefined. */
export function parseTile(notation) {
  const [, high, low, letter] = notation.match(/^(\d):(\d|…)([SML]?)$/) ?? [];
  return high && { high, low, size: letter ? "SML".indexOf(letter) + 1 : null };
}

/** Returns a card with its centre left free for pieces, or a card back if `face` is missing. */
export function drawCard(face, width, height) {
  const getInsetBox = (inset) => ({
    x: inset - width / 2,
    y: inset - height / 2,
    width: width - 2 * inset,
    height: height - 2 * inset,
    rx: width / 12,
  });
  const unit = Math.min(width, height) / 60;
  // The left corner is for the cell's name.
  const [right, top] = [width / 2 - 10 * unit, 12 * unit - height / 2];
  const lozenge = `M0 ${-0.3 * height}L${0.3 * width} 0L0 ${0.3 * height}L${-0.3 * width} 0Z`;
  return svg(
    "g",
    { class: "playing-card", "data-suit": face?.suit },
    svg("rect", { class: "blank", ...getInsetBox(0) }),
    face
      ? [
          svg("text", { class: "rank", x: right - 15 * unit, y: top, "font-size": 17 * unit }, face.rank),
          drawSuit(face.suit, right, top, 0.75 * unit),
        ]
      : [svg("rect", { class: "back", ...getInsetBox(3 * unit) }), svg("path", { class: "lozenge", d: lozenge })],
  );
}

/** Returns a domino of 40 by 20 units. */
export function drawDomino({ high, low }) {
  const createPipDrawer = (x) => (gridIndex) =>
    svg("circle", { cx: x + ((gridIndex % 3) - 1) * 5.2, cy: (Math.floor(gridIndex / 3) - 1) * 5.2, r: 1.9 });
  const drawEnd = (pips, x) => (pips in PIPS ? [...PIPS[pips]].map(createPipDrawer(x)) : svg("text", { x }, "?"));
  return svg(
    "g",
    { class: "domino" },
    svg("rect", { x: -20, y: -10, width: 40, height: 20, rx: 3 }),
    svg("path", { d: "M0-8V8" }),
    drawEnd(high, -10),
    drawEnd(low, 10),
  );
}
