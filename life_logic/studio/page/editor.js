// A field for clauses. Its text shows through from a backdrop, which is coloured and can be marked.

import { tokensByLine } from "./colouring.js";
import { element } from "./dom.js";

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
export const faultsOf = ({ message, faults }) => (faults.length ? faults : [{ place: null, cause: message }]);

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
