// The Rule panel: presets, notation, and the truth table as pictures.

import { $, element, onSubmit, say } from "./dom.js";
import { ask } from "./link.js";
import { sketch } from "./sketch.js";
import { on, state } from "./state.js";

const SIDES = ["birth", "survival"];
const IGNORES_LISTS = "The clauses in force never read the rule's lists, so those have no effect.";

let switches = []; // each picture or count, with its side and the shapes that it stands for

export function startRules({ grids }) {
  $("preset-rule").onchange = () => setRule($("preset-rule").value);
  onSubmit("rule-form", () => setRule($("rule-text").value));
  on("law", (earlier) => {
    if (earlier?.grid !== state.law.grid) build(grids[state.law.grid]);
    show();
  });
}

async function setRule(text) {
  say();
  if (!(await ask("rule", { text }))) choosePreset();
  else if (!state.law.readsLists) say(`${IGNORES_LISTS} Under Clauses, apply life to use them.`);
}

function build({ rules, ring, shapes }) {
  const other = element("option", { value: "", disabled: true }, "Another rule");
  $("preset-rule").replaceChildren(...rules.map(({ rule, name }) => new Option(name, rule)), other);
  switches = [];
  const counts = [...new Set(shapes.map(({ count }) => count))];
  for (const side of SIDES) {
    const rows = counts.map((count) => {
      const some = shapes.filter((shape) => shape.count === count);
      const pictures = some.map((one) => {
        const picture = sketch(state.law.grid, { ring, lit: one.cells, centre: [[0, 0]] });
        const where = one.directions.join(" ") || "none";
        return toggler(side, [one], `${count}${one.letter}: ${where}`, picture);
      });
      const whole = toggler(side, some, `any ${count}`, String(count));
      return element("div", { className: "count" }, whole, element("div", {}, ...pictures));
    });
    $(side).replaceChildren(...rows);
  }
}

function toggler(side, kinds, name, content) {
  const [shapes, title] = [kinds.map(({ shape }) => shape), `${side} on ${name}`];
  const onclick = () => {
    say();
    ask("toggle", { side, shapes });
  };
  const button = element("button", { title, ariaLabel: title, onclick }, content);
  switches.push({ button, side, shapes });
  return button;
}

function choosePreset() {
  $("preset-rule").value = state.law.rule;
  if ($("preset-rule").selectedIndex < 0) $("preset-rule").value = "";
}

function show() {
  const { law } = state;
  const { kind, columns, rows } = law.board;
  const board = columns ? `${kind} ${columns}x${rows}` : kind;
  $("in-force").textContent = `${law.computes?.split(" ")[0] ?? law.source}, ${board}`;
  $("in-force").title = `In force: ${law.computes ?? law.source}, ${board}`;
  $("rule-text").value = law.rule;
  choosePreset();
  const pictures = law.computes
    ? "A click toggles a neighbourhood, with its rotations and reflections."
    : "These clauses have no truth table, so no pictures can show them.";
  $("rule-hint").textContent = law.readsLists ? pictures : `${IGNORES_LISTS} ${pictures}`;
  $("pictures").hidden = !law.computes;
  for (const { button, side, shapes } of law.computes ? switches : []) {
    const share = shapes.reduce((sum, shape) => sum + law[side][shape], 0) / shapes.length;
    button.ariaPressed = { 0: "false", 1: "true" }[share] ?? "mixed";
  }
}
