// The Rule panel: presets, notation, and the truth table as pictures.

import { $, element, onSubmit } from "./dom.js";
import { ask } from "./link.js";
import { refusalIn } from "./results.js";
import { sketch } from "./sketch.js";
import { on, state } from "./state.js";

const SIDES = ["birth", "survival"];

let switches = []; // each picture or count, with its side and the shapes that it stands for
let pictured = null; // the grid that they are drawn for

export function startRules({ grids }) {
  $("preset-rule").onchange = () => setRule($("preset-rule").value);
  const refused = refusalIn($("rule-text"));
  onSubmit("rule-form", () => setRule($("rule-text").value, { refused }));
  on("simulation", (earlier) => {
    const grid = grids[state.simulation.baseGrid];
    if (earlier?.grid !== state.simulation.grid) listPresets(grid);
    show();
    showPictures(grid);
  });
  on("panel", () => state.simulation && showPictures(grids[state.simulation.baseGrid]));
}

async function setRule(text, options) {
  if (!(await ask("rule", { text }, options))) choosePreset();
}

function listPresets({ rules }) {
  const other = element("option", { value: "", disabled: true }, "Another rule");
  $("preset-rule").replaceChildren(...rules.map(({ rule, name }) => new Option(name, rule)), other);
}

/** There are a hundred of them, so they are not drawn until their panel is open. */
function showPictures(grid) {
  const { simulation } = state;
  if ($("rule-panel").hidden || !simulation.birth) return;
  if (pictured !== grid) drawPictures(grid);
  pictured = grid;
  for (const { button, side, shapes } of switches) {
    const share = shapes.reduce((sum, shape) => sum + simulation[side][shape], 0) / shapes.length;
    button.ariaPressed = { 0: "false", 1: "true" }[share] ?? "mixed";
  }
}

function drawPictures({ ring, shapes }) {
  switches = [];
  const counts = [...new Set(shapes.map(({ count }) => count))];
  for (const side of SIDES) {
    const rows = counts.map((count) => {
      const some = shapes.filter((shape) => shape.count === count);
      const pictures = some.map((one) => {
        const picture = sketch(state.simulation.baseGrid, { ring, lit: one.cells, centre: [[0, 0]] });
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
  const onclick = () => ask("toggle", { side, shapes });
  const button = element("button", { title, ariaLabel: title, onclick }, content);
  switches.push({ button, side, shapes });
  return button;
}

function choosePreset() {
  $("preset-rule").value = state.simulation.rule ?? "";
  if ($("preset-rule").selectedIndex < 0) $("preset-rule").value = "";
}

function show() {
  const { simulation } = state;
  $("rule-text").value = simulation.rule ?? "";
  choosePreset();
  $("rule-hint").textContent = `${whenceTheRule(simulation)} ${aboutThePictures(simulation)}`.trim();
  $("pictures").hidden = !simulation.birth;
}

function aboutThePictures({ birth, wideGrid }) {
  if (wideGrid) return `Larger than Life: ${wideGrid.title.toLowerCase()}. The counts for survival follow S, and those for birth B.`;
  if (!birth) return "These clauses have no truth table, so no pictures can show them.";
  return "A click toggles a neighbourhood, with its rotations and reflections.";
}

/** The panel shows what runs. That need not be the rule whose lists the clauses are given. */
function whenceTheRule({ rule, lists, isBuiltIn }) {
  if (isBuiltIn || (lists && lists === rule)) return "";
  const computes = `The clauses in force compute ${rule ?? "what no rule string says"}`;
  if (lists) return `${computes}. A rule that you set gives them other lists to read.`;
  return `${computes}. They read no rule's lists, so setting a rule puts the built-in clauses in their place.`;
}
