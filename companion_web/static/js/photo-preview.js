// Shows a photo's game on this screen alone while it is edited. The game in hand goes on until Play from here.

import { openEditor } from "./editor.js";

const HEADLINE = {
  tone: "setup",
  title: "From your photo",
  text: "Nothing changes until you play from here.",
  next: "",
};

let previewGame;
let latestState;
let render;

/** Returns a function that calls `renderState(shownState, state)`, where `shownState` has any previewed game. */
export function withPhotoPreview(renderState) {
  render = (state) => {
    latestState = state;
    renderState(previewGame ? { ...state, game: previewGame, camera: null, clock: null } : state, state);
  };
  return render;
}

function setPreviewGame(game) {
  previewGame = game;
  render(latestState);
}

/** Opens the editor on the answer to a `photo` command that had `preview` set. */
export function openPhotoPreview({ game, pieces, notice }) {
  const shownGame = { ...game, headline: HEADLINE, mayRollOff: false };
  setPreviewGame(shownGame);
  return openEditor(false, { pieces, notice, onClose: () => previewGame === shownGame && setPreviewGame(null) });
}
