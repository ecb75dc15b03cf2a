// Draws a board's decoration, stars, cell labels and captions.

import { svg } from "./dom.js";
import { formatPoints } from "./geometry.js";

/** Returns an SVG group of the items in `art`. `project` maps board coordinates to diagram coordinates. */
export function drawArtwork(art, project) {
  const [origin, unitX] = [project([0, 0]), project([1, 0])];
  const rotation = (Math.atan2(unitX[1] - origin[1], unitX[0] - origin[0]) * 180) / Math.PI;
  const drawItem = ({ kind, ink, ...item }) =>
    kind === "text"
      ? svg(
          "text",
          {
            class: `${ink} filled`,
            "font-size": item.size,
            transform: `translate(${project(item.at)}) rotate(${rotation - item.degrees})`,
          },
          item.text,
        )
      : svg(kind === "line" ? "polyline" : "polygon", {
          class: `${ink} ${item.width ? "drawn" : "filled"}`,
          points: formatPoints(item.points.map(project)),
          "stroke-width": item.width,
          "stroke-dasharray": item.dashed && "2 2",
        });
  return svg("g", { class: "art" }, art.map(drawItem));
}

export function drawStar({ centre, room }) {
  const getCorner = (_, index) => {
    const [angle, radius] = [(index * Math.PI) / 8, Math.min(...room) * (index % 2 ? 0.19 : 0.38)];
    return [centre[0] + radius * Math.cos(angle), centre[1] + radius * Math.sin(angle)];
  };
  return svg("polygon", { class: "star", points: formatPoints(Array.from({ length: 16 }, getCorner)) });
}

/** Returns a cell's label: in the corner of a quadrilateral, and otherwise centred, above any pieces. */
export function drawLabel(content, { outline, centre: [x, y], room: [width, height] }, size, occupied) {
  const position =
    outline.length === 4
      ? { x: x - width / 2 + size / 3, y: y - height / 2 + size * 1.15 }
      : { x, y: occupied ? y - height / 2 + size * 0.8 : y + size / 3, "text-anchor": "middle" };
  return svg("text", { class: "label", "font-size": size, ...position }, content);
}

/** Returns a badge for each side whose `numbers` include this cell, in that side's colour. */
export function drawStepNumbers({ name, centre: [x, y], room: [width, height] }, numbers, sides) {
  const visibleSides = [...numbers.keys()].filter((side) => numbers[side][name]);
  return visibleSides.map((side, index) => {
    const position = [x + (index ? 0.28 : -0.28) * width, y - 0.33 * height];
    const transform = `translate(${position}) scale(${width / 31})`;
    return svg(
      "g",
      { class: "step-number", "data-colour": sides[side].colours[0], transform },
      svg("rect", { x: -6, y: -4.5, width: 12, height: 9, rx: 2.5 }),
      svg("text", {}, String(numbers[side][name])),
    );
  });
}

/** Returns a background polygon for each of `groups`, such as the ports of one zone. */
export const drawZones = (groups, cells) =>
  groups.map((group) => {
    const members = group.map((name) => cells.get(name));
    const outline = formatPoints(members.map(({ centre }) => centre));
    return svg("polygon", { class: "zone", points: outline, "stroke-width": 0.6 * members[0].width });
  });

/** Returns a box that fills the cell, with `content` wrapped at font `size`. */
export function drawCaption(content, { centre: [x, y], room: [width, height] }, size) {
  const maxLineLength = Math.floor((width - 12) / (0.55 * size));
  const lines = content.match(new RegExp(`\\S.{0,${maxLineLength}}(?=\\s|$)|\\S+`, "g"));
  const drawLine = (text, index) =>
    svg("text", { x, y: y + height / 2 - 8 - (lines.length - 1 - index) * size * 1.1, "font-size": size }, text);
  return svg(
    "g",
    { class: "cell-caption" },
    svg("rect", { x: x - width / 2 + 3, y: y - height / 2 + 3, width: width - 6, height: height - 6, rx: 4 }),
    lines.map(drawLine),
  );
}

/** Writes each side's name on the rim nearest to its territory. `territories` holds each side's cell names. */
export const drawOwnerNames = (territories, sides, cells, boardHeight, rimHeight) =>
  territories.map((cellNames, side) => {
    const corners = cellNames.flatMap((name) => cells.get(name).outline);
    const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
      [Math.min, Math.max].map((extreme) => extreme(...corners.map((getCorner) => getCorner[axis]))),
    );
    const { name } = sides[side];
    const attributes = {
      class: "owner-name",
      x: (left + right) / 2,
      y: top + bottom < boardHeight - 1 ? -rimHeight / 2 : boardHeight + rimHeight / 2,
      "font-size": Math.min(0.65 * rimHeight, (1.6 * (right - left)) / name.length),
    };
    return svg("text", attributes, name);
  });
