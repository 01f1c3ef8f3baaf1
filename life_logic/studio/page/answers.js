// A question's answers: a table, lights on the board, and a recursion's rounds one by one.

import { bringIntoView } from "./camera.js";
import { $, counted, fillTable } from "./dom.js";
import { isOfThePresent, on, update } from "./state.js";

let answers = null;
let round = 0; // counted from 1; 0 shows the answers

export function startAnswers() {
  $("round-back").onclick = () => showRound(round ? round - 1 : answers.rounds.length);
  $("round-on").onclick = () => showRound(round < answers.rounds.length ? round + 1 : 0);
  $("round").oninput = () => showRound($("round").valueAsNumber);
  on("status", () => answers && $("answers").classList.toggle("stale", !isOfThePresent(answers)));
}

/** With null, show none. */
export function showAnswers(found) {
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
