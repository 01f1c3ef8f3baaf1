// Compare with: whether the clauses in the editor are the same rule as another, or an example.

import { isInForce } from "./clauses.js";
import { $, element, onSubmit } from "./dom.js";
import { begin } from "./gallery.js";
import { interrupt, read } from "./link.js";
import { say } from "./messages.js";
import { sketch } from "./sketch.js";
import { on, state, update } from "./state.js";

let subject = null; // what the verdict on show is about

// A program that reads the rule's lists is another formulation under other lists.
const present = () => JSON.stringify([$("clauses").value, state.law.grid, state.law.lists]);

export function startComparing({ programs, grids }) {
  onSubmit("compare-form", compare);
  on("program", () => subject && subject !== present() && close());
  on("law", (earlier) => {
    if (earlier?.grid === state.law.grid) return;
    const rules = grids[state.law.grid].rules.map(({ rule, name }) => new Option(name, rule));
    $("formulations").replaceChildren(...rules, ...Object.keys(programs).map((name) => new Option(name)));
  });
}

function close() {
  interrupt("compare");
  [subject, $("comparison").hidden] = [null, true];
}

async function compare() {
  close();
  const asked = (subject = present());
  const found = await read("compare", { text: $("clauses").value, other: $("other").value }, { yields: true });
  if (!found || subject !== asked) return;
  const { verdict, sides, summary, counterexamples } = found;
  $("comparison").dataset.verdict = verdict;
  $("sides").textContent = `A: ${sides[0]}\nB: ${sides[1]}`;
  $("summary").textContent = summary;
  $("counterexamples").replaceChildren(...counterexamples.map(button));
  $("comparison").hidden = false;
  $("comparison").scrollIntoView({ block: "nearest" });
}

function button(example) {
  const { cell, cells, ring, fates, story } = example;
  const picture = sketch(state.law.grid, { ring, lit: cells, centre: [cell] });
  const properties = { title: "Put it on the board", ariaLabel: `Put on the board. ${story}` };
  const caption = element("span", {}, `A: ${fates[0]}\nB: ${fates[1]}`);
  return element("button", { ...properties, onclick: () => putOnTheBoard(example) }, picture, caption);
}

async function putOnTheBoard({ data, cell, story }) {
  const result = await begin("counterexample", { data });
  if (!result) return;
  update({ lit: { revision: state.status.revision, cell, supports: [] } });
  const next = isInForce() ? "+1 shows what A does." : "Apply your clauses to see what A does.";
  say([...result.notices, `${story} ${next}`].join("\n"));
}
