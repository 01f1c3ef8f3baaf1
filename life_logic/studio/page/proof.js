// The Why tool's answer: the server's proof, as a tree.

import { light } from "./clauses.js";
import { $, element } from "./dom.js";
import { ask } from "./link.js";
import { stopFor } from "./player.js";
import { on, state, update } from "./state.js";
import { showPanel } from "./tabs.js";

const REMARKS = { fact: "fact", absence: "absent" };

let [wantsNext, subject] = [false, null];

// A proof is about one world under one law, and goes when either does.
const present = () => String(state.status.revision);

export function startProof() {
  $("why-close").onclick = close;
  $("why-next").onclick = () => {
    wantsNext = !wantsNext;
    explain(state.lit.cell);
  };
  on("status", () => subject && subject !== present() && close());
}

export async function explain(cell) {
  const found = await stopFor(() => ask("why", { cell, next: wantsNext }, { keep: false }));
  if (!found) return;
  const { generation, alive, proof } = found;
  const [isNext, nodes] = [generation > state.status.generation, walk(proof)];
  subject = present();
  $("why-title").textContent =
    `[${cell}] ${isNext ? "will be" : "is"} ${alive ? "alive" : "dead"} in generation ${generation}`;
  Object.assign($("why-next"), { ariaPressed: isNext, disabled: state.status.isDrawn });
  $("proof").replaceChildren(branch(proof));
  $("why").hidden = false;
  showPanel("clauses-panel");
  light(nodes.filter(({ file }) => file === state.law.source));
  update({ lit: { cell, supports: nodes.flatMap(({ supports }) => supports ?? []) } });
}

function close() {
  [subject, $("why").hidden] = [null, true];
  light([]);
  update({ lit: null });
}

const walk = (node) => [node, ...node.premises.flatMap(walk)];

// Geometry and counting start folded, unless they lead to live cells.
const isTelling = (node) =>
  node.kind !== "case" && walk(node).some(({ file, supports }) => supports || file === state.law.source);

function branch(node) {
  const { kind, goal, holds, clause, file, line, bindings, note, premises } = node;
  const values = Object.entries(bindings ?? {}).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  const where = file && (file === state.law.source ? `line ${line}` : `${file}:${line}`);
  const label = [
    element("span", { className: holds ? "yes" : "no" }, holds ? "✓" : "✗"),
    { case: values.join(", "), attempt: "tried" }[kind] ?? goal,
    element("small", {}, [REMARKS[kind], where, note].filter(Boolean).join(", ")),
  ];
  const title = [clause, ...values].filter(Boolean).join("\n");
  if (!premises.length) return element("li", { title }, ...label);
  const tree = [element("summary", { title }, ...label), element("ul", {}, ...premises.map(branch))];
  return element("li", {}, element("details", { open: isTelling(node) }, ...tree));
}
