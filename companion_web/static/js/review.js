// The review of a game: the lead over time, the decisive moves, and each move with its score.

import { requestJson } from "./api.js";
import { drawIllustration } from "./diagram.js";
import { openDialog, runInDialog } from "./dialogs.js";
import { byId, createButton, html, svg } from "./dom.js";
import { formatPoints } from "./geometry.js";

const [WIDTH, HEIGHT, MARGIN] = [400, 130, 10];

const reviewButton = createButton("Review", () => openCurrentReview(), "quiet");
byId("open-rules").before(reviewButton);
let openCurrentReview;

/** Shows the Review button for the finished game `id`, or hides it if `id` is falsy. */
export function offerReview(id, about, replayAt) {
  reviewButton.hidden = !id;
  openCurrentReview = () => openReview(id, about, replayAt);
}

/** Opens the review of game `id`. `replayAt` opens its replay at a move. */
export function openReview(id, about, replayAt) {
  const title = `Review of ${about.title}`;
  const waiting = html("p", { role: "status" }, "Looking over every move…");
  openDialog(title, waiting);
  return runInDialog(async () => {
    const [game, review] = await Promise.all([requestJson(`games/${id}/outline`), requestJson(`games/${id}/review`)]);
    const steps = await Promise.all(review.swings.map(({ number }) => requestJson(`games/${id}/steps/${number - 1}`)));
    if (!(waiting.isConnected && waiting.closest("dialog").open)) return;
    const createSwing = (item, index) => createSwingComparison(item, review.names, { ...game, ...steps[index] }, about);
    const emptyMessage = review.secretHands
      ? "Hands are secret, so no move can be faulted."
      : "No clear mistake was found.";
    openDialog(
      title,
      html(
        "div",
        { class: "review" },
        html("h3", {}, "Who was ahead"),
        createLeadGraph(review, game.sides, replayAt),
        html("h3", {}, "The moves that swung it"),
        review.swings.length ? review.swings.map(createSwing) : html("p", { class: "note" }, emptyMessage),
        createMoveTable(review, replayAt),
        createButton("Step through the game", () => replayAt()),
      ),
    );
  });
}

function createLeadGraph({ names, leads, swings }, sides, replayAt) {
  const toX = (number) => MARGIN + ((WIDTH - 2 * MARGIN) * number) / Math.max(leads.length - 1, 1);
  const toY = (lead) => HEIGHT / 2 - lead * (HEIGHT / 2 - MARGIN);
  const getLineStyle = (side) => ({ class: `lead seat-${side % 4}`, "data-colour": sides[side].colours[0] });
  const drawLine = (_, side) =>
    svg("polyline", {
      ...getLineStyle(side),
      points: formatPoints(leads.map((row, number) => [toX(number), toY(row[side])])),
    });
  const drawSwingMarker = ({ number, side }) =>
    svg(
      "g",
      { class: "swing", transform: `translate(${toX(number)} ${toY(leads[number][side])})` },
      svg("circle", { r: 9 }),
      svg("text", {}, String(number)),
    );
  const createLegendEntry = (name, side) =>
    html("span", {}, svg("svg", { viewBox: "0 0 24 8" }, svg("path", { ...getLineStyle(side), d: "M0 4H24" })), name);
  const onclick = ({ currentTarget, clientX }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const fraction = (((clientX - left) / width) * WIDTH - MARGIN) / (WIDTH - 2 * MARGIN);
    replayAt(Math.round(Math.min(Math.max(fraction, 0), 1) * (leads.length - 1)));
  };
  return html(
    "figure",
    { class: "graph" },
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Each player's lead, move by move", onclick },
      svg("path", { class: "level", d: `M0 ${toY(0)}H${WIDTH}` }),
      names.map(drawLine),
      swings.map(drawSwingMarker),
    ),
    html(
      "figcaption",
      {},
      names.map(createLegendEntry),
      html("small", {}, "Higher is ahead, by the computer's estimate."),
    ),
  );
}

function createSwingComparison({ number, side, decisive, reason, reply, played, better }, names, table, about) {
  const createFigure = (label, { words, arrows }, remark) => {
    const diagram = svg("svg", { class: "diagram", role: "img", "aria-label": words });
    drawIllustration(diagram, { ...table, lastCells: [], arrows }, about);
    return html("figure", {}, diagram, html("figcaption", {}, html("b", {}, label), ` ${words}. `, remark));
  };
  return html(
    "section",
    {},
    html("h4", {}, `Move ${number}, by ${names[side]}`, decisive && html("span", { class: "tag" }, "A win at stake")),
    html("div", { class: "pair" }, createFigure("Played:", played, reply), createFigure("Better:", better, reason)),
  );
}

function createMoveTable({ names, moves }, replayAt) {
  const row = ({ side, words, score }, index) =>
    html(
      "tr",
      {},
      html(
        "td",
        {},
        createButton(String(index + 1), () => replayAt(index + 1), "quiet"),
      ),
      html("td", {}, `${names[side]}: ${words}`),
      html("td", {}, score),
    );
  const headings = ["Move", "What was played", names.join(" : ")].map((text) => html("th", {}, text));
  return html(
    "details",
    {},
    html("summary", {}, "Every move, with the score"),
    html("table", {}, html("tr", {}, headings), moves.map(row)),
  );
}
