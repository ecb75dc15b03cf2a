// Says in the lobby how many cards of their own deck the players have taught, and offers to forget them.

import { sendCommand } from "./api.js";
import { byId, createButton, html, setChildren, skipUnchanged } from "./dom.js";

let counts = {};
let selectedGameId = "";

export function offerOwnDecks(known) {
  counts = known;
  renderDeckNotice(selectedGameId, counts[selectedGameId]);
}

export function showOwnDeck(game) {
  selectedGameId = game;
  renderDeckNotice(selectedGameId, counts[selectedGameId]);
}

const renderDeckNotice = skipUnchanged((game, count) =>
  setChildren(
    byId("own-deck"),
    count > 0 &&
      html(
        "div",
        { class: "row" },
        html("p", {}, `The camera knows ${count} ${count === 1 ? "card" : "cards"} of your own deck.`),
        createButton(
          "Forget them",
          () => confirm("Forget these cards?") && sendCommand("forget-deck", { game }),
          "quiet",
        ),
      ),
  ),
);
