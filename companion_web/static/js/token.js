// The icon that stands for a player.

import { svg } from "./dom.js";
import { drawStack } from "./pyramid.js";

export function createToken({ name, colours, mark }, label) {
  // A player with no colour is shown by number or initial.
  const drawInitial = () => [
    svg("circle", { class: "initial", r: 20 }),
    svg("text", {}, name.match(/\d$/)?.[0] ?? [...name][0]),
  ];
  return svg(
    "svg",
    { class: "token", viewBox: "-25 -25 50 50", role: "img", "aria-label": label, "aria-hidden": !label && "true" },
    colours.length ? drawStack({ pieces: [{ size: 3, colour: colours[0] }] }, () => mark) : drawInitial(),
  );
}
