// Imports a video or a photo that is dropped on the page or selected, and asks which game it shows.

import { postCommand, reportErrors, requestJson } from "./api.js";
import { openDialog } from "./dialogs.js";
import { byId, capitalize, createButton, html, setChildren } from "./dom.js";
import { showLocalProgress } from "./import-progress.js";
import { openPhotoPreview } from "./photo-preview.js";
import { findOwnMap } from "./saved-boards.js";
import { discardUpload, uploadFile } from "./upload.js";

let catalogue;
let currentGameId;
let uploadController;

byId("lobby-consent").after(createButton("Open a film or a photo", () => openMediaImport(), "quiet"));

export function updateMediaImport(newCatalogue, game) {
  [catalogue, currentGameId] = [newCatalogue, game?.id];
}

const hasFiles = (event) => event.dataTransfer.types.includes("Files");

addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  openMediaImport(event.dataTransfer.files);
});

async function openMediaImport(droppedFiles) {
  const limits = await reportErrors(() => requestJson("uploads"));
  if (!limits) return;
  const file = html("input", { type: "file", accept: "video/*,image/*,.heic,.mkv", required: true });
  if (droppedFiles?.length === 1) file.files = droppedFiles;
  const defaultValue = currentGameId ?? byId("new-game").elements.game.value;
  const titles = catalogue.games.map(({ id, title }) =>
    html("option", { value: id, selected: id === defaultValue }, title),
  );
  const game = html("select", { onchange: () => setChildren(settings, createSettings(getSelectedGame())) }, titles);
  const getSelectedGame = () => catalogue.games[game.selectedIndex];
  const settings = html("div", { class: "options" }, createSettings(getSelectedGame()));
  const onsubmit = (event) => {
    event.preventDefault();
    const { count, underway, ownMap, ...options } = Object.fromEntries(new FormData(event.target));
    if (ownMap) Object.assign(options, findOwnMap(game.value));
    byId("dialog").close();
    importFile(file.files[0], { game: game.value, count: Number(count ?? 0), underway: Boolean(underway), options });
  };
  const createExplanation = (subject, text) => html("p", {}, html("strong", {}, subject), text);
  openDialog(
    "Film or photo",
    html(
      "form",
      { class: "options media-import", onsubmit },
      createExplanation("A film", ` of up to ${limits.gigabytes} GB becomes a past game.`),
      createExplanation("A photo", " opens in the editor, as a new game to play on from."),
      html("label", {}, "File", file),
      html("label", {}, "Game", game),
      settings,
      createCheckbox("underway", "The film starts in mid-game"),
      html("button", { class: "primary" }, "Read it"),
    ),
  );
  if (droppedFiles?.length > 1) byId("dialog-problem").textContent = "That was several files. Choose one at a time.";
}

const createCheckbox = (name, text, checked) =>
  html("label", { class: "option" }, html("input", { type: "checkbox", name, checked }), text);

function createSettings({ id, options, startsEmpty, ownedByColour, player_counts: counts }) {
  const createSelect = ({ key, label, values, words }) => {
    const choices = values.map((value) => html("option", { value }, words?.[value] ?? capitalize(String(value))));
    return html("label", {}, label, html("select", { name: key }, choices));
  };
  // Otherwise the player count is inferred from the colours on the table.
  const needsCount = (startsEmpty || !ownedByColour) && counts.length > 1;
  const count = needsCount ? [{ key: "count", label: "Players", values: counts }] : [];
  const createSelects = (isAdvanced) =>
    options.filter(({ free, advanced }) => !free && advanced === isAdvanced).map(createSelect);
  const advancedFields = createSelects(true);
  return [
    count.map(createSelect),
    createSelects(false),
    findOwnMap(id) && createCheckbox("ownMap", "It is on your own map", true),
    advancedFields.length > 0 && html("details", {}, html("summary", {}, "More options"), advancedFields),
  ];
}

async function importFile(file, game) {
  uploadController?.abort();
  const controller = new AbortController();
  uploadController = controller;
  const cancelImport = () => {
    controller.abort();
    showLocalProgress(null);
  };
  const reportProgress = (status) =>
    controller.signal.aborted || showLocalProgress({ name: file.name, cancel: cancelImport, ...status });
  let upload;
  window.scrollTo(0, 0);
  try {
    upload = await uploadFile(file, controller.signal, (percent) => reportProgress({ stage: "sending", percent }));
    reportProgress({ stage: "reading" });
    const response = await postCommand(upload.kind, { upload: upload.id, preview: true, ...game });
    if (upload.kind === "photo") openPhotoPreview(response);
    else if (controller.signal.aborted) await postCommand("cancel-film");
    if (uploadController === controller) showLocalProgress(null);
  } catch (error) {
    if (upload) discardUpload(upload.id);
    reportProgress({ stage: "failed", warnings: [error.message] });
  }
}
