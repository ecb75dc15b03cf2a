// Keeps the screen on during a game, when nobody is touching it.

let isRequested = false;
let lock;

export function setWakeLock(isWanted) {
  if (isRequested === isWanted) return;
  isRequested = isWanted;
  renewLock();
}

function renewLock() {
  lock?.then((sentinel) => sentinel?.release());
  // A browser may refuse, as on a low battery. The game goes on.
  lock = isRequested && !document.hidden ? navigator.wakeLock?.request("screen").catch(() => null) : null;
}

// The browser lets go of the lock whenever the page is hidden.
document.addEventListener("visibilitychange", renewLock);
// Some browsers grant it only after a tap.
document.addEventListener("click", async () => ((await lock)?.released ?? true) && renewLock());
