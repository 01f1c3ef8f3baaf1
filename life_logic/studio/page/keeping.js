// This tab's world, into the browser's storage and back.

import { look, showAll } from "./camera.js";
import { busyWith } from "./dom.js";
import { begin } from "./gallery.js";
import { captionOf } from "./legend.js";
import { ask } from "./link.js";
import { say } from "./messages.js";
import { freeName, withoutNumber } from "./names.js";
import { stopFor } from "./player.js";
import { noteTrouble, trouble } from "./safety.js";
import { itemOf, set, settings } from "./settings.js";
import { emit, on, state } from "./state.js";
import { loadTexts, newText, putText, retryTexts } from "./texts.js";
import { dropIfNeverRevisited, entries, entryOf, markAsOpen, openIds, pieces, put, recordOf } from "./worlds.js";

const MARK_EVERY = 1000; // milliseconds between notes of how far a run has got

const LOST = {
  restored: "The world that was on show could not be kept. This is the last one that was.",
  opening: "The world that was on show could not be kept. This is the pattern that the studio started with.",
};
const QUIETLY = { isQuiet: true };

/** What is in the text fields: { clauses, question, helpers }. It is stored with the world. */
export const typed = {};

// The version on show, with the server's last record of it. A restarted server is given it from here.
let [entry, record] = [null, null];
let isOwn = false; // whether this tab's next edit goes on in the same row
let isRevisited = false; // whether the version was in the storage before this tab came to it
let written = null; // the record that the browser has
let [hasConnected, lastMarked, keeping] = [false, 0, Promise.resolve()];

export const openVersion = () => ({ entry, record });

/** Find this tab's world; for a new tab, the one last edited. */
export async function findWorld() {
  await loadTexts();
  const [migrated, found] = [await migrate(), await entries()];
  const deleted = new Set((await pieces()).filter(({ isDeleted }) => isDeleted).map(({ id }) => id));
  const own = [settings.entry, settings.lastStored].map((id) => found.find((one) => one.id === id)).find(Boolean);
  entry = migrated?.entry ?? own ?? found.find(({ piece }) => !deleted.has(piece));
  record = migrated?.record ?? (entry && (await recordOf(entry)));
  // Two tabs may show one version, each in a generation and with texts of its own.
  if (own && own.id === settings.entry) entry = { ...entry, ...settings.progress };
  // A duplicated tab has the settings of the first, which is still open.
  isOwn = Boolean(own && settings.isOwn) && !(await openIds()).includes(own.id);
  isRevisited = true;
  if (entry) markAsOpen(entry.id);
  Object.assign(typed, entry?.typed);
}

export function startKeeping() {
  on("kept", (kept) => {
    const isEdit = kept.record?.work.edition !== entry?.id && kept.isByTheUser;
    if (isEdit) noteTrouble({ editsOnTheirWay: trouble.editsOnTheirWay + 1 });
    const caption = captionOf(state.simulation);
    keeping = busyWith(keeping.then(() => keep({ ...kept, caption })).catch(reportError));
    if (isEdit) keeping.then(() => noteTrouble({ editsOnTheirWay: trouble.editsOnTheirWay - 1 }));
  });
  on("status", () => Date.now() - lastMarked > MARK_EVERY && mark());
  addEventListener("focus", loadTexts);
  addEventListener("pagehide", () => {
    if (state.simulation) set({ view: state.view });
    mark();
  });
}

/** A new server knows nothing of this tab, so it is given what has been kept. */
export function greet({ hasOpening }) {
  const isInMemory = hasConnected && !trouble.isTooLarge;
  const isLost = settings.isUnkept && !isInMemory;
  const isToOpen = hasOpening && !hasConnected && !settings.entry;
  if (hasConnected) noteProgress();
  hasConnected = true;
  const generation = isToOpen ? null : entry?.generation;
  const restored = record ? restore(entry, record, { generation }, QUIETLY) : ask("keep", {}, QUIETLY);
  const view = record && !isLost && (settings.view ?? entry.view);
  if (!isInMemory) restored.then(() => (view ? look(view) : showAll()));
  // What was restored is then one Undo away. What was lost may well be the command line's pattern.
  const opened = (isToOpen || isLost) && begin("opening", {}, QUIETLY);
  if (isLost) opened.then((result) => say(result?.hasOpened ? LOST.opening : LOST.restored));
}

/** Open a version from the list. It stays as it is, and an edit begins another row. */
export async function reopen(other) {
  const kept = await recordOf(other);
  if (!kept) return say("That version is no longer there.", { isError: true });
  const result = await stopFor(() => restore(other, kept, { canBeUndone: true, generation: other.generation }));
  if (!result) return;
  if (other.view) look(other.view);
  else showAll();
  await keeping;
  [isOwn, isRevisited] = [false, true];
  type({ clauses: null, ...other.typed, ...(result.refusedClauses && { clauses: result.refusedClauses }) });
  emit("reopened");
}

async function restore({ id }, kept, fields, options) {
  const result = await ask("restore", { kept, edition: id, ...fields }, options);
  if (result?.refusedClauses) {
    typed.clauses = result.refusedClauses;
    emit("reopened");
  }
  return result;
}

/** Note what a text field holds now. That counts as an edit. */
export function type(changes) {
  Object.assign(typed, changes);
  if (!entry) return;
  if (isOwn) entry = { ...entry, edited: Date.now() };
  store();
}

export async function retry() {
  await retryTexts();
  if (trouble.isRefused) await store();
}

async function keep(kept) {
  noteTrouble({ isTooLarge: !kept.record });
  if (!kept.record) return;
  const [last, isAnother] = [entry, kept.record.work.edition !== entry?.id];
  if (isAnother) await turnTo(kept);
  [entry, record] = [{ ...entry, thumbnail: kept.thumbnail ?? entry.thumbnail }, kept.record];
  const isStored = await store();
  if (isStored && isAnother && last && kept.redundant === last.id) await dropIfNeverRevisited(last.id);
  if (isAnother) emit("worlds");
}

/** Find or make the entry of the version that has come on show. */
async function turnTo(kept) {
  const { work, is_blank: isBlank } = kept.record;
  const stored = await entryOf(work.edition);
  // Opening a tab is no edit, and nor is reopening.
  const edited = kept.isByTheUser ? Math.max(Date.now(), (entry?.edited ?? 0) + 1) : (stored?.edited ?? (entry?.edited ?? 0) + 1);
  if (stored) {
    [isOwn, entry] = [isOwn && stored.piece === entry.piece, { ...stored, edited }];
  } else {
    const goesOn = isOwn && work.id === record.work.id;
    const { piece, title } = goesOn ? entry : { piece: crypto.randomUUID(), title: await titleFor(kept.record) };
    const facts = { caption: kept.caption, isEdited: work.is_edited, isBlank, edited };
    [isOwn, entry] = [true, { id: work.edition, piece, title, ...facts }];
  }
  isRevisited = Boolean(stored);
  markAsOpen(entry.id);
}

/** Work that branches off from a row is named after that row. */
async function titleFor({ work, is_blank: isBlank }) {
  if (isBlank) return work.title;
  const others = await pieces();
  const origin = work.is_edited && !entry?.isBlank && others.find(({ id }) => id === entry?.piece);
  return freeName(origin ? withoutNumber(origin.name) : work.title, others.map(({ name }) => name));
}

/** The generation is enough to derive the present again, however large it has grown. */
function noteProgress() {
  if (state.status?.edition === entry.id) entry = { ...entry, ...state.status.exactly, view: state.view };
}

function mark() {
  lastMarked = Date.now();
  const hasMoved = state.status?.edition === entry?.id && state.status.exactly.generation !== entry.generation;
  if (entry && hasMoved && !trouble.isRefused) store();
}

async function store() {
  noteProgress();
  entry = { ...entry, typed };
  const { id, generation } = entry;
  const stored = put(entry, record === written ? null : record, { isRevisited });
  written = record;
  set({ entry: id, isOwn, progress: { generation, typed } });
  const isStored = await stored;
  if (isStored) set({ lastStored: id });
  else written = null;
  noteTrouble({ isRefused: !isStored });
  return isStored;
}

// Version 0.1.0 kept one item in localStorage, and a copy for each open tab in sessionStorage:
// { kept, view, panel, drafts, unapplied }. Each becomes an entry, and its drafts become texts.

const KEY = "life-logic";

/** Resolves to the world that this tab is to open, if it comes from there: { entry, record }. */
async function migrate() {
  const [shared, own] = [itemOf("localStorage", KEY), itemOf("sessionStorage", KEY)];
  const last = shared && (await moved(shared, "localStorage"));
  if (!own) return last?.isStored ? null : last;
  const tabs = await moved(own, "sessionStorage");
  set({ entry: tabs.entry.id, view: own.view, panel: own.panel });
  return tabs;
}

/** The item goes only once all of it has been stored anew. */
async function moved({ kept, view, drafts, unapplied }, store) {
  const [id, now] = [`0.1.0 ${await digestOf({ kept, unapplied })}`, Date.now()];
  const others = (await pieces()).filter((piece) => piece.id !== id).map(({ name }) => name);
  const [title, typed] = [freeName("Drawing", others), { clauses: unapplied }];
  const entry = { id, piece: id, title, isEdited: true, isBlank: !kept, edited: now, view, typed };
  const programs = [kept?.program, ...(drafts ?? [])].map((text, age) =>
    newText("program", text, { id: `${id} ${age}`, isUsed: age === 0, edited: now - age }),
  );
  const writes = [put(entry, kept), ...programs.filter(({ text }) => text).map(putText)];
  const isStored = (await Promise.all(writes)).every(Boolean);
  if (isStored) window[store].removeItem(KEY);
  return { entry, record: kept, isStored };
}

/** The same for the same item, so that moving it twice makes one entry. */
async function digestOf(value) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(value)));
  return new BigUint64Array(digest)[0].toString(16);
}
