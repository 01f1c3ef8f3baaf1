// What is drawn over the cells: answers, a proof's cells, the selection and the cursor.

import { canvasSize, tiling } from "./camera.js";
import { centreOf, cornersOf, movedBox, shifted } from "./geometry.js";
import { colours } from "./palette.js";
import { fillCells, onCanvas, polygon, trace } from "./shapes.js";
import { isOfThePresent, state } from "./state.js";

export function paintMarks(context) {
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
