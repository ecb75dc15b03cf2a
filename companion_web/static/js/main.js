// Renders each snapshot that the server publishes.

import { pollState, requestJson } from "./api.js";
import { keepTurnVisible } from "./auto-scroll.js";
import { ownCameraId, setUploadEnabled } from "./browser-camera.js";
import { openCamera } from "./camera-dialog.js";
import { showCameraPreview } from "./camera-preview.js";
import { showClock } from "./clock-settings.js";
import { updateComputerSettings } from "./computer-seats.js";
import { offerCorrections } from "./corrections.js";
import { byId, setChildren, skipUnchanged } from "./dom.js";
import { guardDoubleTaps } from "./double-tap.js";
import { addHintArrows } from "./hint.js";
import { openHistory } from "./history.js";
import { showImportProgress } from "./import-progress.js";
import { openRules } from "./lesson.js";
import { showCamera, startLivePicture } from "./live-picture.js";
import { buildLobby, showLobby } from "./lobby.js";
import { offerMapEntry } from "./map-entry.js";
import { updateMediaImport } from "./media-import.js";
import { openMenu } from "./menu.js";
import { showPosition } from "./move-entry.js";
import { offerOwnDecks } from "./own-decks.js";
import { withPhotoPreview } from "./photo-preview.js";
import { updateConsent } from "./picture-consent.js";
import { createPrintLinks } from "./print-links.js";
import { openReplay } from "./replay.js";
import { offerReview } from "./review.js";
import { offerSavedBoards } from "./saved-boards.js";
import { showContests, showMoves, showPlayers } from "./score.js";
import { createSetupGuide } from "./setup-guide.js";
import { updateSharing } from "./share.js";
import { playSound } from "./sounds.js";
import { speakVerdict } from "./speech.js";
import { showReminder, showRoll, showSteps } from "./turn.js";
import { showVerdict } from "./verdict.js";
import { setWakeLock } from "./wake-lock.js";

const catalogue = await requestJson("catalogue");
const getGameInfo = () => catalogue.games.find(({ id }) => id === game.id);
let game;
let camera;
let corners;

// The error of a command stays until the moment changes.
const showProblem = skipUnchanged((problem) => {
  byId("problem").textContent = problem;
});

const showGuide = skipUnchanged((about, board) =>
  setChildren(byId("guide"), about && [createSetupGuide(about), ...createPrintLinks(board, about.printed_deck)]),
);

const scrollToTop = skipUnchanged(() => window.scrollTo(0, 0));

const hasNewVerdict = (before, { said, headline }) =>
  headline.tone === "blind" ? before.headline.tone !== "blind" : said > before.said;

const openCurrentReplay = (number) => openReplay(game.savedAs, catalogue, () => openHistory(catalogue), number);

const drawPosition = () => showPosition(addHintArrows(game, drawPosition), getGameInfo(), corners);

function renderState(state, serverState) {
  camera = state.camera;
  if (game && game.savedAs === state.game?.savedAs && hasNewVerdict(game, state.game)) {
    playSound(state.game.headline.tone);
    speakVerdict(state.game);
  }
  game = state.game;
  // While the board is not detected, the diagram and the handles use its last corners.
  corners = camera && (camera.view.corners ?? corners);
  showProblem(state.problem, game?.moment);
  updateConsent(state);
  updateComputerSettings(state);
  updateMediaImport(catalogue, game);
  showImportProgress(state.film, catalogue);
  showCameraPreview(state);
  showLobby(!game, state.resumable, state.joinedPhone);
  offerSavedBoards(state.ownBoards);
  offerOwnDecks(state.ownDecks);
  offerMapEntry(game?.length === 0 && camera?.view.size[0] > 0 && getGameInfo().own_map, camera?.view.size);
  scrollToTop(!game);
  updateSharing(state);
  setUploadEnabled(serverState.camera?.sender === ownCameraId);
  setWakeLock(game ? game.stage !== "over" : state.joinedPhone === ownCameraId);
  byId("play").hidden = !game;
  byId("tools").hidden = !game || state !== serverState;
  if (!game) return;

  Object.assign(byId("play").dataset, { stage: game.stage, camera: camera?.kind ?? "none" });
  byId("open-camera").hidden = camera?.kind === "demo";
  byId("open-camera").textContent = camera?.watching ? "Camera on" : "Camera off";
  byId("typed").hidden = game.stage !== "playing";
  showVerdict(game, camera);
  drawPosition();
  showRoll(game.roll, game.moment);
  showSteps(game.steps);
  showReminder(game.prompt);
  showCamera(camera, game, corners, state.album.trouble);
  showGuide(game.stage === "setup" && getGameInfo(), game.stage === "setup" && game.board);
  showClock(state.clock, game);
  showContests(game.contests, game.players);
  showPlayers(game.players);
  // A correction may change only a move older than these, so `said` forces a render.
  showMoves(game.moves, game.players, game.length > game.moves.length && game.said);
  offerCorrections(game);
  offerReview(game.stage === "over" && camera?.kind !== "demo" && game.savedAs, getGameInfo(), openCurrentReplay);
}

byId("open-rules").addEventListener("click", () => openRules(getGameInfo()));
byId("open-camera").addEventListener("click", openCamera);
byId("open-menu").addEventListener("click", () => openMenu(game, camera, () => openHistory(catalogue)));
byId("open-history").addEventListener("click", () => openHistory(catalogue));
buildLobby(catalogue);
guardDoubleTaps();
keepTurnVisible();
startLivePicture();
pollState(withPhotoPreview(renderState));
