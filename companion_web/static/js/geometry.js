// Projects a board, measured in millimetres, onto the diagram or the camera frame.

export const formatPoints = (polygon) => polygon.map((point) => point.map((n) => n.toFixed(1))).join(" ");

const computeCentroid = (polygon) =>
  [0, 1].map((axis) => polygon.reduce((sum, point) => sum + point[axis], 0) / polygon.length);

export const shrinkOutline = ({ outline, centre }, scale) =>
  outline.map((point) => point.map((n, axis) => centre[axis] + (n - centre[axis]) * scale));

/** Returns the function that maps board coordinates onto `corners`, which are in the tracker's order. */
export function createProjection({ width, height, cornerOrder }, corners) {
  const project = createHomography(cornerOrder.map((index) => corners[index]));
  return ([x, y]) => project(x / width, y / height);
}

const DIRECTIONS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];

/** Returns the angle at which each compass direction is drawn, in degrees clockwise from straight up. */
function computeBearings(project) {
  const [x0, y0] = project([0, 0]);
  const computeBearing = (direction, index) => {
    const [x, y] = project([Math.sin((index * Math.PI) / 4), Math.cos((index * Math.PI) / 4)]);
    return [direction, Math.round((Math.atan2(x - x0, y0 - y) * 180) / Math.PI)];
  };
  return Object.fromEntries(DIRECTIONS.map(computeBearing));
}

/**
 * Returns each cell's outline, centre and width, its `room` (the size available to pieces) and its `ways` (bearings).
 */
export function projectCells(board, corners) {
  const project = createProjection(board, corners);
  const ways = computeBearings(project);
  return new Map(
    Object.entries(board.cells).map(([name, polygon]) => {
      const outline = polygon.map(project);
      const [low, high] = [Math.min, Math.max].map((extreme) =>
        [0, 1].map((axis) => extreme(...outline.map((p) => p[axis]))),
      );
      const width = Math.sqrt(computeArea(outline));
      const room = outline.length === 4 ? high.map((n, axis) => n - low[axis]) : [width * 0.95, width * 0.95];
      return [name, { name, outline, centre: computeCentroid([low, high]), width, room, ways }];
    }),
  );
}

/** Returns the homography from the unit square to a quadrilateral. */
function createHomography([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (skewX * (y3 - y2) - skewY * (x3 - x2)) / determinant;
  const h = (skewY * (x1 - x2) - skewX * (y1 - y2)) / determinant;
  return (u, v) => {
    const projectAxis = (p0, p1, p3) => ((p1 - p0 + g * p1) * u + (p3 - p0 + h * p3) * v + p0) / (g * u + h * v + 1);
    return [projectAxis(x0, x1, x3), projectAxis(y0, y1, y3)];
  };
}

function computeArea(polygon) {
  const crosses = polygon.map(([x, y], index) => x * polygon.at(index - 1)[1] - y * polygon.at(index - 1)[0]);
  return Math.abs(crosses.reduce((sum, cross) => sum + cross)) / 2;
}
