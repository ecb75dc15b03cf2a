// Positions the systems of a star map: the homeworlds at the ends, and each other system nearest the one it connects to.

export const MAP_WIDTH = 396;
export const BANK_HEIGHT = 54;
export const SYSTEM_HEIGHT = 62;

const MIN_SKY_HEIGHT = 340;
const MIN_ROW_HEIGHT = SYSTEM_HEIGHT + 8;
const MIN_GAP = 6;
const PADDING = 5;
const STAR_WIDTH = 34;
const SHIP_WIDTH = 30;
const NAME_LETTER_WIDTH = 6.4;
const MAX_NAME_LENGTH = 16;

export const shortenName = (name) => (name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH - 1)}…` : name);

/**
 * Returns the height above the bank, and for each system key its box: `centre`, `width`, and the `slots` of its pieces.
 * A slot has the `piece`, its `owner` (null for a star), its `x` from the centre, and its `width`.
 */
export function layOutSystems({ systems, connections }) {
  const [nearHome, farHome] = [0, 1].map((side) => systems.find(({ home }) => home === side));
  const isConnected = (one, other) => connections.some((pair) => pair.includes(one.key) && pair.includes(other.key));
  const getTier = (system) => isConnected(system, nearHome) - isConnected(system, farHome);
  const others = systems.filter(({ home }) => home === null).sort((a, b) => a.cell.localeCompare(b.cell));
  const tiers = [[farHome], ...[-1, 0, 1].map((tier) => others.filter((item) => getTier(item) === tier)), [nearHome]];
  const rows = tiers.flatMap((tier) => wrapRow(tier.map(measureSystem)));
  const skyHeight = Math.max(MIN_SKY_HEIGHT, rows.length * MIN_ROW_HEIGHT);
  const boxes = new Map();
  rows.forEach((row, index) => {
    const y = MIN_ROW_HEIGHT / 2 + (index * (skyHeight - MIN_ROW_HEIGHT)) / (rows.length - 1);
    const gap = (MAP_WIDTH - sumWidths(row)) / (row.length + 1);
    row.forEach((box, column) => {
      const x = sumWidths(row.slice(0, column)) + (column + 1) * gap + box.width / 2;
      boxes.set(box.system.key, { ...box, centre: [x, y] });
    });
  });
  return { skyHeight, boxes };
}

const sumWidths = (items) => items.reduce((sum, { width }) => sum + width, 0);

/** Each player's ships are on that player's right of the stars. A fleet that is too wide for the map is squeezed. */
function measureSystem(system) {
  const createSlots = (pieces, owner, width) => pieces.map((piece, index) => ({ piece, owner, index, width }));
  const slots = [
    ...createSlots(system.fleets[1], 1, SHIP_WIDTH),
    ...createSlots(system.stars, null, STAR_WIDTH),
    ...createSlots(system.fleets[0], 0, SHIP_WIDTH),
  ];
  const scale = Math.min(1, (MAP_WIDTH - 2 * (MIN_GAP + PADDING)) / sumWidths(slots));
  const total = scale * sumWidths(slots);
  const placed = slots.map((slot, index) => ({
    ...slot,
    scale,
    x: scale * (sumWidths(slots.slice(0, index)) + slot.width / 2) - total / 2,
  }));
  const nameWidth = NAME_LETTER_WIDTH * shortenName(system.name).length;
  const minWidth = system.home === null ? 0 : 2 * STAR_WIDTH + SHIP_WIDTH;
  return { system, slots: placed, width: Math.max(total, nameWidth, minWidth) + 2 * PADDING };
}

function wrapRow(boxes) {
  const rows = [];
  for (const box of boxes) {
    const row = rows.at(-1);
    if (row && sumWidths([...row, box]) + (row.length + 2) * MIN_GAP <= MAP_WIDTH) row.push(box);
    else rows.push([box]);
  }
  return rows;
}
