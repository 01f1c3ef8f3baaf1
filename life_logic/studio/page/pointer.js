// Mouse, pen, fingers and keys on the board.

import { bringIntoView, pan, pointAt, tiling, zoom } from "./camera.js";
import { $ } from "./dom.js";
import { centreOf, distance } from "./geometry.js";
import { isGripping, nudge } from "./selection.js";
import { state, update } from "./state.js";
import { tool } from "./tools.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PAN_STEP = 60;

const pressed = new Map(); // each pointer that is down, with its last pixel
let isPanning = false;

export function startPointer() {
  const board = $("board");
  board.onpointerdown = down;
  board.onpointermove = (event) => {
    const samples = event.getCoalescedEvents?.() ?? [];
    for (const sample of samples.length ? samples : [event]) move(event.pointerId, pixelIn(sample));
  };
  board.onpointerup = board.onpointercancel = up;
  board.onpointerleave = board.onblur = () => point(null);
  board.oncontextmenu = (event) => event.preventDefault();
  board.onkeydown = key;
  board.addEventListener("wheel", wheel, { passive: false });
}

function pixelIn({ clientX, clientY }) {
  const { left, top } = $("board").getBoundingClientRect();
  return [clientX - left, clientY - top];
}

function point(cell) {
  $("pointed").textContent = cell ? `[${cell}]` : "";
  update({ pointed: cell });
}

function down(event) {
  getSelection().removeAllRanges(); // or Ctrl+C would copy that text
  $("board").setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, pixelIn(event));
  isPanning = pressed.size > 1 || event.button > 0 || state.tool === "move";
  if (isPanning) tool().abandon?.();
  else tool().press?.(pointAt(pixelIn(event)));
}

function move(id, pixel) {
  point(tiling().cellAt(pointAt(pixel)));
  const last = pressed.get(id);
  if (!last) return;
  pressed.set(id, pixel);
  if (!isPanning) return tool().drag?.(pointAt(last), pointAt(pixel));
  pan(...pixel.map((now, axis) => (now - last[axis]) / pressed.size));
  const other = [...pressed.values()].find((each) => each !== pixel);
  if (other && distance(other, last)) {
    zoom(distance(other, pixel) / distance(other, last), pixel.map((one, axis) => (one + other[axis]) / 2));
  }
}

function up(event) {
  if (!pressed.delete(event.pointerId) || isPanning) return;
  if (event.type === "pointerup") tool().release?.(pointAt(pixelIn(event)));
  else tool().abandon?.();
}

function wheel(event) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
  zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 500)), pixelIn(event));
}

function key(event) {
  const arrow = ARROWS[event.key];
  if (!arrow && event.key !== "Enter") return;
  event.preventDefault();
  const cell = state.pointed ?? tiling().cellAt([state.view.x, state.view.y]);
  if (!arrow) enter(cell);
  else if (event.shiftKey || state.tool === "move") pan(...arrow.map((way) => -way * PAN_STEP));
  else if (state.tool === "select" && state.status.selection && !isGripping()) nudge(arrow);
  else moveCursor(cell, [cell[0] + arrow[0], cell[1] + arrow[1]]);
}

/** A click. But a rectangle takes two: one for each corner. */
function enter(cell) {
  const [here, wasGripping] = [centreOf(tiling(), cell), isGripping()];
  point(cell);
  if (!wasGripping) tool().press?.(here);
  if (wasGripping || !isGripping()) tool().release?.(here);
}

function moveCursor(from, to) {
  point(to);
  tool().drag?.(centreOf(tiling(), from), centreOf(tiling(), to));
  bringIntoView(to);
}
