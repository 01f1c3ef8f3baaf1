// Shortcuts. A button's key is in its data-key attribute.

import { $, takesText } from "./dom.js";
import { undoReplacement } from "./history.js";

const SAME_KEY = { "=": "+", _: "-", Backspace: "delete" };
const WITH_CONTROL = { z: "undo", y: "redo", a: "select-all", c: "copy", x: "cut" };

export function startKeys() {
  const buttons = new Map([...document.querySelectorAll("[data-key]")].map((one) => [one.dataset.key, one]));
  for (const [key, button] of buttons) {
    button.title = `${button.ariaLabel ?? button.textContent} (${key[0].toUpperCase()}${key.slice(1)})`;
  }
  // After a click, Space should start the run and not press that button again.
  addEventListener("click", ({ detail, target }) => {
    const button = detail && target.closest("button");
    if (!button || button !== document.activeElement) return;
    if (button.closest("#panel")) $("panel").focus({ preventScroll: true });
    else button.blur();
  });
  addEventListener("keydown", (event) => {
    const button = document.querySelector("dialog[open]") ? null : buttonFor(event, buttons);
    if (!button || !isOffered(button)) return;
    event.preventDefault();
    if (button.id !== "undo" || !undoReplacement()) button.click();
  });
}

// Those over the board come and go. Selecting all is how to get to the others.
const isOffered = (button) => button.id === "select-all" || !button.closest("#stage [hidden]");

function buttonFor({ key, target, ctrlKey, metaKey, altKey, shiftKey }, buttons) {
  const letter = SAME_KEY[key] ?? key.toLowerCase();
  if (key === "Escape") return ["cancel", "done", "dismiss"].map($).find(isOffered);
  if (key === " " && target.closest("input[type=number], input[type=range], #target")) return $("play");
  if (takesText(target)) return null;
  if ((ctrlKey || metaKey) && !altKey) {
    if (letter === "c" && !getSelection().isCollapsed) return null; // some of the page's own text
    return $(letter === "z" && shiftKey ? "redo" : WITH_CONTROL[letter]);
  }
  if (target.closest("select")) return null;
  if (key === " ") return target.closest("button, input, summary") ? null : $("play");
  // In a panel, a letter is more likely to be meant for a field that has lost the focus.
  if (target.closest("#panel") && key !== "Delete") return null;
  return altKey && /^\w$/.test(letter) ? null : buttons.get(letter);
}
