// A field for clauses. Its text shows through from a backdrop, which is coloured and can be marked.

import { element, updateChildren } from "./dom.js";
import { historyOf } from "./history.js";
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
  updateChildren(backdropOf(field), lines);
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

// Splits clauses into tokens to colour, in either syntax. It is for the eye: the server reads them.

const STRING = String.raw`"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const CODE = {
  string: STRING,
  variable: String.raw`[\p{Lu}_][\p{L}\p{N}_]*`,
  operator: String.raw`<=(?=\s|\()|:-|->|\\\+|[&~;]|\b(?:is|mod|rem|div|in|not)\b`,
  relation: String.raw`\p{L}[\p{L}\p{N}_]*(?=[(\[])`,
  word: String.raw`\p{L}[\p{L}\p{N}_]*`,
  number: String.raw`\d+`,
  plain: String.raw`\s+|.`,
};

function grammar(remark) {
  const kinds = Object.entries({ remark, ...CODE });
  return new RegExp(kinds.map(([kind, form]) => `(?<${kind}>${form})`).join("|"), "gu");
}

// They differ in their comments: in pyDatalog's syntax, % is arithmetic.
const [PYDATALOG, PROLOG] = [grammar("#.*"), grammar(String.raw`%.*|/\*[\s\S]*?\*/`)];
const looksLikeProlog = (text) => /:-|^\s*%|^\s*\/\*|\)\.(\s|$)/m.test(text.replace(/#.*/g, ""));

/** For each line, its tokens: { kind, text }. */
function tokensByLine(text) {
  const lines = [[]];
  for (const { groups, 0: token } of text.matchAll(looksLikeProlog(text) ? PROLOG : PYDATALOG)) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined);
    token.split("\n").forEach((part, index) => {
      if (index) lines.push([]);
      if (part) lines.at(-1).push({ kind, text: part });
    });
  }
  return lines;
}

// Tab indents, and Enter keeps the indent. Esc and then Tab leaves the field.

const INDENT = "    ";

/** `history` is the field's own. An Enter that another handler has taken is left alone. */
function startIndenting(field, history) {
  let [mayLeave, hasHadAKey] = [false, false];

  function write(text, from, to, kind) {
    history.beforeTyping(field, kind);
    field.setRangeText(text, from, to, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
    const line = field.value.slice(0, field.selectionEnd).split("\n").length;
    field.previousElementSibling.children[line - 1]?.scrollIntoView({ block: "nearest" });
  }

  function newLine() {
    const { value, selectionStart: start, selectionEnd: end } = field;
    const [indent] = value.slice(startOfLine(value, start), start).match(/^[ \t]*/);
    write(`\n${indent}`, start, end, "new line");
  }

  /** Tells whether there was anything to do. */
  function shift(isOutwards) {
    const { value, selectionStart: start, selectionEnd: end } = field;
    if (!isOutwards && !value.slice(start, end).includes("\n")) {
      write(INDENT, start, end, "indent");
      return true;
    }
    const first = startOfLine(value, start);
    const last = end > start && value[end - 1] === "\n" ? end - 1 : `${value}\n`.indexOf("\n", end);
    const lines = value.slice(first, last);
    const shifted = isOutwards ? lines.replace(/^( {1,4}|\t)/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
    if (shifted === lines) return false;
    write(shifted, first, last, "indent");
    const caret = Math.max(first, start + shifted.length - lines.length);
    if (start === end) field.setSelectionRange(caret, caret);
    else field.setSelectionRange(first, first + shifted.length);
    return true;
  }

  field.ariaDescription = "Tab indents. To leave the field, press Escape and then Tab.";
  field.addEventListener("blur", () => ([mayLeave, hasHadAKey] = [false, false]));
  // Whoever has only just tabbed into the field may be on the way to another control.
  field.addEventListener("keyup", ({ key }) => key === "Tab" && !hasHadAKey && (mayLeave = true));
  field.addEventListener("keydown", (event) => {
    if (event.key === "Shift") return;
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.defaultPrevented);
    if (isPlain && event.key === "Tab" && !mayLeave && shift(event.shiftKey)) event.preventDefault();
    if (isPlain && event.key === "Enter") {
      event.preventDefault();
      newLine();
    }
    [mayLeave, hasHadAKey] = [event.key === "Escape", true];
  });
}

const startOfLine = (text, at) => (at ? text.lastIndexOf("\n", at - 1) + 1 : 0);
