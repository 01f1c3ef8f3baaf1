// Draws the board.

import { canvasSize, cellsInView, origin, tiling } from "./camera.js";
import { $, sharpContext } from "./dom.js";
import { ALIVE, shadeOfState } from "./frame.js";
import { centreOf, columnsOf, cornersOf, movedBox, outlineOf, shifted } from "./geometry.js";
import { bytesOf, colours, coloursOfShades } from "./palette.js";
import { isOfThePresent, on, state } from "./state.js";

const MOST_SPECKS = 60;

const [ground, raster] = [0, 1].map(() => document.createElement("canvas"));
let [shadeColours, groundShows, isDue] = [[], "", false];

export function startPainting() {
  on("colours", repaint);
  on("change", repaint);
}

function repaint() {
  if (!isDue && state.frame) {
    isDue = true;
    requestAnimationFrame(paint);
  }
}

function paint() {
  [isDue, shadeColours] = [false, coloursOfShades(state.simulation.states.length)];
  takeBearings();
  const context = sharpContext($("board"));
  const { view, simulation, lines } = state;
  const { board, grid } = simulation;
  const shows = JSON.stringify([view, board, grid, lines, colours, canvasSize(), devicePixelRatio]);
  if (shows !== groundShows) paintGround(sharpContext(ground, $("board")));
  groundShows = shows;
  context.drawImage(ground, 0, 0, ...canvasSize());
  if (hasHexagons() && state.frame.scale === 1) paintHexagons(context);
  else paintRaster(context);
  for (const { pen, cells } of state.strokes) {
    fillCells(context, cells.values(), shadeColours[shadeOfState(pen)] ?? colours.alive);
  }
  if (lines && view.size >= DETAILED && !hasHexagons()) paintSquareLines(context);
  paintMarks(context);
}

/** What lies under the cells. It is drawn again only when the view changes. */
function paintGround(context) {
  const { board } = state.simulation;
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
    polygon(context, outlineOf(tiling(), board, cellsInView()).map(onCanvas));
    context.fill();
  }
}

const isShown = (shade) => shade >= ALIVE || (shade > 0 && state.trail);

function paintHexagons(context) {
  const { left, top, columns, rows, shades } = state.frame;
  // A row at a time: one long path fills far more slowly than many short ones.
  for (let y = 0; y < rows; y++) {
    const cells = shadeColours.map(() => []);
    for (let x = 0; x < columns; x++) {
      if (isShown(shades[y * columns + x])) cells[shades[y * columns + x]].push([left + x, top + y]);
    }
    cells.forEach((some, shade) => some.length && fillCells(context, some, shadeColours[shade]));
  }
}

/** The frame as an image with a pixel for each cell, stretched, and slanted for hexagons. */
function paintRaster(context) {
  const { left, top, columns, rows, scale, shades } = state.frame;
  if (!shades.length) return;
  const bytes = shadeColours.flatMap((hex, shade) => [...bytesOf(hex), isShown(shade) ? 255 : 0]);
  const palette = new Uint32Array(Uint8Array.from(bytes).buffer);
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  for (let at = 0; at < pixels.length; at++) pixels[at] = palette[shades[at]];
  Object.assign(raster, { width: columns, height: rows }).getContext("2d").putImageData(image, 0, 0);
  const [shape, side] = [tiling(), Math.max(1, state.view.size * scale)];
  const corner = onCanvas(centreOf(shape, [left - 0.5, top - 0.5]));
  context.save();
  context.transform(side, 0, shape.lean * side, shape.pitch * side, ...corner);
  context.imageSmoothingEnabled = false;
  context.drawImage(raster, 0, 0);
  context.restore();
  if (scale > 1) paintSpecks(context);
}

/** From far away a few objects are single pixels, which nobody would find. */
function paintSpecks(context) {
  const { left, top, columns, scale, shades } = state.frame;
  const specks = [];
  for (let at = shades.indexOf(ALIVE); at >= 0; at = shades.indexOf(ALIVE, at + 1)) {
    if (specks.push(at) > MOST_SPECKS) return;
  }
  context.fillStyle = colours.alive;
  for (const at of specks) {
    const cell = [left + (at % columns) * scale, top + Math.floor(at / columns) * scale];
    const [x, y] = onCanvas(centreOf(tiling(), cell));
    context.fillRect(x - 1, y - 1, 4, 4);
  }
}

function paintSquareLines(context) {
  const { board } = state.simulation;
  let { left, top, width, height } = cellsInView();
  let [right, bottom] = [left + width, top + height];
  if (board.columns) [left, right] = [Math.max(left, 1), Math.min(right, board.columns + 1)];
  if (board.rows) [top, bottom] = [Math.max(top, 1), Math.min(bottom, board.rows + 1)];
  if (left > right || top > bottom) return;
  const corner = (column, row) => onCanvas([column - 0.5, row - 0.5]).map(Math.round);
  const [[x, y], [endX, endY]] = [corner(left, top), corner(right, bottom)];
  context.fillStyle = colours.line;
  for (let column = left; column <= right; column++) context.fillRect(corner(column, 0)[0], y, 1, endY - y);
  for (let row = top; row <= bottom; row++) context.fillRect(x, corner(0, row)[1], endX - x, 1);
}

// What is drawn over the cells: answers, a proof's cells, the selection and the cursor.

function paintMarks(context) {
  const { answered, lit, pointed, stamp, dragged, status, tool } = state;
  if (isOfThePresent(answered)) {
    paintSquares(context, answered.earlier, 0.22);
    paintSquares(context, answered.cells, 0.56);
  }
  if (isOfThePresent(lit)) {
    for (const cell of lit.supports) paintDot(context, cell);
    outline(context, lit.cell, 3);
  }
  if (tool === "select" && (dragged ?? status.selection)) paintBox(context, dragged ?? status.selection);
  if (stamp) {
    // A finger points only while it is down, so otherwise the pattern waits in the middle.
    const at = pointed ?? tiling().cellAt([state.view.x, state.view.y]);
    paintBox(context, movedBox(stamp.box, at));
    fillCells(context, shifted(stamp.cells, at), `${colours.mark}99`);
  } else if (pointed && tool !== "move") {
    outline(context, pointed, 1.5);
  }
}

/** A square in each cell, with a rim that sets it off from any state's colour. */
function paintSquares(context, cells, share) {
  const [side, [width, height]] = [Math.max(2, state.view.size * share), canvasSize()];
  const centres = cells.map((cell) => onCanvas(centreOf(tiling(), cell)));
  const seen = centres.filter(([x, y]) => x > -side && y > -side && x < width + side && y < height + side);
  for (const [fill, size] of [[colours.never, side > 3 ? side + 2 : 0], [colours.answer, side]]) {
    context.fillStyle = fill;
    for (const [x, y] of seen) context.fillRect(x - size / 2, y - size / 2, size, size);
  }
}

function paintDot(context, cell) {
  Object.assign(context, { fillStyle: colours.mark, strokeStyle: colours.never, lineWidth: 1.5 }).beginPath();
  context.arc(...onCanvas(centreOf(tiling(), cell)), Math.max(2, state.view.size * 0.24), 0, 2 * Math.PI);
  context.fill();
  context.stroke();
}

function outline(context, cell, lineWidth) {
  Object.assign(context, { strokeStyle: colours.mark, lineWidth }).beginPath();
  trace(context, cell);
  context.stroke();
}

function paintBox(context, box) {
  Object.assign(context, { strokeStyle: colours.mark, fillStyle: `${colours.mark}1c`, lineWidth: 1.5 }).beginPath();
  polygon(context, cornersOf(tiling(), box).map(onCanvas));
  context.fill();
  context.stroke();
}

// Cells as shapes on the canvas.

const DETAILED = 6; // pixels to a cell; a smaller one has no room for a shape or for lines

let zero = [0, 0];

/** Measure the canvas once for each picture, and not for each cell. */
function takeBearings() {
  zero = origin();
}

export const hasHexagons = () => state.simulation.baseGrid === "hex" && state.view.size >= DETAILED;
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
