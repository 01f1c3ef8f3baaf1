// Running. The page asks for each generation when it is ready to show it.

import { keepInView } from "./camera.js";
import { $, onSubmit, say } from "./dom.js";
import { ask, cancel, interrupt, isIdle } from "./link.js";
import { on, state } from "./state.js";

const RATES = [1, 2, 3, 5, 8, 12, 20, 30, 60]; // pictures a second
const SLACK = 8; // milliseconds early, so that a step does not just miss a screen refresh

const [KEEP_EVERY, KEEP_BELOW] = [1000, 10_000]; // milliseconds; more cells would make a run stutter

let [isRunning, lastStep, lastKept, pendingFrame] = [false, 0, 0, 0];

const rate = () => RATES[$("speed").valueAsNumber];
const every = () => ($("every").validity.valid && $("every").valueAsNumber) || 1;

export function startPlayer() {
  $("speed").max = RATES.length - 1;
  $("speed").oninput = () => ($("pace").textContent = $("speed").ariaValueText = `${rate()} a second`);
  $("speed").oninput();
  $("slower").onclick = () => changeSpeed(-1);
  $("faster").onclick = () => changeSpeed(1);
  $("every").onchange = () => $("every").reportValidity();
  $("play").onclick = () => (isRunning ? stop() : setRunning(true));
  $("step").onclick = () => stopFor(() => advance("step", { count: 1 }));
  $("back").onclick = () => stopFor(() => ask("back"));
  $("reset").onclick = () => jump("reset");
  $("clear").onclick = () => stopFor(() => ask("clear"));
  $("undo").onclick = () => jump("undo");
  $("redo").onclick = () => jump("redo");
  $("parent").onclick = () => stopFor(() => ask("parent", {}, { yields: true }));
  $("cancel").onclick = () => stopFor(cancel);
  onSubmit("go-form", () => stopFor(() => goTo($("target").valueAsNumber)).then(keepInView));
  on("status", showStatus);
}

/** Stop the run, then do something else. */
export function stopFor(action) {
  stop();
  say();
  return action();
}

const jump = (command) => stopFor(() => ask(command)).then(keepInView);

function stop() {
  interrupt();
  if (isRunning) ask("keep");
  setRunning(false);
}

function setRunning(value) {
  isRunning = value;
  $("play").textContent = value ? "Stop" : "Start";
  cancelAnimationFrame(pendingFrame);
  if (value) pendingFrame = requestAnimationFrame(tick);
}

function tick(now) {
  pendingFrame = requestAnimationFrame(tick);
  // A stroke holds the run, so that it lands on the cells that it was drawn among.
  if (!isIdle() || state.stroke || now - lastStep < 1000 / rate() - SLACK) return;
  lastStep = now;
  const keep = now - lastKept > KEEP_EVERY && state.status.population < KEEP_BELOW;
  if (keep) lastKept = now;
  advance("step", { count: every() }, { yields: true, keep }, () => setRunning(true));
}

function goTo(generation) {
  const goOn = () => generation > state.status.generation && goTo(generation);
  return advance("go", { generation }, { yields: true }, goOn);
}

async function advance(name, fields, options = {}, goOn = () => {}) {
  const refused = (error) => stopFor(() => say(error.message, true));
  const mindTheEdge = $("mind-edge").checked;
  const result = await ask(name, { ...fields, mindTheEdge }, { ...options, refused });
  if (!result?.reachedEdge) return;
  stop();
  const dialog = Object.assign($("edge-dialog"), { returnValue: "" });
  dialog.onclose = () => {
    if (dialog.returnValue === "quiet") $("mind-edge").click();
    if (["warn", "quiet"].includes(dialog.returnValue)) goOn();
  };
  dialog.showModal();
}

function changeSpeed(by) {
  $("speed").valueAsNumber += by;
  $("speed").oninput();
}

function showStatus() {
  const { generation, population, verdict, atEdge, canUndo, canRedo } = state.status;
  $("generation").textContent = generation.toLocaleString("en");
  $("population").textContent = population.toLocaleString("en");
  if ($("verdict").textContent !== (verdict ?? "")) $("verdict").textContent = verdict;
  $("verdict").hidden = !verdict;
  $("at-edge").hidden = !(atEdge && generation > state.status.start && $("mind-edge").checked);
  $("undo").disabled = !canUndo;
  $("redo").disabled = !canRedo;
}
