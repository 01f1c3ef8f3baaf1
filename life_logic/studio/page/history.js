// Undo and Redo for the fields of one panel. The browser's own would forget all whenever the page
// puts another text there, as Revert does.

import { on, state } from "./state.js";

const PAUSE = 1000; // milliseconds without a key, after which typing makes another step

// How to undo each text that a button or a menu has replaced, while nothing else has happened since.
let replacements = [];
let edition = null;

on("status", () => {
  if (edition !== state.status.edition) [replacements, edition] = [[], state.status.edition];
});

/** For Ctrl+Z outside the fields. Tells whether there was such a text. */
export function undoReplacement() {
  const undo = replacements.pop();
  undo?.();
  return Boolean(undo);
}

/** `onRestore` is called when Undo or Redo has changed the fields. */
export function historyOf(fields, onRestore) {
  const [past, future] = [[], []];
  const snapshot = () => fields.map(({ value, selectionStart, selectionEnd }) => [value, selectionStart, selectionEnd]);
  let typing = { kind: null, until: 0 };

  function addStep() {
    past.push(snapshot());
    future.length = 0;
    typing = { kind: null, until: 0 };
  }

  function travel(from, to) {
    if (!from.length) return;
    to.push(snapshot());
    from.pop().forEach(([value, start, end], index) => {
      fields[index].value = value;
      fields[index].setSelectionRange(start, end);
    });
    typing = { kind: null, until: 0 };
    onRestore();
  }

  function goBackOrForth(event, isBack) {
    event.preventDefault();
    replacements = [];
    if (isBack) travel(past, future);
    else travel(future, past);
  }

  /** To be called before a field's text changes by a key. */
  function beforeTyping(field, kind) {
    const goesOn = kind === typing.kind && Date.now() < typing.until && field.selectionStart === field.selectionEnd;
    if (!goesOn) addStep();
    [typing, replacements] = [{ kind, until: Date.now() + PAUSE }, []];
  }

  for (const field of fields) {
    field.addEventListener("keydown", (event) => {
      const letter = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
      if (letter === "z" || letter === "y") goBackOrForth(event, letter === "z" && !event.shiftKey);
    });
    field.addEventListener("beforeinput", (event) => {
      if (event.inputType.startsWith("history")) goBackOrForth(event, event.inputType === "historyUndo");
      else beforeTyping(field, event.inputType);
    });
  }

  /** Put other texts into the fields. `isAsked` if that is what the user has just asked for. */
  function replace(values, { isAsked = false } = {}) {
    if (fields.every(({ value }, index) => value === values[index])) return;
    if (isAsked || fields.some(({ value }) => value)) addStep();
    if (isAsked) replacements.push(() => travel(past, future));
    fields.forEach((field, index) => (field.value = values[index]));
  }

  return { replace, beforeTyping };
}
