// Running. The page asks for each generation when it is ready to show it.

import { isWhollyInView, keepInView, showWhole } from "./camera.js";
import { $, onSubmit } from "./dom.js";
import { ask, cancel, isIdle } from "./link.js";
import { say } from "./messages.js";
import { refusalIn } from "./results.js";
import { emit, on, state } from "./state.js";

const RATES = [1, 2, 3, 5, 8, 12, 20, 30, 60]; // pictures a second
const SLACK = 8; // milliseconds early, so that a step does not just miss a screen refresh
const [KEEP_EVERY, KEEP_BELOW] = [1000, 10_000]; // milliseconds; more cells would make a run stutter
const LONGEST_NUMBER = 23; // characters

// What is under way: a run, which is { goal: null }, or a Go to. Either goes on after an edit.
let journey = null;
let [lastStep, lastKept, pendingFrame, viewAtStart] = [0, 0, 0, null];

const markTarget = refusalIn($("target"));
const rate = () => RATES[$("speed").valueAsNumber];
const every = () => ($("every").validity.valid && $("every").valueAsNumber) || 1;

export function startPlayer() {
  $("speed").max = RATES.length - 1;
  $("speed").oninput = () => ($("pace").textContent = $("speed").ariaValueText = `${rate()} a second`);
  $("speed").oninput();
  $("slower").onclick = () => changeSpeed(-1);
  $("faster").onclick = () => changeSpeed(1);
  $("every").onchange = () => $("every").reportValidity();
  $("play").onclick = () => (journey ? stop() : setOut({ goal: null }));
  $("step").onclick = () => stopFor(() => advance("step", { count: 1 }));
  $("back").onclick = () => stopFor(() => ask("back"));
  $("reset").onclick = reset;
  $("clear").onclick = () => stopFor(() => ask("clear"));
  $("undo").onclick = () => stopFor(() => ask("undo")).then(keepInView);
  $("redo").onclick = () => stopFor(() => ask("redo")).then(keepInView);
  $("parent").onclick = () => stopFor(() => ask("parent", {}, { yields: true }));
  $("cancel").onclick = () => stopFor(cancel);
  onSubmit("go-form", () => stopFor(() => setOut({ goal: $("target").value, wasInView: isWhollyInView() })));
  on("status", showStatus);
  on("view", () => state.status?.isStart && (viewAtStart = state.view));
}

/** Stop the run, then do something else. */
export function stopFor(action) {
  stop();
  return action();
}

function stop() {
  if (journey) ask("keep", {}, { isQuiet: true });
  setJourney(null);
}

function setOut(newJourney) {
  say();
  setJourney(newJourney);
  if (journey.goal !== null) jump();
}

function setJourney(newJourney) {
  journey = newJourney;
  $("play").textContent = journey ? "Stop" : "Start";
  cancelAnimationFrame(pendingFrame);
  if (journey) pendingFrame = requestAnimationFrame(tick);
}

function tick(now) {
  pendingFrame = requestAnimationFrame(tick);
  // A stroke holds the run, so that it lands on the cells that it was drawn among.
  if (!isIdle() || state.stroke) return;
  if (journey.goal !== null) return jump();
  if (now - lastStep < 1000 / rate() - SLACK) return;
  lastStep = now;
  const keep = now - lastKept > KEEP_EVERY && state.status.population < KEEP_BELOW;
  if (keep) lastKept = now;
  advance("step", { count: every() }, { yields: true, isQuiet: true, keep });
}

async function jump() {
  const asked = journey;
  const result = await advance("go", { generation: asked.goal }, { yields: true, isQuiet: true });
  if (result && journey === asked) setJourney(null);
  if (journey) return;
  if (asked.wasInView) showWhole();
  else keepInView();
}

async function advance(name, fields, options = {}) {
  const tell = name === "go" ? markTarget : (error) => say(error.message, { isError: true });
  const refused = (error) => stopFor(() => tell(error));
  const asked = { ...fields, query: state.query, mindTheEdge: $("mind-edge").checked };
  const result = await ask(name, asked, { ...options, refused });
  if (result?.answers) emit("answers", { query: asked.query, answers: result.answers });
  if (result?.reachedEdge) askAtTheEdge();
  return result;
}

function askAtTheEdge() {
  const [interrupted, dialog] = [journey, Object.assign($("edge-dialog"), { returnValue: "" })];
  stop();
  dialog.onclose = () => {
    if (dialog.returnValue === "quiet") $("mind-edge").click();
    if (interrupted && ["warn", "quiet"].includes(dialog.returnValue)) setOut(interrupted);
  };
  dialog.showModal();
}

/** Whoever has not moved the view since the start has it as they want it. */
async function reset() {
  await stopFor(() => ask("reset"));
  if (JSON.stringify(state.view) === JSON.stringify(viewAtStart)) keepInView();
  else showWhole();
}

function changeSpeed(by) {
  $("speed").valueAsNumber += by;
  $("speed").oninput();
}

function showStatus() {
  const { exactly, verdict, wallActedIn, canUndo, canRedo } = state.status;
  for (const [name, digits] of Object.entries(exactly)) {
    const shown = digits.length > LONGEST_NUMBER ? state.status[name].toExponential(3) : digits;
    Object.assign($(name), { textContent: shown, title: digits });
    $(name).classList.toggle("long", shown.length > 7);
  }
  if ($("verdict").textContent !== (verdict ?? "")) $("verdict").textContent = verdict;
  $("verdict").hidden = !verdict;
  $("wall-acted-in").textContent = wallActedIn;
  $("at-edge").hidden = !(wallActedIn && $("mind-edge").checked);
  $("undo").disabled = !canUndo;
  $("redo").disabled = !canRedo;
}
