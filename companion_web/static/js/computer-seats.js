// The lobby's choice of seats for the computer. A seat is the computer's when it has one of the bots' names.

import { sendCommand } from "./api.js";
import { byId, html, setChildren, skipUnchanged } from "./dom.js";

const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

const details = html("details", { id: "computer" }, html("summary", {}, "Play the computer"));
const body = html("div", { class: "options" });
details.append(body);
byId("people").before(details);

let bots = [];
let selectedBots = [];
let realDice = false;

const findBot = (name) => bots.find((bot) => name?.replace(/ \d+$/, "") === bot);

export const hasComputerSeats = () => details.open;

export function buildComputerSeats(names, onToggle) {
  bots = names;
  details.addEventListener("toggle", onToggle);
}

export function openComputerSeats() {
  details.open = true;
}

export function updateComputerSettings(state) {
  realDice = state.realDice;
}

/** Selects the bots among the remembered `names`, and returns the other names in order. */
export function seatBots(names) {
  selectedBots = names.map(findBot);
  details.open = selectedBots.some(Boolean);
  return removeBots(names);
}

export const removeBots = (names) => names.filter((name) => !findBot(name));

/** Returns the bot of each of `count` seats, or "" for a person. */
const listSeatBots = (count) => Array.from({ length: count }, (_, side) => (details.open && selectedBots[side]) || "");

/** Returns the indices of the seats that people play. */
export const listHumanSeats = (count) => listSeatBots(count).flatMap((bot, side) => (bot ? [] : [side]));

/** Returns a name for each of `count` seats: `humanNames` fill, in order, the seats that no bot plays. */
export function insertBots(humanNames, count) {
  const [seated, remaining] = [listSeatBots(count), [...humanNames]];
  const isRepeated = (bot) => seated.indexOf(bot) !== seated.lastIndexOf(bot);
  return seated.map((bot, side) => (bot ? (isRepeated(bot) ? `${bot} ${side + 1}` : bot) : (remaining.shift() ?? "")));
}

export const drawComputerSeats = skipUnchanged((isOpen, count, hasDice) => {
  if (isOpen && !selectedBots.slice(0, count).some(Boolean)) selectedBots[count - 1] = bots[1];
  const createSeatSelect = (_, side) => {
    const onchange = (event) => {
      selectedBots[side] = event.target.value;
    };
    const createOption = (bot) =>
      html("option", { value: bot, selected: bot === selectedBots[side] }, bot || "A person");
    const label = `Who plays ${ORDINALS[side] ?? `${side + 1}th`}`;
    return html("label", {}, label, html("select", { onchange }, ["", ...bots].map(createOption)));
  };
  const onchange = (event) => sendCommand("real-dice", { real: event.target.checked });
  const checkbox = html("input", { type: "checkbox", checked: realDice, onchange });
  setChildren(
    body,
    isOpen && [
      html("div", { class: "seats" }, Array.from({ length: count }, createSeatSelect)),
      hasDice && html("label", { class: "option" }, checkbox, "I will roll real dice for it"),
      html("p", { class: "note" }, "It says each move, and you move its pieces."),
    ],
  );
});
