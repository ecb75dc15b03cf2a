// Narrows a star map's legal moves down, tap by tap. The moves come from the companion, so no rule is repeated here.

import { capitalize } from "./dom.js";
import { getBankId, getShipId, getSystemId } from "./star-map.js";
import { describePiece, getColour } from "./star-map-pieces.js";

const SETUP_PROMPTS = [
  "Tap a marked piece in the bank for your first star.",
  "Tap a marked piece for your second star, best of another size and colour.",
  "Tap a marked piece for your ship, best a large. Have green and blue among the three.",
];

/**
 * Returns what to offer after the taps in `selection`: a `prompt`, the `trail` of those taps, `buttons`, and the ids on
 * the map that are `picked`, `sources` or `targets`. `results` says what each id does when tapped. A result, like a
 * button, has either a `notation` to play or the next `selection`.
 */
export function buildMenu(scene, selection) {
  const menu = { prompt: "", trail: "", buttons: [], picked: [], sources: [], targets: [], results: {} };
  if (scene.play.isSettingUp) return addSetup(menu, scene, selection);
  if (selection.losingMove) return addConfirmation(menu, selection.losingMove);
  addShips(menu, scene, selection);
  if (selection.verb) return addVerbOptions(menu, scene, selection);
  if (selection.ship) return addShipOptions(menu, scene, selection);
  if (selection.system) return { ...menu, renamed: findSystem(scene, selection.system), trail: "Rename" };
  return addTurnOptions(menu, scene);
}

const findSystem = (scene, key) => scene.systems.find((system) => system.key === key);

function describeSystem(scene, key) {
  const { name, home } = findSystem(scene, key);
  return home === null ? name : `${name}'s homeworld`;
}

/** A move that loses the game is confirmed first. */
const getResult = (move, selection) =>
  move.isLosing ? { selection: { losingMove: move, previous: selection } } : { notation: move.notation };

function addTarget(menu, id, result) {
  menu.targets.push(id);
  menu.results[id] = result;
}

function addSetup(menu, scene, selection) {
  const { pieces = [] } = selection;
  for (const [piece, count] of Object.entries(scene.bank)) {
    if (count <= pieces.filter((taken) => taken === piece).length) continue;
    const taken = [...pieces, piece];
    const next = { selection: { pieces: taken, previous: selection } };
    addTarget(menu, getBankId(piece), taken.length < 3 ? next : { notation: `Homeworld ${taken.join(" ")}` });
  }
  const trail = pieces.map((piece) => `${capitalize(describePiece(piece))} star`).join(" › ");
  return { ...menu, prompt: SETUP_PROMPTS[pieces.length], trail };
}

const addConfirmation = (menu, { notation }) => ({
  ...menu,
  trail: notation,
  prompt: "That leaves you no ship at home, and gives up the game.",
  buttons: [{ label: "Play it anyway", notation }],
});

/** Returns the moves that a tap on this ship leads to. An attack belongs to its victim and to every attacker. */
function listShipMoves(scene, { system, owner, ship }) {
  const belongs = (move) => {
    if (owner !== scene.turn) return move.verb === "attack" && move.ship === ship;
    if (move.verb === "attack") return move.ship[1] <= ship[1];
    return move.verb === "build" ? getColour(move.ship) === getColour(ship) : move.ship === ship;
  };
  return scene.play.moves.filter((move) => move.system === system && belongs(move));
}

/** Any ship can be tapped at any point, and any system but a homeworld can be tapped to rename it. */
function addShips(menu, scene, selection) {
  for (const { key, fleets, home } of scene.systems) {
    if (home === null && !selection.ship) menu.results[getSystemId(key)] = { selection: { system: key } };
    for (const [owner, ship] of fleets.flatMap((fleet, side) => fleet.map((piece) => [side, piece]))) {
      const [id, next] = [getShipId(key, owner, ship), { system: key, owner, ship }];
      const isPicked = selection.ship && id === getShipId(selection.system, selection.owner, selection.ship);
      menu.results[id] = { selection: isPicked ? {} : next };
      if (isPicked) menu.picked.push(id);
      else if (!selection.system && listShipMoves(scene, next).length) menu.sources.push(id);
    }
  }
}

function addTurnOptions(menu, scene) {
  const { moves, actionsLeft, hasSacrificed } = scene.play;
  const getLabel = ({ verb, colour, system }) => {
    if (verb === "catastrophe") return `${capitalize(colour)} catastrophe at ${describeSystem(scene, system)}`;
    return hasSacrificed || !actionsLeft ? "End the turn" : "Pass";
  };
  const buttons = moves
    .filter(({ verb }) => verb === "catastrophe" || verb === "pass")
    .map((move) => ({ label: getLabel(move), ...getResult(move, {}) }));
  const countdown = hasSacrificed && actionsLeft ? `${actionsLeft} action${actionsLeft > 1 ? "s" : ""} left. ` : "";
  return { ...menu, buttons, prompt: menu.sources.length ? `${countdown}Tap a marked ship.` : "Choose what happens." };
}

const describeShip = (scene, { ship, system }) =>
  `${capitalize(describePiece(ship))} at ${describeSystem(scene, system)}`;

function addShipOptions(menu, scene, selection) {
  const moves = listShipMoves(scene, selection);
  const buttons = [];
  for (const move of moves) {
    const label = {
      build: () => `Build ${move.ship}`,
      attack: () => `Capture ${move.ship}`,
      sacrifice: () => `Sacrifice for ${move.grant}`,
    }[move.verb]?.();
    const submenu = {
      label: `${capitalize(move.verb)}…`,
      selection: { ...selection, verb: move.verb, previous: selection },
    };
    if (label) buttons.push({ label, ...getResult(move, selection) });
    else if (!buttons.some((button) => button.label === submenu.label)) buttons.push(submenu);
  }
  addDestinations(menu, scene, moves, selection);
  const question = menu.targets.length ? "Tap a marked system, or choose here." : "Choose what happens.";
  const prompt = moves.length ? question : "Nothing can be done with that ship now.";
  return { ...menu, buttons, prompt, trail: describeShip(scene, selection) };
}

/** A tap on a ship in a marked system counts as a tap on the system. */
function addDestinations(menu, scene, moves, selection) {
  for (const move of moves.filter(({ verb }) => verb === "move")) {
    addTarget(menu, getSystemId(move.target), getResult(move, selection));
    findSystem(scene, move.target).fleets.forEach((fleet, owner) => {
      for (const ship of fleet) menu.results[getShipId(move.target, owner, ship)] = getResult(move, selection);
    });
  }
}

function addVerbOptions(menu, scene, selection) {
  const moves = listShipMoves(scene, selection).filter(({ verb }) => verb === selection.verb);
  const trail = `${describeShip(scene, selection)} › ${capitalize(selection.verb)}`;
  if (selection.verb === "move") {
    addDestinations(menu, scene, moves, selection);
    const buttons = moves.map((move) => ({ label: describeSystem(scene, move.target), ...getResult(move, selection) }));
    return { ...menu, trail, buttons, prompt: "Tap a marked system, or choose here." };
  }
  for (const move of moves) addTarget(menu, getBankId(move.fromBank), getResult(move, selection));
  const role = selection.verb === "trade" ? "to trade it for" : "as the new star";
  return { ...menu, trail, prompt: `Tap a marked piece in the bank ${role}.` };
}
