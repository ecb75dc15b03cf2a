// The links that download a printable board, and a deck if the game has one.

import { html } from "./dom.js";

export function createPrintLinks(board, deck) {
  const createLink = (id, paper, text) =>
    html("a", { class: "button", href: `/api/print/${id}?paper=${paper}`, download: true }, text);
  const createRow = (id, text) =>
    html("div", { class: "row" }, createLink(id, "a4", `${text} on A4`), createLink(id, "letter", `${text} on Letter`));
  return [board.printable && createRow(board.id, "Print"), deck ? createRow(deck, "Print the deck") : null];
}
