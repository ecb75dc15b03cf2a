// Animates each stack from its previous position.

const TIMING = { duration: 280, easing: "ease-in-out" };
const reducedMotionQuery = matchMedia("(prefers-reduced-motion: reduce)");

/** Returns the stacks on `diagram`, for `animateMoves` to compare after the next render. */
export const listStacks = (diagram) =>
  [...diagram.querySelectorAll("[data-cell] [data-pieces]")].map((element) => ({
    element,
    cell: element.closest("[data-cell]").dataset.cell,
    pieces: element.dataset.pieces.split(","),
    place: element.dataset.place.split(",").map(Number),
  }));

export function animateMoves(diagram, before) {
  if (reducedMotionQuery.matches) return;
  const after = listStacks(diagram);
  const removedPieces = findUnmatchedPieces(before, after);
  for (const { stack, piece } of findUnmatchedPieces(after, before)) {
    const getDistance = (from) => Math.hypot(...computeOffset(from.stack, stack));
    const [from] = removedPieces.filter((item) => item.piece === piece).sort((a, b) => getDistance(a) - getDistance(b));
    if (from) removedPieces.splice(removedPieces.indexOf(from), 1);
    const [x, y] = from ? computeOffset(from.stack, stack) : [0, -12];
    const start = { transform: `translate(${x}px, ${y}px)`, opacity: from ? 1 : 0 };
    if (!stack.element.getAnimations().length) stack.element.animate([start, { transform: "none" }], TIMING);
  }
  // Captured pieces fade out in place.
  for (const { element } of new Set(removedPieces.map(({ stack }) => stack))) {
    diagram.append(element);
    element.classList.add("captured");
    element.animate({ opacity: [1, 0] }, TIMING).onfinish = () => element.remove();
  }
}

const computeOffset = (from, to) => from.place.map((n, axis) => n - to.place[axis]);

/** Returns each piece of `stacks` that is not in the same cell in `others`. */
function findUnmatchedPieces(stacks, others) {
  const unmatched = others.flatMap(({ cell, pieces }) => pieces.map((piece) => `${cell} ${piece}`));
  const isMatched = ({ stack, piece }) => {
    const index = unmatched.indexOf(`${stack.cell} ${piece}`);
    return index >= 0 && unmatched.splice(index, 1);
  };
  return stacks.flatMap((stack) => stack.pieces.map((piece) => ({ stack, piece }))).filter((item) => !isMatched(item));
}
