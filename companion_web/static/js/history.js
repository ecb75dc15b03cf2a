// Past games: the list, a page at a time, and importing records.

import { postCommand, requestJson } from "./api.js";
import { openDialog, runInDialog } from "./dialogs.js";
import { createButton, html } from "./dom.js";
import { openReplay } from "./replay.js";
import { createWinsTable, formatSeatName, getGameTitle } from "./standings.js";

const PAGE_SIZE = 50;
const MAX_RECORD_BYTES = 2_000_000;

/** Opens the list of past games. `report`, the result of an import, is shown above it. */
export const openHistory = (catalogue, report = []) =>
  runInDialog(async () => {
    const { games, total, damaged, wins } = await requestJson(`games?to=${PAGE_SIZE}`);
    const reopenHistory = () => openHistory(catalogue);
    const createRow = (game) =>
      html(
        "button",
        { type: "button", class: "past", onclick: () => openReplay(game.id, catalogue, reopenHistory) },
        html("strong", {}, `${getGameTitle(game.game, catalogue)}: ${formatResult(game, catalogue)}`),
        game.title && html("small", {}, game.title),
        html("small", {}, formatDetails(game, catalogue)),
      );
    let shownCount = games.length;
    const moreButton = createButton("Earlier games", () =>
      runInDialog(async () => {
        const page = await requestJson(`games?from=${shownCount}&to=${shownCount + PAGE_SIZE}`);
        shownCount += page.games.length;
        moreButton.before(...page.games.map(createRow));
        moreButton.hidden = shownCount >= page.total;
      }),
    );
    openDialog(
      "Past games",
      html(
        "div",
        { class: "options" },
        html("div", { class: "row", id: "history-tools" }, createImportButton(catalogue)),
        report,
        damaged.map((item) => createDamagedRow(item, reopenHistory)),
        wins.length > 0 && createWinsTable(wins, catalogue, reopenHistory),
        games.length ? games.map(createRow) : html("p", {}, "None yet. Every game is kept here from its first move."),
        total > shownCount && moreButton,
      ),
    );
  });

const listPlayerNames = ({ players, names }, catalogue) =>
  players.map((player, side) => names[side] || formatSeatName(player, catalogue));

function formatResult(game, catalogue) {
  if (!game.over) return "unfinished";
  const winners = listPlayerNames(game, catalogue).filter((_, side) => game.winners.includes(game.players[side]));
  return winners.length ? `${winners.join(" and ")} won` : "a draw";
}

/** Returns the game's date in the local format, or verbatim if it was typed in another. */
function formatDate({ date, saved }) {
  if (date && !/^\d{4}-\d\d-\d\d \d\d:\d\d$/.test(date)) return date;
  const time = new Date((date || `${saved}Z`).replace(" ", "T"));
  return Number.isNaN(+time) ? date : time.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

const formatDetails = (game, catalogue) =>
  `${listPlayerNames(game, catalogue).join(", ")} · ${game.length} ${game.length === 1 ? "move" : "moves"} · ${formatDate(game)}`;

function createDamagedRow({ id, number, saved }, reopenHistory) {
  const deleteGame = () =>
    confirm("Delete this damaged game?") && runInDialog(() => postCommand("delete", { game: id }).then(reopenHistory));
  return html(
    "div",
    { class: "problem options" },
    `The game saved ${saved || "at an unknown time"} (row ${number}) is damaged, and left out. Its record may still be imported.`,
    html(
      "div",
      { class: "row" },
      id && html("a", { class: "button", href: `/api/games/${id}/record`, download: true }, "Export"),
      createButton("Delete", deleteGame),
    ),
  );
}

function createImportButton(catalogue) {
  const importFile = async (file) => {
    if (file.size > MAX_RECORD_BYTES)
      throw new Error("This is too large for a record. Check that it is the right file.");
    await requestJson("games", { method: "POST", body: file });
  };
  const onchange = async (event) => {
    const selectedFiles = [...event.target.files];
    const errors = [];
    importButton.disabled = true;
    for (const file of selectedFiles)
      await importFile(file).catch((error) => errors.push(`${file.name}: ${error.message}`));
    const importedCount = selectedFiles.length - errors.length;
    await openHistory(catalogue, [
      importedCount > 0 &&
        html("p", { role: "status" }, `${importedCount} ${importedCount === 1 ? "game" : "games"} imported.`),
      errors.map((message) => html("p", { class: "problem", role: "alert" }, message)),
    ]);
  };
  const files = html("input", { type: "file", multiple: true, hidden: true, onchange });
  const importButton = createButton("Import records", () => files.click());
  return [files, importButton];
}
