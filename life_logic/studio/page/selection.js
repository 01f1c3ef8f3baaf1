// The Select tool, and the clipboard. The server holds the selection, and does what is done to it.

import { tiling } from "./camera.js";
import { $, base64Of, busyWith, counted } from "./dom.js";
import { boxBetween, holds, movedBox } from "./geometry.js";
import { ask, read } from "./link.js";
import { say } from "./messages.js";
import { place } from "./placing.js";
import { stopFor } from "./player.js";
import { on, state, update } from "./state.js";
import { pick } from "./tools.js";

let grip = null; // of the drag under way: the cell where it began, and the box if it moves one
let [copied, isOnTheClipboard] = [null, false];

const selection = () => state.status?.selection;
const select = (fields, isQuiet) => ask("select", fields, { keep: false, isQuiet });
const change = (name, fields) => stopFor(() => ask(name, fields));

export const selector = {
  press,
  drag: (from, to) => grip && update({ dragged: boxUpTo(tiling().cellAt(to)) }),
  release,
  abandon,
  turn: (symmetry) => change("turn", { symmetry }),
  done: () => (selection() ? deselect() : pick("draw")),
};

export const isGripping = () => Boolean(grip);
export const nudge = (step) => change("move", { step });

export function deselect() {
  grip = null;
  if (selection()) select({}, true);
}

export function startSelecting() {
  $("select-all").onclick = () => {
    pick("select");
    select({ all: true });
    $("board").focus();
  };
  $("copy").onclick = copy;
  $("cut").onclick = async () => (await stopFor(copy)) && change("erase");
  $("erase").onclick = () => change("erase");
  $("paste").onclick = async () => {
    // The clipboard may have something newer than the last copy here, unless it refused that.
    const isToRead = isOnTheClipboard || copied === null;
    const text = (isToRead && (await busyWith(navigator.clipboard.readText()).catch(() => ""))) || copied;
    if (text) paste(text);
    else say("Nothing has been copied here. For a pattern from elsewhere, press Ctrl+V.");
  };
  on("status", () => {
    const [, , width, height] = selection() ?? [];
    $("selection-size").textContent = width ? `${width}x${height}` : "Drag a rectangle.";
  });
}

/** Whether a pasted text is meant as a piece of this world, and not as a world to open. */
export const isAPiece = (text) =>
  ["select", "place"].includes(state.tool) || text.replaceAll("\r", "") === copied;

/** How to read a pasted text. What Copy makes is RLE, whatever Read as says. */
export function formatOf(text) {
  const chosen = $("read-as").value;
  const isACopy = /^x = \d+, y = \d+, rule = /m.test(text) && !chosen.startsWith("rle");
  return isACopy || text.replaceAll("\r", "") === copied ? "" : chosen;
}

export async function paste(text) {
  place({ name: "the pasted text", data: await base64Of(new Blob([text])), from: formatOf(text) });
}

function press(point) {
  const cell = tiling().cellAt(point);
  grip = { cell, box: selection() && holds(selection(), cell) ? selection() : null };
  update({ dragged: boxUpTo(cell) });
}

const stepTo = (cell) => cell.map((part, axis) => part - grip.cell[axis]);
const boxUpTo = (cell) => (grip.box ? movedBox(grip.box, stepTo(cell)) : boxBetween(grip.cell, cell));

async function release(point) {
  if (!grip) return;
  const cell = tiling().cellAt(point);
  const [step, [left, top, width, height], moves] = [stepTo(cell), boxUpTo(cell), Boolean(grip.box)];
  grip = null;
  if (!step.some(Boolean)) deselect();
  else await (moves ? nudge(step) : select({ box: { left, top, width, height } }));
  if (!grip) update({ dragged: null });
}

function abandon() {
  grip = null;
  update({ dragged: null });
}

/** Resolves to whether there was anything to copy. */
async function copy() {
  const reading = read("copy");
  // The browser allows this only during the key or the click, so it is given a promise of the text.
  const blob = reading.then((found) => (found ? new Blob([found.text], { type: "text/plain" }) : Promise.reject()));
  blob.catch(() => {});
  const writing = busyWith(navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]));
  const [found, isWritten] = await Promise.all([reading, writing.then(() => true, () => false)]);
  if (!found) return false;
  [copied, isOnTheClipboard] = [found.text, isWritten];
  const but = isWritten ? "" : " The browser refused its clipboard, so use the Paste button.";
  say(`Copied ${counted(found.population, "cell")} as RLE.${but}`);
  return true;
}
