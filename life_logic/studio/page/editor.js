// A field for clauses. Its text shows through from a backdrop, which is coloured and can be marked.

import { tokensByLine } from "./colouring.js";
import { element } from "./dom.js";
import { historyOf } from "./history.js";
import { startIndenting } from "./indenting.js";
import { checkResults } from "./results.js";

/**
 * Give a panel's fields their keys, and one history. `onReplace` is called when Undo has changed
 * them. Returns how to put other texts into them, as a step of that history.
 */
export function startEditing(fields, onReplace) {
  const history = historyOf(fields, () => {
    checkResults();
    onReplace();
  });
  for (const field of fields) startIndenting(field, history);
  return (values, options) => {
    history.replace(values, options);
    checkResults();
  };
}

/** Draw a field's backdrop. `classOf` may give a line a class, by its number. */
export function redraw(field, faults = [], classOf = () => "") {
  const lines = tokensByLine(field.value).map((tokens, index) => {
    const fault = faults.find(({ place }) => place?.line === index + 1);
    const mark = fault && (fault.isWarning ? "warned" : "faulty");
    const className = ["line", classOf(index + 1), mark].filter(Boolean).join(" ");
    if (!fault) return element("div", { className }, ...spans(tokens));
    const [from, to] = [fault.place.column - 1, fault.place.column - 1 + fault.place.width];
    const underlined = element("u", {}, ...spans(tokens, from, to));
    return element("div", { className }, ...spans(tokens, 0, from), underlined, ...spans(tokens, to));
  });
  backdropOf(field).replaceChildren(...lines);
}

export const backdropOf = (field) => field.previousElementSibling;

/** The part of a line's tokens between two columns. */
function spans(tokens, from = 0, to = Infinity) {
  const made = [];
  let start = 0;
  for (const { kind, text } of tokens) {
    const part = text.slice(Math.max(0, from - start), Math.max(0, to - start));
    if (part) made.push(["plain", "word"].includes(kind) ? part : element("span", { className: kind }, part));
    start += text.length;
  }
  return made;
}

/** A refusal's faults. One with no place in a text is a fault all the same. */
export function faultsOf({ message, faults }) {
  if (!faults.length) return [{ place: null, cause: message }];
  return faults.map((fault) => (fault.place.line ? fault : { ...fault, place: null, cause: fault.sentence }));
}

/** An item for a list of faults. A click on it selects its place in the field. */
export function faultItem(field, { place, cause, mend, isWarning }, lineName = "Line") {
  const onclick = () => {
    const above = field.value.split("\n", (place?.line ?? 1) - 1);
    const start = above.reduce((sum, each) => sum + each.length + 1, (place?.column ?? 1) - 1);
    field.focus();
    field.setSelectionRange(start, start + (place?.width ?? 0));
    backdropOf(field).children[above.length]?.scrollIntoView({ block: "nearest" });
  };
  const label = `${isWarning ? "Warning, line" : lineName} ${place?.line}: `;
  const words = place ? [element("b", {}, label), `${cause}. ${mend}`] : [cause];
  return element("li", {}, element("button", { className: isWarning ? "warning" : "", onclick }, ...words));
}
