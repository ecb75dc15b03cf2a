// On a small screen, scrolls the minimum distance that shows the board and the next controls.

import { byId } from "./dom.js";

export function keepTurnVisible() {
  const [turn, verdict] = [byId("turn"), byId("verdict")];
  let isEnteringMove = false;
  // No scrolling happens after a tap on the move list or the score.
  const trackFocusArea = ({ target }) => {
    isEnteringMove = Boolean(target.closest("#turn, #diagram, #verdict"));
  };
  document.addEventListener("click", trackFocusArea, { capture: true });

  const scrollTurnIntoView = () => {
    const stickyHeight = getComputedStyle(verdict).position === "sticky" ? verdict.offsetHeight : 0;
    document.documentElement.style.scrollPaddingTop = `${stickyHeight}px`;
    if (!(isEnteringMove && stickyHeight)) return;
    byId("diagram").scrollIntoView({ block: "nearest" });
    turn.scrollIntoView({ block: "nearest" });
  };
  const observer = new ResizeObserver(scrollTurnIntoView);
  observer.observe(turn);
  observer.observe(verdict);
}
