// Tab indents, and Enter keeps the indent. Esc and then Tab leaves the field.

const INDENT = "    ";

/** `history` is the field's own. An Enter that another handler has taken is left alone. */
export function startIndenting(field, history) {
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
