// Shortcuts. A button's key is in its data-key attribute.

import { $ } from "./dom.js";

const SAME_KEY = { "=": "+", _: "-" };

export function startKeys() {
  const buttons = new Map([...document.querySelectorAll("[data-key]")].map((one) => [one.dataset.key, one]));
  for (const [key, button] of buttons) {
    button.title = `${button.ariaLabel ?? button.textContent} (${key.toUpperCase()})`;
  }
  // After a click, Space should start the run and not press that button again.
  addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
  addEventListener("keydown", (event) => {
    const button = document.querySelector("dialog[open]") ? null : buttonFor(event, buttons);
    if (!button || button.closest(".note[hidden]")) return;
    event.preventDefault();
    button.click();
  });
}

function buttonFor({ key, target, ctrlKey, metaKey, altKey, shiftKey }, buttons) {
  const letter = SAME_KEY[key] ?? key.toLowerCase();
  if (key === "Escape") return ["cancel", "placed", "dismiss"].map($).find((one) => !one.closest("[hidden]"));
  if (key === " " && target.closest("input[type=number], input[type=range]")) return $("play");
  if (target.closest("textarea, input:not([type=range], [type=checkbox], [type=file])")) return null;
  if ((ctrlKey || metaKey) && !altKey) return { z: $(shiftKey ? "redo" : "undo"), y: $("redo") }[letter];
  if (target.closest("select")) return null;
  if (key === " ") return target.closest("button, input, summary") ? null : $("play");
  return altKey && /^\w$/.test(letter) ? null : buttons.get(letter);
}
