// The census: the objects that the world on show, or the selection, settles into.

import { $, fillTable } from "./dom.js";
import { read } from "./link.js";
import { on, state } from "./state.js";

let edition = null; // it names its generation, so it holds while the run goes on, until an edit

export function startCensus() {
  $("take-census").onclick = take;
  on("status", () => ($("census").hidden = edition !== state.status.edition));
}

async function take() {
  const found = await read("census", { ofTheSelection: state.tool === "select" }, { yields: true });
  if (found?.edition !== state.status.edition) return;
  edition = found.edition;
  $("census-summary").textContent = found.summary;
  fillTable($("census-table"), ["Object", "Count", "apgcode"], found.objects.map((values) => ({ values })));
  $("census-table").hidden = !found.objects.length;
  $("census").hidden = false;
  $("census").scrollIntoView({ block: "nearest" });
}
