// Enters the replacement for a recorded action with the same taps that enter a move, a roll or a card.

import { postCommand, reportErrors, sendCommand } from "./api.js";
import { drawChoiceDiagram } from "./diagram.js";
import { html, setChildren, svg } from "./dom.js";
import { createOfferButtons } from "./offer-buttons.js";
import { createRollPicker } from "./roll-picker.js";

/**
 * Creates the picker for action `number`, or for the misread action if `number` is null.
 * `getMoment` returns the moment for each request, and `onNotation` receives the notation that the taps select.
 * Returns the `element`, the `roll` that was due, and the `labels` of its initial buttons.
 */
export async function createCorrectionPicker(getMoment, number, onNotation) {
  const initial = await sendCommand("choose-instead", { moment: getMoment(), number });
  if (!initial) return { labels: [] };
  let offers = initial;

  const submitTaps = (taps) =>
    reportErrors(async () => {
      const answer = await postCommand("choose-instead", { moment: getMoment(), number, ...taps });
      offers = answer.notation ? initial : answer;
      renderOffers();
      if (answer.notation) onNotation(answer.notation);
    }, "dialog-problem");
  const onclick = (event) => {
    const cell = event.target.closest("[data-cell]")?.dataset.cell;
    if (cell) submitTaps({ cells: offers.cells, picks: offers.picks, cell });
  };
  const diagram = svg("svg", {
    class: "diagram choice",
    role: "img",
    "aria-label": "The board before the move",
    onclick,
  });
  const buttons = html("div", { class: "offers" });

  function renderOffers() {
    const { cells, picks, targets, sources } = offers;
    const selectPicks = (newPicks) => submitTaps({ cells, picks: newPicks });
    const undoTap = () =>
      submitTaps(picks.length ? { cells, picks: picks.slice(0, -1) } : { cells: cells.slice(0, -1) });
    setChildren(buttons, createOfferButtons(offers, { play: onNotation, pick: selectPicks, back: undoTap }));
    diagram.toggleAttribute("hidden", cells.length + targets.length + sources.length === 0);
    drawChoiceDiagram(diagram, initial.diagram, { picked: cells, targets, sources });
  }

  renderOffers();
  const rollPicker =
    initial.roll && createRollPicker(initial.roll, (dice, faces) => submitTaps({ dice, faces }), false);
  const labels = initial.buttons.map(({ label }) => label);
  return { roll: initial.roll, labels, element: [rollPicker, buttons, diagram] };
}
