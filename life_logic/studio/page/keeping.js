// This tab's world, into the browser's storage and back. It says truly what is kept, and what not.

import { look, showAll } from "./camera.js";
import { $ } from "./dom.js";
import { begin } from "./gallery.js";
import { captionOf } from "./legend.js";
import { ask } from "./link.js";
import { say } from "./messages.js";
import { migrate } from "./migration.js";
import { stopFor } from "./player.js";
import { set, settings } from "./settings.js";
import { emit, on, state } from "./state.js";
import { areTextsStored, loadTexts, retryTexts } from "./texts.js";
import { claim, entries, prune, put, recordOf } from "./worlds.js";

const MARK_EVERY = 1000; // milliseconds between notes of how far a run has got

const WARNINGS = {
  tooLarge: "This world is too large to keep, so a reload would lose it. Export it under File.",
  refused:
    "The browser's storage is full or switched off, so a reload would lose your latest work. " +
    "Export it under File, or delete something under Kept.",
};
const OFFLINE = {
  kept: "Your drawing is kept, and comes back when life-logic studio runs again.",
  tooLarge: "This world was too large to keep, and goes with it. Earlier ones are under Kept.",
  refused: "Keep this tab open: it has the only copy of your work, until life-logic studio runs again.",
};
const LOST = {
  restored: "The world that was on show could not be kept. This is the last one that was.",
  opening: "The world that was on show could not be kept. This is the command line's pattern.",
};
const QUIETLY = { isQuiet: true };

/** What is in the text fields: { clauses, question, helpers }. It is stored with the world. */
export const typed = {};

// The server's last record, with its entry. A restarted server is given it from here.
let [entry, record] = [null, null];
let [isOwn, isTooLarge, isRefused, hasConnected, lastMarked] = [false, false, false, false, 0];
let written = null; // the record that the browser has

const trouble = () => (isTooLarge && "tooLarge") || ((isRefused || !areTextsStored()) && "refused");
export const openId = () => entry?.id;

/** Find this tab's world; for a new tab, the one last edited. */
export async function findWorld() {
  await loadTexts();
  const [migrated, found] = [await migrate(), await entries()];
  const own = [settings.entry, settings.lastStored].map((id) => found.find((one) => one.id === id)).find(Boolean);
  entry = migrated?.entry ?? own ?? found[0];
  record = migrated?.record ?? (entry && (await recordOf(entry)));
  // A duplicated tab has the settings of the first, but not its lock.
  isOwn = Boolean(own) && record?.version > 1 && (await claim(own.id));
  Object.assign(typed, entry?.typed);
}

export function startKeeping() {
  on("kept", keep);
  on("stored", warn);
  on("status", () => Date.now() - lastMarked > MARK_EVERY && mark());
  on("offline", () => ($("offline-kept").textContent = OFFLINE[trouble() || "kept"]));
  addEventListener("focus", loadTexts);
  addEventListener("beforeunload", (event) => trouble() && event.preventDefault());
  addEventListener("pagehide", () => {
    if (state.law) set({ view: state.view });
    mark();
  });
}

/** A new server knows nothing of this tab, so it is given what has been kept. */
export function greet({ hasOpening }) {
  const isInMemory = hasConnected && !isTooLarge;
  const isLost = settings.isUnkept && !isInMemory;
  const isToOpen = hasOpening && !hasConnected && !settings.entry;
  if (hasConnected) noteProgress();
  hasConnected = true;
  const fields = { kept: record, asCopy: !isOwn, generation: isToOpen ? null : entry?.generation };
  const restored = record ? ask("restore", fields, QUIETLY) : ask("keep", {}, QUIETLY);
  const view = record && !isLost && (settings.view ?? entry.view);
  if (!isInMemory) restored.then(() => (view ? look(view) : showAll()));
  // What was restored is then one Undo away. What was lost may well be the command line's pattern.
  const opened = (isToOpen || isLost) && begin("opening", {}, QUIETLY);
  if (isLost) opened.then((result) => say(result?.hasOpened ? LOST.opening : LOST.restored));
}

/** Open an entry of the list. This tab then works on a copy of it. */
export async function reopen(other) {
  const kept = await recordOf(other);
  if (!kept) return say("That world has been deleted.", { isError: true });
  const fields = { kept, asCopy: true, canBeUndone: true, generation: other.generation };
  if (!(await stopFor(() => ask("restore", fields)))) return;
  if (other.view) look(other.view);
  else showAll();
  type({ clauses: null, ...other.typed });
  emit("reopened");
}

/** Note what a text field holds now. That counts as an edit. */
export function type(changes) {
  Object.assign(typed, changes);
  if (!isOwn) return;
  entry = { ...entry, typed, edited: Date.now() };
  store();
}

export async function retry() {
  await retryTexts();
  if (isRefused) await store();
}

async function keep(newRecord) {
  isTooLarge = !newRecord;
  if (isTooLarge) return warn();
  const { id, edition, title, is_edited: isEdited } = newRecord.work;
  // Running is no edit, and nor is opening a tab.
  const isEdit = isOwn && edition !== entry.edition;
  const [edited, isNew] = [isEdit ? Date.now() : (entry?.edited ?? 0), id !== entry?.id];
  const [isBlank, caption] = [newRecord.is_blank, captionOf(state.law)];
  entry = { id, edition, title, caption, isEdited, isBlank, edited, typed };
  [record, isOwn] = [newRecord, true];
  claim(id);
  if ((await store()) && isNew) await prune();
  emit("worlds");
}

/** The generation is enough to derive the present again, however large it has grown. */
function noteProgress() {
  if (!isOwn || state.status.edition !== entry.edition) return;
  entry = { ...entry, ...state.status.exactly, view: state.view };
}

function mark() {
  lastMarked = Date.now();
  if (isOwn && !isRefused && state.status.exactly.generation !== entry.generation) store();
}

async function store() {
  noteProgress();
  const { id } = entry;
  const stored = put(entry, record === written ? null : record);
  written = record;
  set({ entry: id });
  isRefused = !(await stored);
  if (isRefused) written = null;
  else set({ lastStored: id });
  warn();
  return !isRefused;
}

function warn() {
  $("unkept").textContent = WARNINGS[trouble()] ?? "";
  $("unkept").hidden = !trouble();
  set({ isUnkept: isTooLarge || isRefused });
}
