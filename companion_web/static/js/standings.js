// The standings: all players' wins, and one player's by game and by opponent.

import { requestJson } from "./api.js";
import { openDialog, runInDialog } from "./dialogs.js";
import { capitalize, createButton, html } from "./dom.js";

const INITIAL_ROW_COUNT = 8;

/** Returns `name`, capitalized if it is a seat's colours or number. */
export function formatSeatName(name, { colours, colourSets }) {
  const isColours = name.split("+").every((word) => colours.includes(word) || word in colourSets);
  return isColours || /^player \d$/.test(name) ? capitalize(name) : name;
}

export const getGameTitle = (gameId, { games }) => games.find(({ id }) => id === gameId)?.title ?? gameId;

export function createWinsTable(wins, catalogue, onBack) {
  const toRow = ({ name, won, drawn, played }) => [
    createButton(
      formatSeatName(name, catalogue),
      () => runInDialog(() => openPerson(name, catalogue, onBack)),
      "quiet person",
    ),
    won,
    drawn,
    played,
  ];
  const createPartialTable = (entries) =>
    createTable("Wins by player", ["Player", "Won", "Drawn", "Played"], entries.map(toRow));
  const others = wins.slice(INITIAL_ROW_COUNT);
  return [
    createPartialTable(wins.slice(0, INITIAL_ROW_COUNT)),
    others.length > 0 &&
      html("details", {}, html("summary", {}, `${others.length} more players`), createPartialTable(others)),
  ];
}

async function openPerson(person, catalogue, onBack) {
  const { name, games, opponents } = await requestJson(`standings?name=${encodeURIComponent(person)}`);
  const byGame = games.map(({ game, won, drawn, played }) => [getGameTitle(game, catalogue), won, drawn, played]);
  const against = opponents.map(({ name, won, lost, played }) => [formatSeatName(name, catalogue), won, lost, played]);
  openDialog(
    formatSeatName(name, catalogue),
    html(
      "div",
      { class: "options" },
      createTable("Wins by game", ["Game", "Won", "Drawn", "Played"], byGame),
      createTable("Head to head", ["Against", "Won", "Lost", "Played"], against),
      createButton("All games", onBack, "quiet"),
    ),
  );
}

function createTable(label, headings, rows) {
  const createRow = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(tag, {}, typeof cell === "number" ? String(cell) : cell)),
    );
  return html(
    "table",
    { class: "wins", "aria-label": label },
    createRow("th", headings),
    rows.map((cells) => createRow("td", cells)),
  );
}
