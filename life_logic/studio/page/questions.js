// The Ask panel: a question, which is asked again of each world that comes on show.

import { showAnswers, startAnswers } from "./answers.js";
import { $, element, onSubmit } from "./dom.js";
import { faultItem, faultsOf, redraw } from "./editor.js";
import { type, typed } from "./keeping.js";
import { interrupt, read } from "./link.js";
import { on, state, update } from "./state.js";
import { keepAsUsed, keepDrafts, texts } from "./texts.js";

const [question, helpers] = [$("question"), $("helpers")];

let askedOf = null; // the revision that was last asked about
let startAnotherDraft = null;

const isTyped = (query) => query.question === question.value && query.helpers === helpers.value;

export function startQuestions() {
  startAnswers();
  startAnotherDraft = keepDrafts("helpers", helpers);
  onSubmit("ask-form", askAnew);
  $("ask-close").onclick = close;
  $("questions").onchange = () => {
    fill(choices()[$("questions").value]);
    noteTexts();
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
  on("law", listChoices);
  on("texts", () => state.law && listChoices());
  on("reopened", () => fill(typed));
  on("answers", ({ query, answers }) => query === state.query && hear(answers));
  on("idle", () => state.query && askedOf !== state.status.revision && refresh());
  fill(typed);
}

/** The examples, then the user's own helpers, which leave the question as it is. */
function choices() {
  const own = texts("helpers").map(({ text }) => ({
    title: `Your relations: ${text.trim().split("\n")[0]}`,
    question: question.value,
    helpers: text,
  }));
  return [...state.law.examples, ...own];
}

function listChoices() {
  const [offered, prompt] = [choices(), element("option", { value: -1, disabled: true }, "Pick a question…")];
  $("questions").replaceChildren(prompt, ...offered.map(({ title }, index) => new Option(title, index)));
  $("questions").value = offered.findIndex(isTyped);
}

function fill(given) {
  [question.value, helpers.value] = [given.question ?? "", given.helpers ?? ""];
  $("helpers-fold").open = Boolean(helpers.value);
  startAnotherDraft();
  showFaults([]);
}

function noteTexts() {
  type({ question: question.value, helpers: helpers.value });
  showFaults([]);
  if (state.law) listChoices();
}

async function askAnew() {
  const isAnExample = state.law.examples.some((example) => example.helpers === helpers.value);
  if (!isAnExample) keepAsUsed("helpers", helpers.value);
  close();
  listChoices();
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
  if (isTyped(state.query)) showFaults(answers.refusal ? faultsOf(answers.refusal) : []);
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
      : faultItem(question, fault, "Question, line");
  redraw(question, faults.filter((fault) => !isOfHelpers(fault)));
  redraw(helpers, faults.filter(isOfHelpers));
  $("ask-faults").replaceChildren(...faults.map(item));
  if (faults.some(isOfHelpers)) $("helpers-fold").open = true;
}
