// The census: the objects that the world on show, or the selection, settles into.

import { $, fillTable } from "./dom.js";
import { read } from "./link.js";
import { resultOf } from "./results.js";
import { state } from "./state.js";

// It names its generation, so it holds while the run goes on.
const census = resultOf(
  () => [state.status.edition, state.tool === "select" ? state.status.selection : null],
  () => ($("census").hidden = true),
);

export function startCensus() {
  $("take-census").onclick = take;
}

async function take() {
  const found = await census.of(() => read("census", { ofTheSelection: state.tool === "select" }, { yields: true }));
  if (!found) return;
  $("census-summary").textContent = found.summary;
  fillTable($("census-table"), ["Object", "Count", "apgcode"], found.objects.map((values) => ({ values })));
  $("census-table").hidden = !found.objects.length;
  $("census").hidden = false;
  $("census").scrollIntoView({ block: "nearest" });
}
