// Puts the studio together.

import { startBoards } from "./boards.js";
import { fit, look, showAll, zoom } from "./camera.js";
import { startChart } from "./chart.js";
import { startClauses } from "./clauses.js";
import { $, say } from "./dom.js";
import { startFiles } from "./files.js";
import { begin, startGallery } from "./gallery.js";
import { startKeys } from "./keys.js";
import { ask, connect } from "./link.js";
import { startPainting } from "./painter.js";
import { startPlayer } from "./player.js";
import { startPointer } from "./pointer.js";
import { startProof } from "./proof.js";
import { startRules } from "./rules.js";
import { on, state, update } from "./state.js";
import { isNewTab, store, stored, storeForThisTab } from "./storage.js";
import { startTabs } from "./tabs.js";
import { startTools } from "./tools.js";

const ZOOM_STEP = 1.4;

const catalogue = await (await fetch("catalogue.json")).json();
let isFirstConnection = true;

/** A new server knows nothing of this tab, so it is given what the browser has kept. */
function greet() {
  const [first, { kept, view }] = [isFirstConnection, stored];
  isFirstConnection = false;
  const restored = kept ? ask("restore", { kept }, { keep: false }) : ask("keep");
  if (first) restored.then(() => (kept && view ? look(view) : showAll()));
  // What was restored is then one Undo away.
  if (first && isNewTab && catalogue.hasOpening) begin("opening");
}

function startViewControls() {
  $("zoom-in").onclick = () => zoom(ZOOM_STEP);
  $("zoom-out").onclick = () => zoom(1 / ZOOM_STEP);
  $("fit").onclick = fit;
  for (const name of ["lines", "trail"]) {
    $(name).onclick = () => update({ [name]: ($(name).ariaPressed = !state[name]) });
  }
  new ResizeObserver(() => look(state.view)).observe($("board"));
  const place = ({ board, grid }) => JSON.stringify([board, grid]);
  on("law", (earlier) => earlier && place(earlier) !== place(state.law) && showAll());
  addEventListener("pagehide", () => state.law && storeForThisTab({ view: state.view }));
}

function keep(kept) {
  if (store({ kept, view: state.view }) && kept.start) return;
  say("The browser cannot store this drawing, so a reload would lose it. Export it under File.");
}

$("info").onclick = () => $("info-dialog").showModal();
$("dismiss").onclick = () => say();
on("kept", keep);
for (const start of [
  startTabs, startKeys, startPainting, startViewControls, startTools, startPointer, startPlayer,
  startChart, startGallery, startBoards, startRules, startClauses, startProof, startFiles,
]) {
  start(catalogue);
}
connect(greet);
