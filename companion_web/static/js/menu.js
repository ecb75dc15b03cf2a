// The menu of the current game.

import { postCommand, reportErrors } from "./api.js";
import { createBigScreenButton } from "./big-screen-link.js";
import { createClockButton } from "./clock-settings.js";
import { openDialog, runAndCloseDialog } from "./dialogs.js";
import { createButton, html } from "./dom.js";
import { openReport } from "./misread-report.js";
import { getSeatLabel, openNaming } from "./people.js";
import { createConsentCheckboxes } from "./picture-consent.js";
import { createPrintLinks } from "./print-links.js";
import { createQuitButton } from "./quit.js";
import { openDrawOffer, openResigning } from "./resigning.js";
import { isSoundOn, setSound } from "./sounds.js";
import { canSpeak, isSpeechOn, setSpeech } from "./speech.js";
import { createTranscriptButton } from "./transcript-export.js";

export function openMenu(game, camera, openHistory) {
  const createCheckbox = (text, checked, onChange) => {
    const onchange = (event) => reportErrors(() => onChange(event.target.checked), "dialog-problem");
    return html("label", { class: "option" }, html("input", { type: "checkbox", checked, onchange }), text);
  };
  openDialog(
    "Menu",
    html(
      "div",
      { class: "options" },
      createCheckbox("Sounds", isSoundOn(), setSound),
      canSpeak && createCheckbox("Speak verdicts, rolls and turns", isSpeechOn(), setSpeech),
      camera && createCheckbox("Fouls must be put back", game.strict, (strict) => postCommand("strict", { strict })),
      createConsentCheckboxes(),
      createPrintLinks(game.board),
      html("a", { class: "button", href: "/api/record", download: true }, "Download the record"),
      game.scene && game.savedAs && createTranscriptButton(game.savedAs),
      camera?.view.size[0] > 0 && createButton("Report a misread", openReport),
      game.stage === "playing" &&
        createButton("Pause", () => runAndCloseDialog(() => postCommand("pause", { paused: true }))),
      createButton("Name the players", () => openNaming(game.savedAs, game.players.map(getSeatLabel), game.names)),
      game.stage === "playing" && createButton("Resign", () => openResigning(game)),
      game.players.some(({ due }) => due) && createButton("Agree a draw", () => openDrawOffer(game)),
      camera?.kind !== "demo" && createClockButton(),
      createBigScreenButton(camera),
      createButton("Past games", openHistory),
      createButton("New game", () => runAndCloseDialog(() => postCommand("leave"))),
      createQuitButton(),
    ),
  );
}
