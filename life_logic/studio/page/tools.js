// What a press on the board does: draw, place or ask why.

import { tiling } from "./camera.js";
import { $, say } from "./dom.js";
import { ALIVE, shadeOf } from "./frame.js";
import { cellsAlong, imageOf, isOnBoard, shifted } from "./geometry.js";
import { ask, interrupt } from "./link.js";
import { explain } from "./proof.js";
import { on, state, update } from "./state.js";

const buttons = document.querySelectorAll("[data-tool]");

export function startTools({ grids }) {
  for (const button of buttons) button.onclick = () => pick(button.dataset.tool);
  for (const name of ["turn", "flip"]) {
    $(name).onclick = () => update({ stamp: imageOf(state.stamp, grids[state.law.grid][name]) });
  }
  $("placed").onclick = () => pick("draw");
  on("law", (earlier) => state.stamp && earlier.grid !== state.law.grid && pick("draw"));
  pick("draw");
}

function pick(tool, stamp = null) {
  for (const button of buttons) button.ariaPressed = button.dataset.tool === tool;
  $("board").dataset.using = tool;
  $("placing").hidden = !stamp;
  update({ tool, stamp });
}

export function place(name, cells) {
  const middle = (axis) => Math.round(cells.reduce((sum, cell) => sum + cell[axis], 0) / cells.length);
  $("placing-name").textContent = name;
  pick("place", shifted(cells, [-middle(0), -middle(1)]));
}

export function press(point) {
  if (state.tool !== "draw") return;
  if (state.view.size < 1) return say("Zoom in to draw: here a pixel covers several cells.");
  interrupt();
  const stroke = { alive: !looksAlive(tiling().cellAt(point)), cells: new Map() };
  update({ stroke, strokes: state.strokes.add(stroke) });
  drag(point, point);
}

export function drag(from, to) {
  if (!state.stroke) return;
  for (const cell of cellsAlong(tiling(), from, to)) {
    if (isOnBoard(state.law.board, cell)) state.stroke.cells.set(String(cell), cell);
  }
  update({});
}

export function release(point) {
  const [cell, { stroke }] = [tiling().cellAt(point), state];
  update({ stroke: null });
  if (stroke) commit(stroke);
  else if (state.tool === "why") explain(cell);
  else if (state.stamp) ask("paint", { alive: true, cells: shifted(state.stamp, cell) });
}

/** Drop the stroke being drawn. */
export function abandon() {
  state.strokes.delete(state.stroke);
  update({ stroke: null });
}

async function commit(stroke) {
  if (stroke.cells.size) await ask("paint", { alive: stroke.alive, cells: [...stroke.cells.values()] });
  state.strokes.delete(stroke);
  update({});
}

function looksAlive(cell) {
  const latest = [...state.strokes].findLast(({ cells }) => cells.has(String(cell)));
  return latest ? latest.alive : shadeOf(state.frame, cell) === ALIVE;
}
