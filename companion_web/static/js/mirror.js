// The switch for a camera that mirrors its picture, and the cell names by which players can tell that it does.

import { sendCommand } from "./api.js";
import { byId, createButton, svg } from "./dom.js";

const mirrorSwitch = createButton("Mirror", () => sendCommand("mirror", { mirrored: !isMirrored() }), "quiet");
mirrorSwitch.id = "mirror";
mirrorSwitch.title = "Swap left and right, if the names on the picture are not those of your board";
byId("trace").before(mirrorSwitch);

export const isMirrored = () => mirrorSwitch.getAttribute("aria-pressed") === "true";

export function showMirrorSwitch({ kind, mirrored }) {
  mirrorSwitch.hidden = kind === "demo";
  mirrorSwitch.setAttribute("aria-pressed", mirrored);
}

/** Names the corner cells of a chessboard, at each corner. A printed board's markers show mirroring themselves. */
export function drawCornerNames(board, cells, corners, scale) {
  if (!board.dark.length) return null;
  return corners.map(([x, y]) => {
    const getDistance = ({ centre }) => Math.hypot(centre[0] - x, centre[1] - y);
    const { name, centre } = [...cells.values()].reduce((a, b) => (getDistance(b) < getDistance(a) ? b : a));
    const position = { x: (3 * x + centre[0]) / 4, y: (3 * y + centre[1]) / 4 };
    return svg("text", { class: "corner-name", ...position, "font-size": 20 * scale }, name);
  });
}
