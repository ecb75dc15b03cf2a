// The first screen: a game, a camera, and one button.

import { isGuest, postCommand, reportErrors, requestJson, sendCommand } from "./api.js";
import { createCameraOptions, useChosenCamera } from "./camera-choice.js";
import { buildCameraPreview, previewDefaultCamera, waitForPreview } from "./camera-preview.js";
import {
  buildComputerSeats,
  drawComputerSeats,
  hasComputerSeats,
  insertBots,
  listHumanSeats,
  openComputerSeats,
  removeBots,
  seatBots,
} from "./computer-seats.js";
import { byId, capitalize, createButton, html, setChildren, skipUnchanged, svg } from "./dom.js";
import { showGameCards, sortGameCards } from "./game-cards.js";
import { getGamePlans, isPlayingAlone, loadGamePlans } from "./inventory.js";
import { openRules } from "./lesson.js";
import { showOwnDeck } from "./own-decks.js";
import { createNameInputs, readNames } from "./people.js";
import { createConsentCheckboxes, createTrainingLinks } from "./picture-consent.js";
import { createPrintLinks } from "./print-links.js";
import { drawPyramid } from "./pyramid.js";
import { getOwnMapOptions, showSavedBoards } from "./saved-boards.js";

const COLOUR_SOURCES = ["read from the table", "chosen here"];
const PIECE_KINDS = ["pyramids", "checkers, chessmen or other tokens"];
const NONE = "none";

// Colour, size, x, y and scale, from the back to the front.
const SKYLINE = [
  ["purple", 3, 62, 74, 1.35],
  ["green", 2, 150, 74, 1.5],
  ["blue", 3, 128, 80, 1.7],
  ["red", 3, 92, 87, 2.2],
  ["cyan", 2, 44, 86, 1.6],
  ["yellow", 2, 133, 92, 1.55],
  ["pink", 1, 168, 88, 1.4],
  ["orange", 1, 60, 94, 1.35],
];

const form = byId("new-game");
let catalogue;
let lastChoicesByGame = {};
let renderedGameId;
let fields = {};
/** How often `fields` have been replaced, so that the settings are rendered again. */
let prefillCount = 0;
let playerCount;
let names = [];
/** The names that the server remembered when the lobby was last shown, as JSON. */
let restoredNames;
let knownPeople = [];

export function buildLobby(newCatalogue) {
  catalogue = newCatalogue;
  const drawSkylinePiece = ([colour, size, x, y, scale]) => [
    svg("ellipse", { class: "glow", "data-colour": colour, cx: x, cy: y + 1, rx: size * scale * 8, ry: scale * 4 }),
    drawPyramid({ size, colour }, { transform: `translate(${x} ${y}) scale(${scale})` }),
  ];
  setChildren(byId("hero-art"), SKYLINE.map(drawSkylinePiece));
  showGameCards(catalogue.games);
  buildComputerSeats(catalogue.bots, updateForm);
  buildCameraPreview(startOfferedGame);
}

/** Selects the first playable game, with the choices that the new inventory calls for in place of the last ones. */
function applyInventory() {
  const plans = getGamePlans();
  sortGameCards(plans);
  form.elements.game.value = plans[0].id;
  [lastChoicesByGame, renderedGameId] = [{}, null];
  if (isPlayingAlone()) openComputerSeats();
  updateForm();
}

/** Starts the game that the camera sees, for `count` players if the table shows how many. */
function startOfferedGame({ id, count }) {
  form.elements.game.value = id;
  updateForm();
  if (count && form.elements.count) form.elements.count.value = count;
  updateForm();
  byId("start").click();
}

const findPlan = (gameId) => getGamePlans().find(({ id }) => id === gameId);

// `_joinedPhone` is an argument so that the camera options are rebuilt when a phone joins.
export const showLobby = skipUnchanged(async (visible, resumable, _joinedPhone) => {
  byId("lobby").hidden = !visible;
  byId("resume").hidden = !resumable;
  byId("resume").textContent = `Resume ${resumable}`;
  if (!visible) return;
  setChildren(byId("lobby-consent"), createConsentCheckboxes(), !isGuest && createTrainingLinks());
  await reportErrors(async () => {
    const [cameras, lastChoices] = await Promise.all([
      createCameraOptions(),
      requestJson("habits"),
      loadGamePlans(catalogue.colours, applyInventory),
    ]);
    sortGameCards(getGamePlans());
    setChildren(byId("lobby-cameras"), cameras);
    lastChoicesByGame = lastChoices.tables;
    knownPeople = removeBots(lastChoices.people);
    if (restoredNames !== JSON.stringify(lastChoices.names)) {
      restoredNames = JSON.stringify(lastChoices.names);
      const remembered = seatBots(lastChoices.names);
      names = [...remembered, ...names.slice(remembered.length).filter((name) => !remembered.includes(name))];
      byId("people").open ||= names.some(Boolean);
    }
    const initialGameId = lastChoices.game || getGamePlans()[0]?.id;
    if (!renderedGameId && initialGameId) form.elements.game.value = initialGameId;
    previewDefaultCamera();
  });
  updateForm();
});

const getSelectedGame = () => catalogue.games.find((about) => about.id === form.elements.game.value);

function updateForm() {
  const about = getSelectedGame();
  const isTapping = form.elements.camera?.value === "none";
  // The form keeps its values, unless another game is selected that has a plan or has been played before.
  const [plan, last] = [findPlan(about.id), lastChoicesByGame[about.id]];
  const isPrefilled = about.id !== renderedGameId && (plan || last);
  fields = isPrefilled
    ? { ...(plan && toFormFields(about, plan)), naming: COLOUR_SOURCES[0], ...(last && toFormFields(about, last)) }
    : Object.fromEntries(new FormData(form));
  prefillCount += Boolean(isPrefilled);
  const count = about.player_counts.find((item) => item === Number(fields.count)) ?? about.player_counts[0];
  [renderedGameId, playerCount] = [about.id, count];
  byId("start").textContent = isTapping ? "Start the game" : "Set up the table";
  byId("lobby-consent").hidden = isTapping;
  const mode = isTapping ? "No camera: you tap the moves" : "The camera referees";
  setChildren(byId("start-summary"), html("strong", {}, about.title), html("small", {}, mode));
  byId("plan").textContent = describePlan(plan);
  const byOption = about.optionBoards[count].find(({ key, value }) => fields[`${about.id}-${key}`] === value);
  const hasNamedColours =
    about.ownedByColour && (isTapping || hasComputerSeats() || fields.naming === COLOUR_SOURCES[1]);
  const needsCount = hasNamedColours || about.startsEmpty || !about.ownedByColour || byId("people").open;
  drawComputerSeats(hasComputerSeats(), count, about.hasDice);
  drawSettings(
    about,
    isTapping || hasComputerSeats(),
    hasNamedColours,
    needsCount,
    count,
    byOption?.board ?? about.boards[count],
    prefillCount,
  );
  drawNames(listHumanSeats(count), hasNamedColours || !about.ownedByColour, knownPeople, restoredNames);
}

function describePlan(plan) {
  if (plan?.missing.length) return `By what you told us, this needs ${plan.missing.join(", ")}.`;
  if (plan?.stand_ins) return "Your other tokens can stand in for pyramids: light against dark.";
  if (!plan?.players.some((colours) => !catalogue.colours.includes(colours))) return "";
  return `With your pyramids, play ${plan.players.join(" against ").replaceAll("+", " + ")}.`;
}

const toFormFields = ({ id }, { count, players, options, stand_ins: usesStandIns }) => ({
  ...(usesStandIns && { [`${id}:pieces`]: PIECE_KINDS[1] }),
  count: String(count),
  naming: COLOUR_SOURCES[players.length ? 1 : 0],
  ...Object.fromEntries(players.map((player, side) => [`player-${side}`, player.split("+")[0]])),
  ...Object.fromEntries(players.map((player, side) => [`second-${side}`, player.split("+")[1] ?? NONE])),
  ...Object.fromEntries(Object.entries(options).map(([key, value]) => [`${id}-${key}`, value])),
});

const drawNames = skipUnchanged((humanSeats, hasNamedColours, known) => {
  // A name whose seat a bot has taken moves up into an empty box.
  while (names.includes("") && names.indexOf("") < humanSeats.length && names.slice(humanSeats.length).some(Boolean)) {
    names.splice(names.indexOf(""), 1);
  }
  const labels = humanSeats.map((side) => `Name ${side + 1}`);
  const order = hasNamedColours
    ? "In the order of play."
    : "In the order of play: the first name moves first, with any colour.";
  setChildren(byId("names"), createNameInputs(labels, names, known), html("p", { class: "note" }, order));
});

const drawSettings = skipUnchanged((about, isTapping, hasNamedColours, needsCount, count, board) => {
  const createSelect = (label, name, values, defaultValue, valueLabels = {}) => {
    const selectedValue = fields[name] ?? defaultValue;
    const choices = values
      .map(String)
      .map((value) =>
        html("option", { value, selected: value === selectedValue }, capitalize(valueLabels[value] ?? value)),
      );
    return html("label", {}, label, html("select", { name }, choices));
  };
  const seats = hasNamedColours ? catalogue.defaultColours.slice(0, count) : [];
  const colours = [...catalogue.colours, ...Object.keys(catalogue.colourSets)];
  const colour = (defaultValue, side) => createSelect(`Player ${side + 1}`, `player-${side}`, colours, defaultValue);
  const createSecondColourSelect = (_, side) =>
    createSelect(`Second colour ${side + 1}`, `second-${side}`, [NONE, ...catalogue.colours]);
  const createSetting = ({ key, label, values, free, words: valueLabels }) => {
    const name = `${about.id}-${key}`;
    if (!free) return createSelect(label, name, values, undefined, valueLabels);
    return html("label", {}, label, html("input", { name, value: fields[name] ?? values[0] }));
  };
  const [basicOptions, advanced] = [false, true].map((isAdvanced) =>
    about.options.filter((item) => item.advanced === isAdvanced),
  );
  const focused = document.activeElement.name;
  setChildren(
    byId("chosen"),
    html("h2", {}, about.title),
    html("p", {}, about.summary),
    html("p", { class: "note" }, `${about.equipment}.`),
    html(
      "div",
      { class: "row" },
      createButton("How to play", () => openRules(about)),
    ),
    createPrintLinks(board, about.printed_deck),
  );
  showSavedBoards(about.id, board.id);
  showOwnDeck(about.id);
  setChildren(
    byId("settings"),
    about.standInOptions && createSelect("Pieces", `${about.id}:pieces`, PIECE_KINDS, getDefaultPieceKind(about)),
    !isTapping && about.ownedByColour && createSelect("Colours", "naming", COLOUR_SOURCES),
    needsCount && about.player_counts.length > 1 && createSelect("Players", "count", about.player_counts),
    seats.map(colour),
    basicOptions.map(createSetting),
  );
  setChildren(byId("advanced-settings"), seats.map(createSecondColourSelect), advanced.map(createSetting));
  byId("advanced").hidden = seats.length + advanced.length === 0;
  if (seats.some((_, side) => (fields[`second-${side}`] ?? NONE) !== NONE)) byId("advanced").open = true;
  if (form.querySelector(`:is(#settings, #advanced) [name="${focused}"]`)) form.elements[focused]?.focus();
});

/** A game with figures of its own, such as chessmen, is played with stand-ins. */
const getDefaultPieceKind = (about) => PIECE_KINDS[Object.keys(about.figures).length ? 1 : 0];

const getSeatColours = (first, side) =>
  [first.value, form.elements[`second-${side}`].value].filter((colour) => colour !== NONE).join("+");

form.addEventListener("change", updateForm);
byId("people").addEventListener("toggle", updateForm);
// `names` keeps the values of removed inputs, so that a game for two does not lose a third name.
byId("names").addEventListener("input", () => Object.assign(names, readNames(form)));
byId("show-options").addEventListener("click", () => byId("chosen").scrollIntoView());
byId("demo").addEventListener("click", () => sendCommand("demo"));
byId("resume").addEventListener("click", () => sendCommand("resume"));

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { id, options, standInOptions } = getSelectedGame();
  const standIns = form.elements[`${id}:pieces`]?.value === PIECE_KINDS[1];
  const game = {
    game: id,
    count: Number(form.elements.count?.value ?? 0),
    players: [...form.querySelectorAll("[name^=player-]")].map(getSeatColours).join(","),
    names: insertBots(readNames(form), playerCount),
    options: {
      ...Object.fromEntries(options.map(({ key }) => [key, form.elements[`${id}-${key}`].value])),
      ...getOwnMapOptions(),
      ...(standIns && standInOptions),
    },
    standIns,
  };
  byId("start").disabled = true;
  await waitForPreview();
  await reportErrors(
    () => useChosenCamera(form, (camera) => postCommand("start", { ...game, camera })),
    "start-problem",
  );
  byId("start").disabled = false;
});
