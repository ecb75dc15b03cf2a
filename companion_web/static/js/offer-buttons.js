// The prompt and the buttons for a move's next tap. Suits, cards and dominoes are drawn.

import { drawDomino, drawSuit, isSuit, parseTile } from "./cards.js";
import { getDiagramAngle } from "./diagram.js";
import { createButton, html, svg } from "./dom.js";

const RANK = /^(\d+|Ace|Jack|Knight|Queen|King|Fool)$/;
const MAX_KEY_LABEL_LENGTH = 7;
const DIRECTIONS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW", "up"];

/** Returns the prompt and the buttons. Each calls `play` with its notation, or else `pick` with the extended picks. */
export function createOfferButtons({ cells, picks, targets, buttons, prompt: asked }, { play, pick, back }) {
  const isDirectionChoice = buttons.length > 1 && buttons.every(({ notation }) => parseDirection(notation));
  const prompt = isDirectionChoice
    ? `Tap ${targets.length ? "a marked place, or " : ""}the way it is to point.`
    : asked;
  const suit = picks.map((label) => label.toLowerCase()).find(isSuit);
  const groupedButtons = buttons.map(({ label, notation }) => {
    const keyFace = isDirectionChoice ? createDirectionKey(parseDirection(notation)) : createKeyFace(label, suit);
    const onclick = () => (notation ? play(notation) : pick([...picks, label]));
    const attributes = {
      type: "button",
      class: keyFace?.kind,
      "aria-label": keyFace && label,
      title: keyFace && label,
      onclick,
    };
    return [
      keyFace || label.length <= MAX_KEY_LABEL_LENGTH ? "keys" : "row",
      html("button", attributes, keyFace?.parts ?? label),
    ];
  });
  const createGroup = (kind) => {
    const members = groupedButtons.filter(([item]) => item === kind).map(([, element]) => element);
    return members.length > 0 && html("div", { class: kind }, members);
  };
  const breadcrumb = [...cells, ...picks].join(" › ");
  const heading = html(
    "div",
    {},
    breadcrumb && html("p", { class: "note" }, breadcrumb),
    html("h2", { class: "prompt" }, prompt),
  );
  return [
    (prompt || breadcrumb) &&
      html("div", { class: "breadcrumb" }, heading, breadcrumb && createButton("Back", back, "quiet")),
    createGroup("row"),
    createGroup("keys"),
  ];
}

const createIcon = (viewBox, shape) => svg("svg", { viewBox, "aria-hidden": "true" }, shape);

const parseDirection = (notation) => DIRECTIONS.find((direction) => notation?.endsWith(` ${direction}`));

/** Returns a key whose arrow shows `direction` as the diagram draws it. */
function createDirectionKey(direction) {
  const angle = (DIRECTIONS.indexOf(direction) * Math.PI) / 4;
  const transform = `rotate(${getDiagramAngle([Math.sin(angle), Math.cos(angle)])})`;
  const shape = svg("path", { d: "M-8 0H8M2-6 8 0 2 6", transform });
  return { kind: "direction-key", parts: direction === "up" ? "Up" : createIcon("-10 -10 20 20", shape) };
}

function createKeyFace(label, suit) {
  const [name, tile] = [label.toLowerCase(), parseTile(label)];
  if (tile) return { kind: "tile-key", parts: createIcon("-21 -11 42 22", drawDomino(tile)) };
  if (isSuit(name)) return { kind: "suit-key", parts: [createIcon("-10 -10 20 20", drawSuit(name)), label] };
  if (!(suit && RANK.test(label))) return null;
  const rank = html("span", { "data-suit": suit, class: label.length > 2 && "court" }, label);
  return { kind: "card-key", parts: [rank, createIcon("-10 -10 20 20", drawSuit(suit))] };
}
