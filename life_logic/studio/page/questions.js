// The Ask panel: a question, which is asked again of each world that comes on show.

import { bringIntoView } from "./camera.js";
import { dropVerdicts, isPlainlyAClaim, prove } from "./claims.js";
import { $, counted, element, fillTable, onSubmit } from "./dom.js";
import { faultItem, faultsOf, redraw, startEditing } from "./editor.js";
import { type, typed } from "./keeping.js";
import { interrupt, read } from "./link.js";
import { resultOf } from "./results.js";
import { isOfThePresent, on, state, update } from "./state.js";
import { keepAsUsed, keepDrafts, latestTexts } from "./texts.js";

const [question, helpers] = [$("question"), $("helpers")];

let askedOf = null; // the revision that was last asked about
let [drafts, replace] = [[], null];

const isTyped = (query) => query.question === question.value && query.helpers === helpers.value;
const asking = resultOf(() => [question.value, helpers.value], close);

export function startQuestions() {
  startAnswers();
  drafts = [keepDrafts("question", question), keepDrafts("helpers", helpers)];
  onSubmit("ask-form", askAnew);
  $("prove").onclick = () => question.reportValidity() && proveAnew();
  $("ask-close").onclick = asking.drop;
  $("questions").onchange = () => {
    editQuestion(choices()[$("questions").value]);
    if (question.value) askAnew();
  };
  for (const field of [question, helpers]) {
    field.addEventListener("input", noteTexts);
    field.onkeydown = (event) => {
      const isSubmit = event.ctrlKey || event.metaKey || (field === question && !event.shiftKey);
      if (event.key !== "Enter" || !isSubmit) return;
      event.preventDefault();
      $("ask-form").requestSubmit();
    };
  }
  replace = startEditing([question, helpers], () => {
    textsWereReplaced();
    noteTexts();
  });
  on("simulation", listChoices);
  on("texts", () => state.simulation && listChoices());
  on("reopened", () => fill(typed));
  on("answers", ({ query, answers }) => query === state.query && hear(answers));
  on("idle", () => state.query && askedOf !== state.status.revision && refresh());
  fill(typed);
}

/** The examples, then the user's own helpers, which leave the question as it is. */
function choices() {
  const own = latestTexts("helpers").map(({ text }) => ({
    title: `Your relations: ${text.trim().split("\n")[0]}`,
    question: question.value,
    helpers: text,
  }));
  return [...state.simulation.examples, ...own];
}

function listChoices() {
  const [offered, prompt] = [choices(), element("option", { value: -1, disabled: true }, "Pick a question…")];
  $("questions").replaceChildren(prompt, ...offered.map(({ title }, index) => new Option(title, index)));
  $("questions").value = offered.findIndex(isTyped);
}

/** Put another question or other helpers into the fields. What was there stays among the drafts. */
export function editQuestion(changes) {
  fill({ question: question.value, helpers: helpers.value, ...changes }, { isAsked: true });
  noteTexts();
}

function fill(given, options) {
  replace([given.question ?? "", given.helpers ?? ""], options);
  textsWereReplaced();
}

function textsWereReplaced() {
  $("helpers-fold").open = Boolean(helpers.value);
  for (const startAnother of drafts) startAnother();
  showFaults([]);
}

function noteTexts() {
  type({ question: question.value, helpers: helpers.value });
  showFaults([]);
  if (state.simulation) listChoices();
}

function keepTexts() {
  for (const [kind, { value }] of Object.entries({ question, helpers })) {
    if (!state.simulation.examples.some((example) => example[kind] === value)) keepAsUsed(kind, value);
  }
  listChoices();
}

function proveAnew() {
  keepTexts();
  asking.drop();
  showFaults([]);
  return prove(showFaults);
}

async function askAnew() {
  if (isPlainlyAClaim(question.value)) return proveAnew();
  keepTexts();
  dropVerdicts();
  asking.begin();
  update({ query: { question: question.value, helpers: helpers.value } });
  await refresh();
  $($("answers").hidden ? "ask-faults" : "answers").scrollIntoView({ block: "nearest" });
}

async function refresh() {
  const [{ query }, { revision }] = [state, state.status];
  askedOf = revision;
  const answers = await read("query", query, { yields: true, isQuiet: true });
  if (query !== state.query) return;
  if (answers) hear(answers);
  else if (askedOf === revision) close(); // it was cancelled, and not overtaken
}

/** A question that is refused no longer follows the run. */
function hear(answers) {
  if (answers.revision === state.status.revision) askedOf = answers.revision;
  showFaults(answers.refusal ? faultsOf(answers.refusal) : []);
  if (answers.refusal) close();
  else showAnswers(answers);
}

function close() {
  interrupt("query");
  update({ query: null });
  showAnswers(null);
}

function showFaults(faults) {
  const isOfHelpers = ({ place }) => place?.source === "helpers";
  const item = (fault) =>
    isOfHelpers(fault)
      ? faultItem(helpers, fault, "Your relations, line")
      : faultItem(question, fault, fault.place?.source === "claim" ? "Claim, line" : "Question, line");
  redraw(question, faults.filter((fault) => !isOfHelpers(fault)));
  redraw(helpers, faults.filter(isOfHelpers));
  $("ask-faults").replaceChildren(...faults.map(item));
  if (faults.some(isOfHelpers)) $("helpers-fold").open = true;
}

// A question's answers: a table, lights on the board, and a recursion's rounds one by one.

let answers = null;
let round = 0; // counted from 1; 0 shows the answers

function startAnswers() {
  $("round-back").onclick = () => showRound(round ? round - 1 : answers.rounds.length);
  $("round-on").onclick = () => showRound(round < answers.rounds.length ? round + 1 : 0);
  $("round").oninput = () => showRound($("round").valueAsNumber);
  on("status", () => answers && $("answers").classList.toggle("stale", !isOfThePresent(answers)));
}

/** With null, show none. */
function showAnswers(found) {
  answers = found;
  $("answers").hidden = !answers;
  $("answers").classList.remove("stale");
  if (answers) return showRound(Math.min(round, answers.rounds.length));
  round = 0;
  update({ answered: null });
}

function showRound(number) {
  const { revision, rounds, remarks } = answers;
  round = number;
  $("rounds").hidden = !rounds.length;
  Object.assign($("round"), { max: rounds.length, value: round });
  $("answers-remarks").textContent = remarks.join("\n");
  if (round) listFacts(rounds[round - 1]);
  else listAnswers(answers);
  const earlier = rounds.slice(0, Math.max(0, round - 1)).flatMap(({ cells }) => cells);
  update({ answered: { revision, cells: (rounds[round - 1] ?? answers).cells, earlier } });
}

/** There is no count where the answers that were found may not be all. */
function titleOf({ variables, count }) {
  if (count === null) return "Some of the answers";
  if (variables.length) return counted(count, "answer");
  return count ? "True" : "False";
}

function listAnswers({ variables, rows, count, found, generation, rounds }) {
  $("answers-title").textContent = `${titleOf({ variables, count })} in generation ${generation}`;
  $("round-name").textContent = `It took ${counted(rounds.length, "round")}`;
  const row = ({ values, cells }) => ({ values, onclick: () => cells.length && pointAt(cells[0]) });
  list(variables, variables.length ? rows.map(row) : [], variables.length ? found : 0);
}

function listFacts({ facts, count }) {
  $("answers-title").textContent = `${counted(count, "new fact")} in round ${round}`;
  $("round-name").textContent = `Round ${round} of ${answers.rounds.length}`;
  list(["New facts"], facts.map((fact) => ({ values: [fact] })), count);
}

function list(headings, rows, count) {
  fillTable($("answers-table"), headings, rows);
  $("answers-table").hidden = !rows.length;
  $("answers-more").textContent = count > rows.length ? `The first ${rows.length} are listed, and all that were found are lit.` : "";
}

function pointAt(cell) {
  update({ lit: { revision: answers.revision, cell, supports: [] } });
  bringIntoView(cell);
}
