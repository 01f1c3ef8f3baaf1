// The worlds that the browser keeps. Each version is an entry for the list, and the server's record.
// The versions of one piece of work make one row.
//
// An edit never changes a stored version: it adds another. A version leaves the storage in two ways
// only: `dropIfNeverRevisited`, for one that the next edit made redundant, and `purge`.

import { all, one, write, writeAfterReading } from "./database.js";
import { busyWith } from "./dom.js";

const latestFirst = (a, b) => b.edited - a.edited;

/** Every version, the last edited first. */
export const entries = async () => (await all("worlds")).sort(latestFirst);
export const entryOf = (id) => one("worlds", id);
export const recordOf = async ({ id }) => (await one("records", id))?.record;

/** Each piece of work, the last edited first: { id, name, isDeleted, versions }. Empty boards are none. */
export async function pieces() {
  const [found, labels] = await Promise.all([entries(), all("labels")]);
  const labelOf = new Map(labels.map((label) => [label.id, label]));
  const byPiece = Map.groupBy(found.filter(({ isBlank }) => !isBlank), ({ piece }) => piece);
  return [...byPiece].map(([id, versions]) => {
    const { name = versions[0].title, deleted = -1 } = labelOf.get(id) ?? {};
    // Work that Undo has brought back since is not deleted.
    return { id, name, isDeleted: deleted >= versions[0].edited, versions };
  });
}

/** Store a version, with its record if that is new. Tells whether the browser had room. */
export function put(entry, record, { isRevisited = false } = {}) {
  return write(({ worlds, records, pins }) => {
    worlds.put(entry);
    if (record) records.put({ id: entry.id, record });
    if (isRevisited) pins.put({ id: entry.id });
  });
}

/** A version that any tab has reopened, or come back to, stays for good. */
export function dropIfNeverRevisited(id) {
  return writeAfterReading("pins", id, ({ worlds, records }, pin) => {
    if (!pin) [worlds, records].forEach((store) => store.delete(id));
  });
}

export function addThumbnail(id, thumbnail) {
  return writeAfterReading("worlds", id, ({ worlds }, entry) => entry && worlds.put({ ...entry, thumbnail }));
}

/** Give a piece of work a `name`, or say when it was `deleted`. */
export function relabel(id, changes) {
  return writeAfterReading("labels", id, ({ labels }, label) => labels.put({ ...label, id, ...changes }));
}

/** Delete some pieces of work for good. */
export function purge(unwanted) {
  return write(({ worlds, records, pins, labels }) => {
    for (const piece of unwanted) {
      labels.delete(piece.id);
      for (const { id } of piece.versions) [worlds, records, pins].forEach((store) => store.delete(id));
    }
  });
}

/** The versions that tabs have open, each as often as it is. */
export const openIds = async () =>
  (await busyWith(navigator.locks.query()).catch(() => null))?.held.map(({ name }) => name) ?? [];

let release = () => {};

/** Let other tabs see that this one has a version open, and no other. */
export function markAsOpen(id) {
  release();
  const untilReleased = new Promise((resolve) => (release = resolve));
  navigator.locks.request(id, { mode: "shared" }, () => untilReleased).catch(() => {});
}
