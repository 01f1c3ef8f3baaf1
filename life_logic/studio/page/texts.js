// The clauses that the browser keeps: programs and helpers, as drafted and as put to use.
// A tab changes only the draft that it is typing.

import { all, write } from "./database.js";
import { emit } from "./state.js";

const MOST = 20; // of each kind, as drafts, and as many again that were used

let known = [];
const refused = new Set(); // the ids of those that the browser had no room for

export const areTextsStored = () => refused.size === 0;

/** Catch up with the other tabs. */
export async function loadTexts() {
  const [asked, stored] = [Date.now(), await all("texts")];
  const onlyHere = known.filter(({ id, edited }) => refused.has(id) || edited >= asked);
  known = [...onlyHere, ...stored.filter(({ id }) => !onlyHere.some((entry) => entry.id === id))];
  emit("texts");
}

/** The texts of a kind, each once, the latest first. */
export function texts(kind) {
  const some = known.filter((entry) => entry.kind === kind).sort((a, b) => b.edited - a.edited);
  return some.filter((entry) => entry === some.find(({ text }) => text === entry.text));
}

export const newText = (kind, text, changes = {}) =>
  ({ id: crypto.randomUUID(), kind, text, isUsed: false, edited: Date.now(), ...changes });

export async function putText(entry) {
  const isAlike = ({ kind, isUsed }) => kind === entry.kind && isUsed === entry.isUsed;
  const others = known.filter((other) => isAlike(other) && other.id !== entry.id);
  const oldest = others.sort((a, b) => b.edited - a.edited).slice(MOST - 1);
  known = [entry, ...known.filter((other) => other.id !== entry.id && !oldest.includes(other))];
  const isStored = await write((stores) => {
    stores.texts.put(entry);
    for (const { id } of oldest) stores.texts.delete(id);
  });
  for (const { id } of [entry, ...oldest]) refused.delete(id);
  if (!isStored) refused.add(entry.id);
  emit("stored");
  return isStored;
}

/** Keep a text that has been applied or asked with. Typing never changes such a one. */
export function keepAsUsed(kind, text) {
  const isKept = known.some((entry) => entry.kind === kind && entry.isUsed && entry.text === text);
  if (text.trim() && !isKept) putText(newText(kind, text, { isUsed: true }));
}

export async function removeText({ kind, text }) {
  const unwanted = known.filter((entry) => entry.kind === kind && entry.text === text);
  await write((stores) => unwanted.forEach(({ id }) => stores.texts.delete(id)));
  for (const { id } of unwanted) refused.delete(id);
  known = known.filter((entry) => !unwanted.includes(entry));
  emit("texts");
}

export const retryTexts = () => Promise.all(known.filter(({ id }) => refused.has(id)).map(putText));

/** Keep what is typed into a field. Tells how to have the next key start another draft. */
export function keepDrafts(kind, field) {
  let id = null;
  const startAnother = () => (id = null);
  field.addEventListener("beforeinput", () => {
    const replacesMost = 2 * (field.selectionEnd - field.selectionStart) > field.value.length;
    if (replacesMost) startAnother();
  });
  field.addEventListener("input", () => {
    id ??= crypto.randomUUID();
    if (field.value.trim()) putText(newText(kind, field.value, { id }));
  });
  return startAnother;
}
