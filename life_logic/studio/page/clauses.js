// The Clauses panel: the program's editor.

import { $, updateChildren } from "./dom.js";
import { backdropOf, faultItem, faultsOf, redraw, startEditing } from "./editor.js";
import { type, typed } from "./keeping.js";
import { ask, read } from "./link.js";
import { resultOf } from "./results.js";
import { on, state } from "./state.js";
import { keepAsUsed, keepDrafts, latestTexts } from "./texts.js";

const OWN = "your edits";
const PAUSE = 500; // milliseconds without a key, after which the text is checked

let [examples, lit, checkTimer, startAnotherDraft, replace] = [{}, [], 0, null, null];
let [checked, refusal] = [[], []]; // what is wrong with the text in itself; why Apply refused it
let [blamed, costs] = [null, new Map()];

const field = $("clauses");
export const isInForce = () => field.value === state.simulation?.text;

const findings = resultOf(() => [field.value, state.simulation], () => ([checked, refusal] = [[], []]));
let stillHolds = () => false;

export function startClauses({ programs }) {
  [examples, startAnotherDraft] = [programs, keepDrafts("program", field)];
  replace = startEditing([field], textWasReplaced);
  $("examples").onchange = () => editProgram(choices()[$("examples").value]);
  field.addEventListener("input", () => textHasChanged(PAUSE));
  field.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) apply();
  };
  $("apply").onclick = apply;
  $("revert").onclick = () => editProgram(state.simulation.text);
  on("texts", () => state.simulation && show());
  on("reopened", followTheSimulation);
  on("simulation", followTheSimulation);
}

/** Put a text into the editor. What was there stays among the drafts. */
export function editProgram(text) {
  replace([text], { isAsked: true });
  textWasReplaced();
}

function textWasReplaced() {
  startAnotherDraft();
  textHasChanged();
}

/** Light the clauses of a proof: each is { line, last_line, holds }. */
export function light(clauses) {
  lit = clauses;
  show();
  if (isInForce()) scrollTo(clauses[0]?.line);
}

/** Mark the clause that is at fault, { line, last_line }, or with null none. */
export function showBlame(clause) {
  if (clause === blamed) return;
  blamed = clause;
  show();
  scrollTo(clause?.line);
}

/** Put costs in the margin: for the first line of each clause, { steps, share }. */
export function showCosts(byLine) {
  if (!byLine.size && !costs.size) return;
  costs = byLine;
  show();
  if (costs.size) scrollTo(blamed?.line ?? [...costs.keys()][0]); // the dearest comes first
}

function scrollTo(number) {
  const line = backdropOf(field).children[number - 1];
  if (line) $("editor").scrollTop = line.offsetTop - $("editor").clientHeight / 3;
}

/** Text that was never applied stays. Otherwise the editor shows the clauses in force. */
function followTheSimulation() {
  const { text } = state.simulation;
  if (!Object.values(examples).includes(text)) keepAsUsed("program", text);
  if (field.value !== (typed.clauses ?? text)) {
    replace([typed.clauses ?? text]);
    startAnotherDraft();
  }
  reconsider();
}

function textHasChanged(pause) {
  type({ clauses: isInForce() ? null : field.value });
  reconsider(pause);
}

function reconsider(pause = 0) {
  stillHolds = findings.begin();
  clearTimeout(checkTimer);
  if (pause) checkTimer = setTimeout(check, pause);
  else check();
  show();
}

async function check() {
  const [text, isStillOfIt] = [field.value, stillHolds];
  const report = (faults) => {
    if (!isStillOfIt()) return;
    // What is missing from the text as a whole may just not have been typed yet.
    checked = faults.map((fault) => (fault.place ? fault : { ...fault, isWarning: true }));
    show();
  };
  const options = { yields: true, isQuiet: true, refused: (error) => report(faultsOf(error)) };
  const found = await read("check", { text }, options);
  if (found) report(found.warnings.map((warning) => ({ ...warning, isWarning: true })));
}

async function apply() {
  const [text, isStillOfIt] = [field.value, stillHolds];
  const refused = (error) => {
    if (!isStillOfIt()) return;
    refusal = faultsOf(error);
    show();
    backdropOf(field).querySelector(".faulty")?.scrollIntoView({ block: "nearest" });
    $("faults").scrollIntoView({ block: "nearest" });
  };
  if (!(await ask("program", { text }, { refused })) || text !== field.value) return;
  type({ clauses: null });
  startAnotherDraft();
  followTheSimulation();
}

/** The texts to start from, by name: the examples, then the user's own, the latest first. */
function choices() {
  const own = latestTexts("program").map(({ text }, age) => [age ? `${OWN}, ${age} earlier` : OWN, text]);
  return { ...examples, ...Object.fromEntries(own) };
}

function show() {
  const [offered, faults] = [Object.entries(choices()), refusal.length ? refusal : checked];
  const option = ([name, text]) => new Option(text === state.simulation.text ? `${name} (in force)` : name, name);
  updateChildren($("examples"), offered.map(option));
  $("examples").value = offered.find(([, text]) => text === field.value)?.[0] ?? "";
  $("faults").replaceChildren(...faults.map((fault) => faultItem(field, fault)));
  $("revert").hidden = isInForce();
  $("computes").textContent = whatIsInForce(state.simulation);
  redraw(field, faults, markOfLine);
  $("editor").classList.toggle("costed", costs.size > 0);
  for (const [number, { steps, share }] of costs) {
    const line = backdropOf(field).children[number - 1];
    line?.setAttribute("data-steps", steps.toLocaleString("en"));
    line?.style.setProperty("--share", `${100 * share}%`);
  }
}

function whatIsInForce({ name, source, runs, obstacle }) {
  const does = name ? `equals ${name}` : "has no truth table";
  if (!isInForce()) return `Not applied. Still in force: ${source}, which ${does}.`;
  return `In force: it ${does}. It runs ${runs}. ${obstacle?.split("\n", 2).at(-1) ?? ""}`;
}

function markOfLine(number) {
  if (blamed && blamed.line <= number && number <= blamed.last_line) return "blamed";
  const used = isInForce() ? lit.filter((one) => one.line <= number && number <= one.last_line) : [];
  if (!used.length) return "";
  return used.some(({ holds }) => holds) ? "used" : "tried";
}
