// Enters a move by tapping cells and buttons. The server returns the offers after each tap.

import { postCommand, reportErrors, sendCommand } from "./api.js";
import { drawDiagram, onCellTap } from "./diagram.js";
import { byId, setChildren, skipUnchanged } from "./dom.js";
import { editCell, getDraftView, isEditing, updateEditorGame } from "./editor.js";
import { createOfferButtons } from "./offer-buttons.js";
import { createStarMapPanel, updateStarMapMenu } from "./star-map-entry.js";

const NO_OFFERS = { cells: [], picks: [], targets: [], sources: [], buttons: [], prompt: "" };

let displayed;
let narrowedOffers;
let tapQueue = Promise.resolve();

const getOffers = () => narrowedOffers ?? displayed.game.offers ?? NO_OFFERS;

export function showPosition(game, about, corners) {
  if (game.moment !== displayed?.game.moment) {
    narrowedOffers = null;
    byId("typed-problem").textContent = "";
  }
  displayed = { game, about, corners };
  updateEditorGame(game, about, renderMoveEntry);
  renderMoveEntry();
}

onCellTap((cell) =>
  isEditing() ? editCell(cell) : displayed.game.stage === "playing" && queueChoice(() => ({ cell })),
);

byId("typed").addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = { moment: displayed.game.moment, notation: event.target.notation.value };
  if (await reportErrors(() => postCommand("tap", body), "typed-problem")) event.target.reset();
  else event.target.scrollIntoView({ block: "nearest" });
});

/** Queues a tap. `change` receives the offers that the previous tap left, and returns the fields to send. */
function queueChoice(change) {
  const { moment } = displayed.game;
  tapQueue = tapQueue.then(async () => {
    const { cells, picks } = getOffers();
    const next = await sendCommand("choose", { moment, cells, picks, ...change(getOffers()) });
    narrowedOffers = next?.buttons && moment === displayed.game.moment ? next : null;
    renderMoveEntry();
  });
}

const playAction = (notation) => sendCommand("tap", { moment: displayed.game.moment, notation });

function renderMoveEntry() {
  // The mat is drawn in place of a star map while its cells are to be edited or put right.
  const showsMat = isEditing() || (hasCamera() && displayed.game.disputed.length > 0);
  const menu = updateStarMapMenu(displayed.game, { play: playAction, redraw: renderMoveEntry });
  if (menu && !showsMat) {
    drawDiagram(displayed.game, displayed.about, displayed.corners, menu);
    return drawOffers({ ...NO_OFFERS, menu });
  }
  const offered = hasCamera() ? filterForCamera(getOffers()) : getOffers();
  const { cells, targets, sources } = offered;
  const [game, choice] = isEditing() ? getDraftView() : [displayed.game, { picked: cells, targets, sources }];
  drawDiagram(showsMat ? { ...game, scene: null } : game, displayed.about, displayed.corners, choice);
  drawOffers(offered);
}

const hasCamera = () => byId("play").dataset.camera !== "none";

/** Returns `offered` without the source marks and their prompt, since with a camera moves are made on the table. */
function filterForCamera(offered) {
  const { sources, buttons } = offered;
  if (!sources.length || buttons.some(({ notation }) => !notation)) return offered;
  return { ...offered, sources: [], prompt: buttons.length ? "Play on the table, or choose here." : "" };
}

const undoChoice = () =>
  queueChoice(({ cells, picks }) => (picks.length ? { picks: picks.slice(0, -1) } : { cells: cells.slice(0, -1) }));

const drawOffers = skipUnchanged((offered) => {
  byId("turn").classList.toggle("in-progress", offered.cells.length + offered.picks.length > 0);
  const hadFocus = byId("offers").contains(document.activeElement);
  setChildren(
    byId("offers"),
    offered.menu
      ? createStarMapPanel(offered.menu)
      : createOfferButtons(offered, {
          play: playAction,
          pick: (picks) => queueChoice(() => ({ picks })),
          back: undoChoice,
        }),
  );
  if (hadFocus) byId("offers").querySelector(":is(.keys, .row) button")?.focus({ preventScroll: true });
});
