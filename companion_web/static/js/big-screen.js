// The view for a television or a stream: the diagram or the live video, the players, the clock and the verdict.

import { pollState, requestJson, sleep } from "./api.js";
import { createClockFace, updateClock } from "./clock.js";
import { drawDiagram } from "./diagram.js";
import { byId, capitalize, html, setChildren, skipUnchanged } from "./dom.js";
import { createToken } from "./token.js";
import { setWakeLock } from "./wake-lock.js";

const FRAME_INTERVAL_MILLISECONDS = 100;
const MAX_SHORT_TITLE_LENGTH = 16;

const searchParams = new URLSearchParams(location.search);
const catalogue = await requestJson("catalogue");
const liveImage = byId("live");
let corners;

function renderState({ game, camera, clock, problem }) {
  byId("problem").textContent = problem || camera?.warning;
  byId("play").hidden = !game;
  byId("waiting").hidden = Boolean(game);
  setWakeLock(Boolean(game));
  liveImage.hidden = !(searchParams.has("live") && game && camera?.view.size[0] > 0 && game.headline.tone !== "blind");
  if (!game) return;

  corners = camera && (camera.view.corners ?? corners);
  const about = catalogue.games.find(({ id }) => id === game.id);
  drawDiagram(game, about, corners, { picked: [], targets: [] });
  byId("diagram").toggleAttribute("hidden", !liveImage.hidden);
  renderVerdict(game.headline, camera?.kind === "demo");
  renderSeats(game.players);
  updateClock(clock);
  fitText(game.headline, game.players, Boolean(clock));
}

/** Shrinks the text of the seats and then of the verdict until each fits, since nobody can scroll a television. */
function fitPanels() {
  for (const panel of [byId("seats"), byId("call")]) {
    for (const scale of [1, 0.85, 0.7, 0.6, 0.5]) {
      panel.style.setProperty("--fit", scale);
      if (panel.scrollHeight <= panel.clientHeight) break;
    }
  }
}

const fitText = skipUnchanged(fitPanels);
addEventListener("resize", fitPanels);

const renderVerdict = skipUnchanged(({ tone, title, text, next }, demo) => {
  byId("play").dataset.tone = tone;
  setChildren(
    byId("call"),
    html("h1", { class: title.length > MAX_SHORT_TITLE_LENGTH && "long" }, title),
    html("p", {}, demo && html("span", { class: "tag" }, "Rendered demo"), text),
    next && html("p", { class: "next" }, next),
  );
});

const renderSeats = skipUnchanged((players) => {
  byId("seats").dataset.count = players.length;
  setChildren(byId("seats"), players.map(createSeatCard));
});

function createSeatCard(player, side) {
  const { name, due, won, out, score } = player;
  const createTally = ({ label, value, goal }) =>
    html(
      "div",
      {},
      html("dt", {}, capitalize(label)),
      html("dd", {}, String(value), goal && html("small", {}, `/${goal}`)),
    );
  const status = (won && "Winner") || (out && "Out");
  const tallies = html("dl", {}, score.map(createTally));
  return html(
    "article",
    { class: due || won ? "seat due" : "seat", "aria-label": name },
    html(
      "header",
      {},
      createToken(player),
      html("h2", {}, name),
      status && html("span", { class: "tag" }, status),
      score.length === 1 && tallies,
      createClockFace(side),
    ),
    score.length > 1 && tallies,
  );
}

async function pollFrames() {
  for (;;) {
    const isVisible = !(liveImage.hidden || document.hidden);
    if (isVisible) liveImage.src = `/api/picture?at=${Date.now()}`;
    await Promise.allSettled([isVisible && liveImage.decode(), sleep(FRAME_INTERVAL_MILLISECONDS)]);
  }
}

document.documentElement.classList.toggle("clear", searchParams.has("clear"));
pollFrames();
pollState(renderState);
