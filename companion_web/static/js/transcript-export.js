// The button that saves a game of Homeworlds as a SuperDuperGames transcript.

import { runInDialog } from "./dialogs.js";
import { createButton, html } from "./dom.js";

/** An edited game has no transcript, so the route is tried first, and its reason for refusing is shown. */
export const createTranscriptButton = (gameId) =>
  createButton("Export a transcript", () =>
    runInDialog(async () => {
      const href = `/api/games/${gameId}/transcript`;
      const response = await fetch(href);
      if (!response.ok) throw new Error((await response.json()).error);
      html("a", { href, download: true }).click();
    }),
  );
