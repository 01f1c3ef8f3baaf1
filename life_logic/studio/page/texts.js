// The texts that the browser keeps: programs, helpers and questions, as drafted and as put to use.
// A tab changes only the draft that it is typing.

import { all, write } from "./database.js";
import { emit } from "./state.js";

const MOST_OFFERED = 20; // in a menu; Kept lists them all
const MOST_CORRECTED = 24; // characters; to take away more is to begin another draft

let known = new Map(); // by id
const refused = new Set(); // the ids of those that the browser had no room for

export const areTextsStored = () => refused.size === 0;
export const allTexts = () => [...known.values()];

/** Catch up with the other tabs. */
export async function loadTexts() {
  const [asked, stored] = [Date.now(), await all("texts")];
  const onlyHere = allTexts().filter(({ id, edited }) => refused.has(id) || edited >= asked);
  known = new Map([...stored, ...onlyHere].map((entry) => [entry.id, entry]));
  emit("texts");
}

/** The texts of some kinds, each once, the latest first. One is deleted if all its copies are. */
export function texts(...kinds) {
  const some = allTexts().filter(({ kind }) => kinds.includes(kind)).sort((a, b) => b.edited - a.edited);
  return [...Map.groupBy(some, ({ kind, text }) => `${kind} ${text}`).values()].map((copies) => ({
    ...copies[0],
    isDeleted: copies.every(({ isDeleted }) => isDeleted),
    copies,
  }));
}

export const latestTexts = (kind) => texts(kind).filter(({ isDeleted }) => !isDeleted).slice(0, MOST_OFFERED);

export const newText = (kind, text, changes = {}) =>
  ({ id: crypto.randomUUID(), kind, text, isUsed: false, edited: Date.now(), ...changes });

export async function putText(entry) {
  known.set(entry.id, entry);
  const isStored = await write((stores) => stores.texts.put(entry));
  if (isStored) refused.delete(entry.id);
  else refused.add(entry.id);
  emit("stored");
  return isStored;
}

/** Keep a text that has been applied or asked with. Typing never changes such a one. */
export function keepAsUsed(kind, text) {
  const isKept = allTexts().some((one) => one.kind === kind && one.text === text && one.isUsed && !one.isDeleted);
  if (text.trim() && !isKept) putText(newText(kind, text, { isUsed: true }));
}

/** Delete a text, or bring it back. Tells whether the browser took that. */
export async function markText({ copies }, isDeleted) {
  const isStored = await write((stores) => copies.forEach((copy) => stores.texts.put({ ...copy, isDeleted })));
  await loadTexts();
  return isStored;
}

/** Delete some texts for good. */
export async function purgeTexts(unwanted) {
  const ids = unwanted.flatMap(({ copies }) => copies.map(({ id }) => id));
  await write((stores) => ids.forEach((id) => stores.texts.delete(id)));
  for (const id of ids) [known, refused].forEach((collection) => collection.delete(id));
  emit("texts");
  emit("stored");
}

export const retryTexts = () => Promise.all([...refused].map((id) => putText(known.get(id))));

/**
 * Keep what is typed into a field. Tells how to have the next key start another draft.
 * A draft that loses more than a few words stays as it was at its fullest.
 */
export function keepDrafts(kind, field) {
  const isMuch = (characters, text) => characters > Math.min(text.length / 2, MOST_CORRECTED);
  let [id, fullest, isRubbingOut, lastLength] = [null, "", false, 0];
  const startAnother = () => ([id, fullest] = [null, ""]);
  field.addEventListener("beforeinput", () => {
    if (isMuch(field.selectionEnd - field.selectionStart, field.value)) startAnother();
  });
  field.addEventListener("input", () => {
    const { value } = field;
    if (isRubbingOut && value.length < lastLength) {
      lastLength = value.length;
      return; // what is left is part of a draft that is kept
    }
    [isRubbingOut, lastLength] = [fullest.trim() && isMuch(fullest.length - value.length, fullest), value.length];
    if (isRubbingOut) {
      putText(newText(kind, fullest, { id }));
      startAnother();
      return;
    }
    id ??= crypto.randomUUID();
    if (value.length >= fullest.length) fullest = value;
    if (value.trim()) putText(newText(kind, value, { id }));
  });
  return startAnother;
}
