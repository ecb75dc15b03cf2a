// The players, their score, the places they contest, and the moves so far.

import { byId, capitalize, html, setChildren, skipUnchanged, svg } from "./dom.js";
import { describePlinth, drawPyramid } from "./pyramid.js";
import { createToken } from "./token.js";

const NOBODY = { colours: ["black"] };
const SIZES = ["", "small", "medium", "large"];

let rows = new Map();

export const showPlayers = skipUnchanged((players) => setChildren(byId("players"), players.map(createPlayerCard)));

export const showContests = skipUnchanged((contests, players) => {
  const createStrength = ([side, pips]) =>
    html("span", {}, createToken(players[side] ?? NOBODY, players[side]?.name ?? "Nobody"), String(pips));
  const createContestCard = ({ cell, strengths, holder }) =>
    html(
      "article",
      { class: "card contest", "data-colour": players[holder]?.colours[0], "aria-label": cell },
      html("h2", {}, cell),
      html("p", {}, players[holder]?.name ?? "Nobody"),
      html("div", {}, strengths.map(createStrength)),
    );
  setChildren(byId("contests"), contests.map(createContestCard));
});

export const showMoves = skipUnchanged((moves, players) => {
  listMoves(moves, players);
  byId("moves").scrollTop = byId("moves").scrollHeight;
});

/** Lists all of `moves`, until the next verdict. */
export function showEarlierMoves(moves, players) {
  listMoves(moves, players);
  byId("moves").scrollTop = 0;
  byId("moves").focus();
}

function listMoves(moves, players) {
  const createRow = ({ number, side, notation, words }) =>
    html(
      "li",
      { value: number },
      createToken(players[side]),
      html(
        "button",
        { type: "button", "data-number": number, "data-words": words, title: "Correct this move" },
        html("b", {}, notation),
      ),
      html("span", {}, `${players[side].name}: ${words}`),
    );
  // Rows are reused, since rendering a hundred for each move is slow on an old phone.
  const [list, previousRows] = [byId("moves"), rows];
  const getRowKey = (move) =>
    JSON.stringify([move, ...["name", "colours", "mark"].map((key) => players[move.side][key])]);
  rows = new Map(moves.map((move) => [getRowKey(move), previousRows.get(getRowKey(move)) ?? createRow(move)]));
  for (const [key, element] of previousRows) if (!rows.has(key)) element.remove();
  for (const [index, element] of [...rows.values()].entries()) {
    if (!element.isConnected) list.insertBefore(element, list.children[index] ?? null);
  }
  byId("earlier-moves").hidden = !(moves[0]?.number > 1);
}

function createPlayerCard(player) {
  const status = player.won ? "Winner" : player.out ? "Out" : player.due && "To play";
  return html(
    "article",
    { class: `card player${status === "Out" ? " out" : status ? " due" : ""}`, "aria-label": player.name },
    html(
      "header",
      {},
      createToken(player, player.colours.length > 0 && `${describePlinth(player.mark)} base`),
      html("h2", {}, player.name.replaceAll("+", " + ")),
      status && html("p", { class: "tag" }, status),
    ),
    html("dl", {}, player.score.map(createTally), player.bank && createBank(player)),
  );
}

function createBank({ bank: sizes, colours }) {
  const drawPiece = (size, index) =>
    drawPyramid({ size, colour: colours[0] }, { transform: `translate(${16 + index * 28} 38)` });
  const label = sizes.map((size) => SIZES[size]).join(", ");
  const viewBox = `0 0 ${4 + 28 * Math.max(sizes.length, 6)} 44`;
  const drawn = svg("svg", { class: "tally-pieces", viewBox, role: "img", "aria-label": label }, sizes.map(drawPiece));
  return html("div", { class: "bank" }, html("dt", {}, "Bank"), html("dd", {}, sizes.length ? drawn : "Empty"));
}

/** A tally with a `size` and a `goal` is drawn as pyramids: in its `colours` if it has any, and otherwise gold. */
function createTally({ label, value, goal, size, colours }) {
  const slotCount = Math.max(goal, colours.length);
  const drawSlot = (_, index) =>
    drawPyramid(
      { size, colour: colours[index] ?? (index < value ? "gold" : "none") },
      { transform: `translate(${17 + index * 34} ${25 + 4 * size})` },
    );
  const attributes = { class: "tally-pieces", viewBox: `0 0 ${slotCount * 34} 44`, "aria-hidden": "true" };
  return html(
    "div",
    {},
    html("dt", {}, capitalize(label)),
    html(
      "dd",
      {},
      size && goal && svg("svg", attributes, Array.from({ length: slotCount }, drawSlot)),
      html("span", {}, html("b", {}, String(value)), goal && ` of ${goal}`),
    ),
  );
}
