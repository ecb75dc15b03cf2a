// The lobby's card for each game: its diagram, player counts, playing time and equipment.

import { requestJson } from "./api.js";
import { drawIllustration } from "./diagram.js";
import { byId, html, setChildren, svg } from "./dom.js";

export async function showGameCards(games) {
  const diagrams = games.map(() => svg("svg", { class: "diagram", "aria-hidden": "true" }));
  const createCard = (about, index) =>
    html(
      "label",
      { class: "option" },
      html("input", { type: "radio", name: "game", value: about.id, checked: index === 0 }),
      diagrams[index],
      html("strong", {}, about.title),
      html(
        "small",
        { class: "figures" },
        html("span", {}, formatPlayerCounts(about)),
        about.minutes && html("span", {}, `${about.minutes.replace("-", "–")} min`),
      ),
      html("small", {}, [about.pyramids, about.needs || about.equipment].filter(Boolean).join(" · ")),
      html("small", { class: "missing" }),
    );
  setChildren(byId("games"), games.map(createCard));
  // The cards work without their diagrams.
  const tables = await requestJson("sample-tables").catch(() => ({}));
  for (const [index, about] of games.entries()) {
    if (tables[about.id]) drawIllustration(diagrams[index], tables[about.id], about);
    // Text is unreadable at this size, and would become part of the card's label.
    for (const text of diagrams[index].querySelectorAll("text")) text.remove();
  }
}

/** Orders the cards as `plans` are ordered, and says on each what the players lack. */
export function sortGameCards(plans) {
  for (const { id, missing } of plans) {
    const createCard = byId("games").querySelector(`[value="${id}"]`).closest("label");
    createCard.classList.toggle("unplayable", missing.length > 0);
    createCard.querySelector(".missing").textContent = missing.length ? `Needs ${missing.join(", ")}` : "";
    byId("games").append(createCard);
  }
}

function formatPlayerCounts({ player_counts: counts }) {
  const separator = counts.at(-1) - counts[0] >= counts.length ? " or " : "–";
  return `${counts.length > 1 ? `${counts[0]}${separator}${counts.at(-1)}` : counts[0]} players`;
}
