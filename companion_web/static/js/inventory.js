// "What can I play?": asks once what the players own, and fetches the server's plan for each game.

import { postCommand, requestJson } from "./api.js";
import { openDialog, runAndCloseDialog } from "./dialogs.js";
import { byId, capitalize, createButton, html, setChildren } from "./dom.js";

const MAX_PLAYER_COUNT = 6;
const MAX_STASH_COUNT = 10;
const ITEMS = {
  arcade: "Pyramid Arcade",
  chessboard: "A chessboard",
  tokens: "Checkers, chessmen or other tokens",
  cards: "A deck of cards",
  dominoes: "A set of dominoes for each player",
};
const STASHES = { rainbowStashes: "Rainbow stashes", xenoStashes: "Xeno stashes" };

let inventory = null;
let plans = [];

/** Returns each game's plan, playable games first, or [] until the players have said what they own. */
export const getGamePlans = () => plans;

export const isPlayingAlone = () => inventory?.playerCount === 1;

/** Fetches the plans, and renders the prompt above the games. `onSave` is called after each new answer. */
export async function loadGamePlans(colours, onSave) {
  ({ inventory, games: plans } = await requestJson("playable"));
  const playableCount = plans.filter(({ missing }) => !missing.length).length;
  const summary = inventory
    ? `You have what it takes for ${playableCount} of these ${plans.length} games.`
    : "Say what you own, and the games that fit come first.";
  const openForm = () => openInventoryForm(colours, () => loadGamePlans(colours, onSave).then(onSave));
  setChildren(byId("inventory"), createButton("What can I play?", openForm), html("p", { class: "note" }, summary));
}

function createCheckbox(name, label, checked, value) {
  return html("label", { class: "option" }, html("input", { type: "checkbox", name, value, checked }), label);
}

function createCountSelect(name, label, min, max, selected) {
  const createOption = (_, index) => html("option", { selected: min + index === selected }, String(min + index));
  return html("label", {}, label, html("select", { name }, Array.from({ length: max - min + 1 }, createOption)));
}

function readInventory(form) {
  const data = new FormData(form);
  return {
    ...Object.fromEntries(Object.keys(ITEMS).map((name) => [name, data.has(name)])),
    ...Object.fromEntries(["playerCount", ...Object.keys(STASHES)].map((name) => [name, Number(data.get(name))])),
    monochromeStashes: data.getAll("monochromeStashes"),
  };
}

function openInventoryForm(colours, onSaved) {
  const current = inventory ?? { playerCount: 2, arcade: true, monochromeStashes: [] };
  const onsubmit = (event) => {
    event.preventDefault();
    runAndCloseDialog(() => postCommand("inventory", { inventory: readInventory(event.target) }).then(onSaved));
  };
  const hasStashes = current.rainbowStashes + current.xenoStashes + current.monochromeStashes.length > 0;
  const createColourCheckbox = (colour) =>
    createCheckbox("monochromeStashes", capitalize(colour), current.monochromeStashes.includes(colour), colour);
  const stashes = html(
    "details",
    { open: hasStashes },
    html("summary", {}, "Stashes"),
    html("p", { class: "note" }, "Rainbow and Xeno stashes have one trio in each of five colours."),
    html(
      "div",
      { class: "fields" },
      Object.entries(STASHES).map(([name, label]) => createCountSelect(name, label, 0, MAX_STASH_COUNT, current[name])),
    ),
    html("p", { class: "note" }, "Stashes of five trios in one colour:"),
    html("div", { class: "row" }, colours.map(createColourCheckbox)),
  );
  openDialog(
    "What do you own?",
    html(
      "form",
      { class: "options inventory-form", onsubmit },
      Object.entries(ITEMS).map(([name, label]) => createCheckbox(name, label, current[name])),
      stashes,
      html(
        "div",
        { class: "fields" },
        createCountSelect("playerCount", "How many of you are playing", 1, MAX_PLAYER_COUNT, current.playerCount),
      ),
      html("button", { class: "primary" }, "Show my games"),
    ),
  );
}
