// The Hint button: a good move, its reason, and its arrow on the diagram.

import { reportErrors, requestJson } from "./api.js";
import { byId, createButton, html, setChildren } from "./dom.js";

const hintButton = createButton("Hint", fetchHint, "quiet");
const hintText = html("p", { id: "hint", "aria-live": "polite" });
byId("open-rules").before(hintButton);
byId("steps").before(hintText);

let moment;
let hint;
let redraw;

/** Returns `game` with the arrows of the current hint, if any. `onHint` must render the position again. */
export function addHintArrows(game, onHint) {
  if (game.moment !== moment) setHint(null);
  [moment, redraw] = [game.moment, onHint];
  hintButton.hidden = game.stage !== "playing";
  hintButton.disabled = Boolean(game.computerDue);
  // The referee's marks take precedence.
  return hint && !game.disputed.length ? { ...game, arrows: hint.arrows } : game;
}

async function fetchHint() {
  const requestedMoment = moment;
  setChildren(hintText, "Thinking…");
  const answer = await reportErrors(() => requestJson(`hint?moment=${encodeURIComponent(requestedMoment)}`));
  if (requestedMoment !== moment) return;
  setHint(answer);
  redraw();
  hintText.scrollIntoView({ block: "nearest" });
}

function setHint(latest) {
  hint = latest;
  setChildren(hintText, hint && [html("b", {}, hint.words ? `Hint: ${hint.words}. ` : "Hint: "), hint.reason]);
}
