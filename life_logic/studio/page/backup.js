// Save all and Load all: everything that this browser keeps, as one JSON file.

import { all, write } from "./database.js";
import { busyWith, counted, download } from "./dom.js";
import { openVersion } from "./keeping.js";
import { say } from "./messages.js";
import { freeName, withoutNumber } from "./names.js";
import { emit } from "./state.js";
import { allTexts, loadTexts, newText } from "./texts.js";
import { pieces } from "./worlds.js";

const [FORMAT, VERSION] = ["life-logic studio", 1];
const START = `{"format":"${FORMAT}"`;

const isText = (value) => typeof value === "string";
const isTime = (value) => Number.isFinite(value) && Math.abs(value) < 8e15;
const isOptional = (isRight, value) => value === undefined || value === null || isRight(value);
const isPicture = ({ grid, rows }) => isText(grid) && Array.isArray(rows) && rows.every(isText);
const isView = ({ x, y, size }) => [x, y, size].every(Number.isFinite);

// What the page relies on in each item. The server checks a record when it is reopened.
const IS_SOUND = {
  worlds: ({ piece, title, edited, thumbnail, view, typed }) =>
    [piece, title].every(isText) && isTime(edited) && isOptional(isPicture, thumbnail) &&
    isOptional(isView, view) && Object.values(typed ?? {}).every((text) => isOptional(isText, text)),
  records: ({ record }) => Boolean(record),
  labels: ({ name, deleted }) => (name === undefined || isText(name)) && isOptional(isTime, deleted),
  texts: ({ kind, text, edited }) => isText(kind) && isText(text) && isTime(edited),
};

export const isABackup = async (blob) => (await blob.slice(0, START.length).text().catch(() => "")) === START;

/** It has the world on show and the latest texts even if the storage had no room for them. */
export async function saveAll() {
  await loadTexts();
  const [worlds, records, labels] = await Promise.all(["worlds", "records", "labels"].map(all));
  const { entry, record } = openVersion();
  if (record && !worlds.some(({ id }) => id === entry.id)) {
    worlds.push(entry);
    records.push({ id: entry.id, record });
  }
  const file = JSON.stringify({ format: FORMAT, version: VERSION, worlds, records, labels, texts: allTexts() });
  download(file, `life-logic-studio-${new Date().toISOString().slice(0, 10)}.json`);
}

/** It adds what is not here yet, and replaces nothing. */
export async function loadAll(file) {
  const saved = await busyWith(file.text()).then(JSON.parse).catch(() => null);
  const fault = faultOf(saved);
  if (fault) return say(`${file.name} ${fault} Nothing was loaded.`, { isError: true });
  const added = await whatIsNew(saved);
  const isStored = await write((stores) => {
    for (const [name, items] of Object.entries(added)) items.forEach((item) => stores[name].put(item));
  });
  if (!isStored) {
    return say("The browser's storage has no room for that, so nothing was loaded.", { isError: true });
  }
  await loadTexts();
  emit("worlds");
  const rows = new Set(added.worlds.filter(({ isBlank }) => !isBlank).map(({ piece }) => piece));
  const texts = new Set(added.texts.map(({ text }) => text));
  const rest = "What was there is unchanged, and what you had deleted is still under Deleted.";
  say(`Added ${counted(rows.size, "world")} and ${counted(texts.size, "text")} to Kept. ${rest}`);
}

function faultOf(saved) {
  if (saved?.format !== FORMAT) return "is not a whole file from Save all. To open a pattern, use File.";
  if (saved.version > VERSION) return "comes from a newer life-logic. Load it there.";
  for (const [name, isSound] of Object.entries(IS_SOUND)) {
    const isWhole = Array.isArray(saved[name]) && saved[name].every((item) => isText(item?.id) && isSound(item));
    if (!isWhole) return `is damaged, in its ${name}. Save all again where it came from.`;
  }
  return null;
}

/** A row that is here keeps its name, and stays deleted or not. A new one gets a name that is free. */
async function labelsOfNewRows(saved) {
  const names = new Map((await pieces()).map(({ id, name }) => [id, name]));
  const [theirs, labels] = [new Map(saved.labels.map((label) => [label.id, label])), []];
  const taken = new Set(names.values());
  for (const { piece: id, title, isBlank } of saved.worlds) {
    if (isBlank || names.has(id)) continue;
    const wanted = theirs.get(id)?.name ?? title;
    const name = taken.has(wanted) ? freeName(withoutNumber(wanted), taken) : wanted;
    names.set(id, name);
    taken.add(name);
    labels.push({ ...theirs.get(id), id, name });
  }
  return labels;
}

async function whatIsNew(saved) {
  const byId = (items) => new Map(items.map((item) => [item.id, item]));
  const [worlds, texts] = (await Promise.all(["worlds", "texts"].map(all))).map(byId);
  const isKept = ({ kind, text }) => [...texts.values()].some((one) => one.kind === kind && one.text === text);
  // A draft may have been typed on since, under the same id.
  const copyOf = ({ id, kind, text, ...rest }) => newText(kind, text, rest);
  const isNew = ({ id }) => !worlds.has(id);
  return {
    worlds: saved.worlds.filter(isNew),
    records: saved.records.filter(isNew),
    labels: await labelsOfNewRows(saved),
    texts: saved.texts.filter((one) => !isKept(one)).map(copyOf),
  };
}
