// Phones: the code that the computer shows, and what a phone is asked once it has scanned it.

import { isGuest, postCommand, reportErrors, requestJson } from "./api.js";
import { closeBrowserCamera, openBrowserCamera, ownCameraId } from "./browser-camera.js";
import { openDialog, runAndCloseDialog } from "./dialogs.js";
import { byId, createButton, html, skipUnchanged } from "./dom.js";

let justJoined = location.hash === "#joined";
let codeVersion = 0;
let inLobby;
if (justJoined) history.replaceState(null, "", "/");

document.body.classList.toggle("guest", isGuest);
byId("open-share").hidden = isGuest;
byId("open-share").addEventListener("click", openShare);

export function updateSharing({ sharing, game, camera, gameId, joinedPhone }) {
  byId("open-share").textContent = sharing ? "Sharing" : "Share";
  const isRequested = camera?.sender === "phone";
  inLobby = !game;
  askForPhone(isRequested && gameId, joinedPhone);
  if (justJoined && !isRequested && (game ? camera?.sender : joinedPhone) !== ownCameraId) openRoles();
  justJoined = false;
}

const askForPhone = skipUnchanged((isRequested, _joinedPhone) => {
  // The delay lets the camera dialog close first.
  if (isRequested) setTimeout(isGuest ? openRoles : openShare, 200);
  else if (byId("dialog").querySelector(".share")) byId("dialog").close();
});

function openRoles() {
  const becomeCamera = async () => {
    await openBrowserCamera("");
    await postCommand("camera", { camera: ownCameraId }).catch((error) => {
      closeBrowserCamera();
      throw error;
    });
    if (inLobby) closeBrowserCamera(); // It has been allowed, and opens again when a game starts.
  };
  openDialog(
    "You have joined",
    html(
      "div",
      { class: "options share" },
      html("p", {}, "As the camera, this phone must see the whole board, and stay unlocked with this page in front."),
      createButton("Be the camera", () => runAndCloseDialog(becomeCamera), "primary"),
      createButton("Just show the game", () => byId("dialog").close()),
    ),
  );
}

function openShare() {
  reportErrors(async () => drawShare(await requestJson("sharing")));
}

const postSharingChange = (path) =>
  reportErrors(async () => drawShare(await requestJson(`sharing/${path}`, { method: "POST" })), "dialog-problem");

function drawShare({ link, warning, networks }) {
  const body = link ? createJoinCode(link, warning, networks) : createSharingOffer(networks, warning);
  openDialog("Share with a phone", html("div", { class: "options share" }, body));
}

function createSharingOffer(networks, warning) {
  const choices = networks.map(({ address, name }) => html("option", { value: address }, `${address} (${name})`));
  const network = html("select", {}, choices);
  const atHome = networks.some((item) => item.private);
  return [
    html("p", {}, "A phone on the same Wi-Fi can be the camera, or one more screen to follow and tap the game on."),
    html("p", {}, "Whoever has the code sees the camera's picture and past games, and can make moves."),
    html("p", { class: "note" }, warning),
    !atHome && html("p", { class: "problem" }, "This computer is on no home network. Join the phone's Wi-Fi first."),
    html("label", {}, "Network", network),
    createButton("Show the code", () => postSharingChange(`start?address=${network.value}`), "primary"),
  ];
}

const createNetworkButtons = (link, networks) =>
  networks
    .filter((item) => item.private && item.address !== new URL(link).hostname)
    .map(({ address, name }) =>
      createButton(`Try ${address} (${name})`, () => postSharingChange(`start?address=${address}`)),
    );

const createJoinCode = (link, warning, networks) => [
  html("p", {}, html("strong", {}, "Scan this with the phone's camera. "), warning),
  // The query string defeats the cache, which would show a revoked code.
  html("img", { src: `/api/sharing/code?${++codeVersion}`, alt: "The QR code of the address below" }),
  html("code", {}, link),
  html(
    "p",
    { class: "note" },
    "If nothing opens, check that both are on one network, and let Python through the firewall.",
  ),
  createNetworkButtons(link, networks),
  html(
    "div",
    { class: "row" },
    createButton("Revoke and make a new code", () => postSharingChange("revoke")),
    createButton("Stop sharing", () => postSharingChange("stop")),
  ),
];
