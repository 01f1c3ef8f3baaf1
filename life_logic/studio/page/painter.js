// Draws the board.

import { canvasSize, cellsInView, origin, tiling } from "./camera.js";
import { $, colour, sharpContext } from "./dom.js";
import { ALIVE, SHADES } from "./frame.js";
import { centreOf, columnsOf, outlineOf, shifted } from "./geometry.js";
import { on, state } from "./state.js";

const DETAILED = 6; // pixels to a cell; a smaller one has no room for a shape or for lines
const COLOURS = [...SHADES, "outside", "line", "mark"];

const [ground, raster] = [0, 1].map(() => document.createElement("canvas"));
let [colours, groundShows, isDue, zero] = [null, "", false, [0, 0]];

export function startPainting() {
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  scheme.onchange = () => {
    colours = Object.fromEntries(COLOURS.map((name) => [name, colour(name)]));
    repaint();
  };
  scheme.onchange();
  on("change", repaint);
}

function repaint() {
  if (!isDue && state.frame) {
    isDue = true;
    requestAnimationFrame(paint);
  }
}

function paint() {
  [isDue, zero] = [false, origin()];
  const context = sharpContext($("board"));
  const { view, law, lines } = state;
  const shows = JSON.stringify([view, law.board, law.grid, lines, colours, canvasSize(), devicePixelRatio]);
  if (shows !== groundShows) paintGround(sharpContext(ground, $("board")));
  groundShows = shows;
  context.drawImage(ground, 0, 0, ...canvasSize());
  if (hasHexagons() && state.frame.scale === 1) paintHexagons(context);
  else paintRaster(context);
  for (const { alive, cells } of state.strokes) {
    fillCells(context, cells.values(), colours[alive ? "alive" : "never"]);
  }
  if (lines && view.size >= DETAILED && !hasHexagons()) paintSquareLines(context);
  paintMarks(context);
}

const hasHexagons = () => state.law.grid === "hex" && state.view.size >= DETAILED;
const onCanvas = ([x, y]) => [zero[0] + x * state.view.size, zero[1] + y * state.view.size];

function polygon(context, points) {
  points.forEach(([x, y], index) => (index ? context.lineTo(x, y) : context.moveTo(x, y)));
  context.closePath();
}

function trace(context, cell, inset = 0) {
  const [shape, reach] = [tiling(), state.view.size - inset];
  const [x, y] = onCanvas(centreOf(shape, cell));
  polygon(context, shape.corners.map(([across, down]) => [x + across * reach, y + down * reach]));
}

function fillCells(context, cells, fill, inset = hasHexagons() && state.lines ? 1 : 0) {
  context.fillStyle = fill;
  context.beginPath();
  for (const cell of cells) trace(context, cell, inset);
  context.fill();
}

/** What lies under the cells. It is drawn again only when the view changes. */
function paintGround(context) {
  const { board } = state.law;
  context.fillStyle = board.kind === "plane" ? colours.never : colours.outside;
  context.fillRect(0, 0, ...canvasSize());
  if (hasHexagons()) {
    const { left, top, width, height } = cellsInView();
    context.strokeStyle = state.lines ? colours.line : colours.never;
    for (let row = top; row < top + height; row++) {
      const [first, last] = columnsOf(board, row);
      const from = Math.max(first, left);
      const length = Math.max(0, Math.min(last + 1, left + width) - from);
      fillCells(context, Array.from({ length }, (_, i) => [from + i, row]), colours.never, 0);
      context.stroke();
    }
  } else if (board.kind !== "plane") {
    context.fillStyle = colours.never;
    context.beginPath();
    polygon(context, outlineOf(tiling(), board).map(onCanvas));
    context.fill();
  }
}

const isShown = (shade) => shade === ALIVE || (shade > 0 && state.trail);

function paintHexagons(context) {
  const { left, top, columns, rows, shades } = state.frame;
  // A row at a time: one long path fills far more slowly than many short ones.
  for (let y = 0; y < rows; y++) {
    const cells = SHADES.map(() => []);
    for (let x = 0; x < columns; x++) {
      if (isShown(shades[y * columns + x])) cells[shades[y * columns + x]].push([left + x, top + y]);
    }
    cells.forEach((some, shade) => some.length && fillCells(context, some, colours[SHADES[shade]]));
  }
}

/** The frame as an image with a pixel for each cell, stretched, and slanted for hexagons. */
function paintRaster(context) {
  const { left, top, columns, rows, scale, shades } = state.frame;
  if (!shades.length) return;
  const rgba = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)).concat(255);
  const bytes = SHADES.flatMap((name, shade) => (isShown(shade) ? rgba(colours[name]) : [0, 0, 0, 0]));
  const palette = new Uint32Array(Uint8Array.from(bytes).buffer);
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  for (let at = 0; at < pixels.length; at++) pixels[at] = palette[shades[at]];
  Object.assign(raster, { width: columns, height: rows }).getContext("2d").putImageData(image, 0, 0);
  const [shape, side] = [tiling(), state.view.size * scale];
  const corner = onCanvas(centreOf(shape, [left - 0.5, top - 0.5]));
  context.save();
  context.transform(side, 0, shape.lean * side, shape.pitch * side, ...corner);
  context.imageSmoothingEnabled = false;
  context.drawImage(raster, 0, 0);
  context.restore();
}

function paintSquareLines(context) {
  const { board } = state.law;
  let { left, top, width, height } = cellsInView();
  let [right, bottom] = [left + width, top + height];
  if (board.kind !== "plane") {
    [left, top] = [Math.max(left, 1), Math.max(top, 1)];
    [right, bottom] = [Math.min(right, board.columns + 1), Math.min(bottom, board.rows + 1)];
  }
  if (left > right || top > bottom) return;
  const corner = (column, row) => onCanvas([column - 0.5, row - 0.5]).map(Math.round);
  const [[x, y], [endX, endY]] = [corner(left, top), corner(right, bottom)];
  context.fillStyle = colours.line;
  for (let column = left; column <= right; column++) context.fillRect(corner(column, 0)[0], y, 1, endY - y);
  for (let row = top; row <= bottom; row++) context.fillRect(x, corner(0, row)[1], endX - x, 1);
}

function paintMarks(context) {
  const { lit, pointed, stamp, view } = state;
  const outline = (cell, lineWidth) => {
    Object.assign(context, { strokeStyle: colours.mark, lineWidth }).beginPath();
    trace(context, cell);
    context.stroke();
  };
  for (const cell of lit?.supports ?? []) {
    Object.assign(context, { fillStyle: colours.mark, strokeStyle: colours.never, lineWidth: 1.5 }).beginPath();
    context.arc(...onCanvas(centreOf(tiling(), cell)), Math.max(2, view.size * 0.24), 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
  if (lit) outline(lit.cell, 3);
  if (pointed && stamp) fillCells(context, shifted(stamp, pointed), `${colours.mark}99`);
  else if (pointed && state.tool !== "move") outline(pointed, 1.5);
}
