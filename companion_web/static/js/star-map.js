// Draws a game's star map: its systems, their connections and the bank.

import { setChildren, svg } from "./dom.js";
import { BANK_HEIGHT, layOutSystems, MAP_WIDTH, SYSTEM_HEIGHT, shortenName } from "./star-map-layout.js";
import { describePiece, drawShip, drawStarPiece } from "./star-map-pieces.js";
import { drawMarks } from "./verdict-marks.js";

const VACANT_SIZE = 30;

/** The `data-tap` ids of what can be tapped. */
export const getShipId = (systemKey, owner, piece) => `ship ${owner} ${piece} ${systemKey}`;
export const getSystemId = (systemKey) => `system ${systemKey}`;
export const getBankId = (piece) => `bank ${piece}`;

/**
 * Draws `game.scene` into `element`. `choice` lists the ids to mark as `picked`, `sources` and `targets`.
 * Only an `isInteractive` choice makes buttons of them.
 */
export function drawStarMap(element, { scene, lastCells, disputed, arrows }, choice) {
  const { skyHeight, boxes } = layOutSystems(scene);
  const focusedId = element.contains(document.activeElement) && document.activeElement.dataset.tap;
  const isPicked = (key) => choice.picked.some((id) => id.endsWith(` ${key}`));

  const getAttributes = (kind, id, label) => {
    const marks = { picked: choice.picked, source: choice.sources ?? [], target: choice.targets };
    const classes = Object.keys(marks).filter((mark) => choice.isInteractive && marks[mark].includes(id));
    const isButton = classes.length > 0 || kind.startsWith("system");
    const button = { "data-tap": id, role: "button", "aria-label": label, tabindex: isButton ? 0 : -1 };
    return { class: [kind, ...classes].join(" "), ...(choice.isInteractive && button) };
  };
  const drawConnection = (keys) => {
    const [[x1, y1], [x2, y2]] = keys.map((key) => boxes.get(key).centre);
    return svg("line", { class: keys.some(isPicked) ? "connection picked" : "connection", x1, y1, x2, y2 });
  };

  element.setAttribute("viewBox", `0 0 ${MAP_WIDTH} ${skyHeight + BANK_HEIGHT}`);
  setChildren(
    element,
    svg(
      "g",
      { class: "star-map" },
      svg("rect", { class: "sky", width: MAP_WIDTH, height: skyHeight + BANK_HEIGHT, rx: 10 }),
      scene.connections.map(drawConnection),
      [...boxes.values()].map((box) => drawSystem(box, scene, lastCells.includes(box.system.cell), getAttributes)),
      drawBank(scene.bank, skyHeight, getAttributes),
      arrows.some(({ target }) => target && !scene.systems.some(({ cell }) => cell === target)) &&
        svg("circle", { class: "vacant", cx: MAP_WIDTH - VACANT_SIZE, cy: skyHeight / 2, r: VACANT_SIZE / 2 }),
      drawMarks({ disputed, arrows }, createCellLookup(boxes, skyHeight)),
    ),
  );
  const buttons = [...element.querySelectorAll("[data-tap]")];
  if (focusedId)
    (buttons.find(({ dataset }) => dataset.tap === focusedId) ?? buttons[0])?.focus({ preventScroll: true });
}

function drawSystem({ system, centre, width, slots }, scene, wasChanged, getAttributes) {
  const { key, name, home, stars, overpopulated } = system;
  const title = home === null ? name : `${name}'s homeworld`;
  const warning = overpopulated.length > 0 && `overpopulated with ${overpopulated.join(" and ")}`;
  const label = [title, ...stars.map((star) => `${describePiece(star)} star`), warning].filter(Boolean).join(", ");
  const flags = { home: home !== null, due: home === scene.turn, last: wasChanged, overpopulated: warning };
  const kind = ["system", ...Object.keys(flags).filter((flag) => flags[flag])].join(" ");
  const top = -SYSTEM_HEIGHT / 2;

  const drawSlot = ({ piece, owner, x, scale, width: slotWidth }) => {
    const parts = [
      svg("g", { transform: "translate(0 2)" }, owner === null ? drawStarPiece(piece) : drawShip(piece, owner)),
      svg("text", { class: "piece-name", y: 27.5 }, piece),
    ];
    const transform = `translate(${x}) scale(${scale})`;
    if (owner === null) return svg("g", { transform }, parts);
    const ownerName = scene.systems.find((item) => item.home === owner).name;
    const shipLabel = `${ownerName}'s ${describePiece(piece)} at ${title}`;
    const area = svg("rect", { class: "area", x: 1 - slotWidth / 2, y: -17, width: slotWidth - 2, height: 47, rx: 5 });
    return svg("g", { ...getAttributes("ship", getShipId(key, owner, piece), shipLabel), transform }, area, parts);
  };
  return svg(
    "g",
    { transform: `translate(${centre})` },
    svg(
      "g",
      getAttributes(kind, getSystemId(key), label),
      svg("rect", { class: "area", x: -width / 2, y: top, width, height: SYSTEM_HEIGHT, rx: 9 }),
      svg("text", { class: "system-name", y: top + 11.5 }, shortenName(name)),
      slots.filter(({ owner }) => owner === null).map(drawSlot),
      warning &&
        svg("g", { class: "alert", transform: `translate(${width / 2 - 3} ${top + 4})` }, [
          svg("circle", { r: 7.5 }),
          svg("text", { y: 4 }, "!"),
        ]),
    ),
    slots.filter(({ owner }) => owner !== null).map(drawSlot),
  );
}

function drawBank(bank, top, getAttributes) {
  const width = MAP_WIDTH / Object.keys(bank).length;
  const drawEntry = ([piece, count], index) =>
    svg(
      "g",
      {
        ...getAttributes(count ? "stock" : "stock empty", getBankId(piece), `Bank: ${count} ${describePiece(piece)}`),
        transform: `translate(${(index + 0.5) * width} ${top + 21})`,
      },
      svg("rect", { class: "area", x: 1.5 - width / 2, y: -18, width: width - 3, height: BANK_HEIGHT - 6, rx: 5 }),
      drawStarPiece(piece),
      svg("text", { class: "piece-name", y: 25 }, `${piece}×${count}`),
    );
  return [
    svg("rect", { class: "bank", y: top, width: MAP_WIDTH, height: BANK_HEIGHT, rx: 10 }),
    Object.entries(bank).map(drawEntry),
  ];
}

/** For `drawMarks`. A cell that holds no system yet is drawn at the edge of the sky, where `drawStarMap` marks it. */
function createCellLookup(boxes, skyHeight) {
  const createCell = ([x, y], width, height) => {
    const corners = [-1, 1, 1, -1].map((sign, index) => [
      x + (sign * width) / 2,
      y + (index < 2 ? -height : height) / 2,
    ]);
    return { centre: [x, y], outline: corners, width: 50 };
  };
  const cells = new Map(
    [...boxes.values()].map((box) => [box.system.cell, createCell(box.centre, box.width, SYSTEM_HEIGHT)]),
  );
  const vacant = createCell([MAP_WIDTH - VACANT_SIZE, skyHeight / 2], VACANT_SIZE, VACANT_SIZE);
  return { get: (cell) => cells.get(cell) ?? vacant };
}
