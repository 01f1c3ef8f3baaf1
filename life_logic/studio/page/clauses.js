// The Clauses panel: an editor, whose text shows through from a backdrop that can be marked.

import { $, element } from "./dom.js";
import { ask } from "./link.js";
import { on, state } from "./state.js";
import { store, stored } from "./storage.js";

const OWN = "your edits";

const MOST_DRAFTS = 10;

let [programs, faults, lit, shown] = [{}, [], [], ""];

const text = () => $("clauses").value;
const isInForce = () => text() === state.law?.text;

export function startClauses(catalogue) {
  programs = catalogue.programs;
  $("examples").onchange = () => edit(choices()[$("examples").value]);
  $("clauses").oninput = () => {
    // Typing changes the draft on show. Over an example, it starts another.
    const others = (stored.drafts ?? []).filter((draft) => draft !== shown && draft !== text());
    store({ drafts: [text(), ...others].slice(0, MOST_DRAFTS) });
    edit(text());
  };
  $("clauses").onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) apply();
  };
  $("apply").onclick = apply;
  on("law", (earlier) => {
    // Text that was never applied stays. Otherwise the editor follows the clauses in force.
    put(stored.unapplied ?? state.law.text, earlier?.text === state.law.text ? faults : []);
  });
}

/** Light the clauses of a proof: each is { line, last_line, holds }. */
export function light(clauses) {
  lit = clauses;
  show();
  $("backdrop").querySelector(".used, .tried")?.scrollIntoView({ block: "center" });
}

/** The texts to start from, by name: the examples, then the drafts, the latest first. */
function choices() {
  const drafts = (stored.drafts ?? []).map((draft, age) => [age ? `${OWN}, ${age} earlier` : OWN, draft]);
  return { ...programs, ...Object.fromEntries(drafts) };
}

function edit(newText) {
  store({ unapplied: newText === state.law.text ? null : newText });
  put(newText);
}

function put(newText, itsFaults = []) {
  if (newText !== text()) $("clauses").value = newText;
  [shown, faults] = [newText, itsFaults];
  show();
}

async function apply() {
  const asked = text();
  const refused = ({ message, faults: found }) => {
    put(text(), found.length ? found : [{ place: null, cause: message }]);
    $("backdrop").querySelector(".faulty")?.scrollIntoView({ block: "nearest" });
  };
  if ((await ask("program", { text: asked }, { refused })) && text() === asked) edit(state.law.text);
}

function show() {
  const { computes, source, runs, obstacle } = state.law;
  const texts = choices();
  $("examples").replaceChildren(...Object.keys(texts).map((name) => new Option(name)));
  $("examples").value = Object.keys(texts).find((name) => texts[name] === text()) ?? "";
  $("backdrop").replaceChildren(...text().split("\n").map(line));
  $("faults").replaceChildren(...faults.map(faultEntry));
  const inForce = computes ? `equals ${computes}` : "has no truth table";
  $("computes").textContent = isInForce()
    ? `In force: it ${inForce}. It runs ${runs}. ${obstacle?.split("\n", 2).at(-1) ?? ""}`
    : `Not applied. Still in force: ${source}, which ${inForce}.`;
}

function line(code, index) {
  const number = index + 1;
  const fault = faults.find(({ place }) => place?.line === number);
  const used = isInForce() ? lit.filter((one) => one.line <= number && number <= one.last_line) : [];
  const made = element("div", { className: "line" }, code);
  made.classList.toggle("remark", /^\s*[#%]/.test(code));
  if (used.length) made.classList.add(used.some(({ holds }) => holds) ? "used" : "tried");
  if (fault) {
    const [from, to] = [fault.place.column - 1, fault.place.column - 1 + fault.place.width];
    made.classList.add("faulty");
    made.replaceChildren(code.slice(0, from), element("u", {}, code.slice(from, to)), code.slice(to));
  }
  return made;
}

function faultEntry({ place, cause, mend }) {
  const onclick = () => {
    const above = text().split("\n", (place?.line ?? 1) - 1);
    const start = above.reduce((sum, each) => sum + each.length + 1, (place?.column ?? 1) - 1);
    $("clauses").focus();
    $("clauses").setSelectionRange(start, start + (place?.width ?? 0));
    $("backdrop").children[above.length]?.scrollIntoView({ block: "nearest" });
  };
  const words = place ? [element("b", {}, `Line ${place.line}: `), `${cause}. ${mend}`] : [cause];
  return element("li", {}, element("button", { onclick }, ...words));
}
