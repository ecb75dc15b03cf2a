// The panel that shows the progress and the result of an upload or a video import.

import { sendCommand } from "./api.js";
import { byId, createButton, html, setChildren, skipUnchanged } from "./dom.js";
import { openHistory } from "./history.js";
import { openReplay } from "./replay.js";

const statusText = html("div", { role: "status" });
const bar = html("progress", { max: 100, "aria-label": "Progress" });
const buttons = html("div", { class: "row" });
const panel = html("section", { id: "import-progress", class: "card", "aria-label": "Film or photo", hidden: true });
setChildren(panel, statusText, buttons, bar);
byId("problem").after(panel);

let catalogue;
let serverStatus;
let localStatus;

const formatCount = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Shows the server's `status` of the video that it is importing. */
export function showImportProgress(status, newCatalogue) {
  [serverStatus, catalogue] = [status, newCatalogue];
  renderProgress();
}

/** Shows this page's upload `status`, which has the same fields and a `cancel` function. Null hides it. */
export function showLocalProgress(status) {
  localStatus = status;
  renderProgress();
}

function renderProgress() {
  const status = localStatus ?? serverStatus;
  panel.hidden = !status;
  if (!status) return;
  const { name, stage, percent, moves, fouls, questions, warnings, game } = status;
  const totals = [
    formatCount(moves, "move"),
    fouls && formatCount(fouls, "foul"),
    questions && `${formatCount(questions, "question")} to settle`,
  ];
  const linesByStage = {
    sending: [`Sending ${name}`, "Keep this page open."],
    reading: [`Reading ${name}`, moves != null && `${formatCount(moves, "move")} so far.`],
    done: [`${name} is in Past games`, `${totals.filter(Boolean).join(", ")}.`, warnings],
    failed: [`Nothing came of ${name}`, warnings],
  };
  renderStatusText(linesByStage[stage].flat().filter(Boolean));
  drawButtons(stage, game);
  bar.hidden = stage === "done" || stage === "failed";
  if (percent == null) bar.removeAttribute("value");
  else bar.value = percent;
}

const renderStatusText = skipUnchanged(([title, ...lines]) =>
  setChildren(
    statusText,
    html("strong", {}, title),
    lines.map((line) => html("p", {}, line)),
  ),
);

const drawButtons = skipUnchanged((stage, game) => {
  const cancelImport = () => (localStatus ? localStatus.cancel() : sendCommand("cancel-film"));
  const openImportedGame = () => openReplay(game, catalogue, () => openHistory(catalogue)).then(cancelImport);
  const ended = stage === "done" || stage === "failed";
  setChildren(
    buttons,
    stage === "done" && createButton("Open it", openImportedGame, "primary"),
    createButton(ended ? "Dismiss" : "Cancel", cancelImport),
  );
});
