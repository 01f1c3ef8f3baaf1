// Small pictures of a few cells.

import { centreOf, extentOf, tilingOf } from "./geometry.js";

const SVG = "http://www.w3.org/2000/svg";
const FILLED = 0.86;

/** An SVG with a path for each class of cells, as in { ring: [...], lit: [...] }. */
export function sketch(grid, classes, margin = 0.55) {
  const tiling = tilingOf(grid);
  const centres = (cells) => cells.map((cell) => centreOf(tiling, cell));
  const outline = ([x, y]) =>
    `M${tiling.corners.map(([across, down]) => [x + across * FILLED, y + down * FILLED]).join(" ")}z`;
  const { left, top, right, bottom } = extentOf(centres(Object.values(classes).flat()), margin);
  const picture = Object.assign(document.createElementNS(SVG, "svg"), { ariaHidden: true });
  picture.setAttribute("viewBox", [left, top, right - left, bottom - top].join(" "));
  for (const [name, cells] of Object.entries(classes)) {
    const path = picture.appendChild(document.createElementNS(SVG, "path"));
    path.setAttribute("class", name);
    path.setAttribute("d", centres(cells).map(outline).join(""));
  }
  return picture;
}
