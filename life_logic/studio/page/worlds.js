// The worlds that the browser keeps. Each is an entry for the list, and the server's record.
// A tab writes only the entries that it made, and holds a lock on the one that it has open.

import { busyWith } from "./busy.js";
import { all, one, write } from "./database.js";

const [MOST_EDITED, MOST_ONLY_OPENED] = [30, 10];

const latestFirst = (a, b) => b.edited - a.edited || b.written - a.written;

/** Every entry, the last edited first. */
export const entries = async () => (await all("worlds")).sort(latestFirst);

/** The entries worth listing: no empty boards, and of several copies only the latest. */
export function distinct(some) {
  const isFirst = (entry) => entry === some.find(({ edition }) => edition === entry.edition);
  return some.filter((entry) => isFirst(entry) && !entry.isBlank);
}

export const recordOf = async ({ id }) => (await one("records", id))?.record;

/** Store an entry, with its record if that is new. Tells whether the browser had room. */
export function put(entry, record) {
  return write(({ worlds, records }) => {
    worlds.put({ ...entry, written: Date.now() });
    if (record) records.put({ id: entry.id, record });
  });
}

export function remove(unwanted) {
  return write(({ worlds, records }) => {
    for (const { id } of unwanted) [worlds, records].forEach((store) => store.delete(id));
  });
}

/** Drop the oldest. Those that were only opened count apart, so browsing pushes out no drawing. */
export async function prune() {
  const [open, found] = [await openIds(), await entries()];
  const shelf = (isEdited) => distinct(found).filter((entry) => entry.isEdited === isEdited);
  const wanted = [found[0], ...shelf(true).slice(0, MOST_EDITED), ...shelf(false).slice(0, MOST_ONLY_OPENED)];
  return remove(found.filter((entry) => !wanted.includes(entry) && !open.includes(entry.id)));
}

/** The entries that some tab has open. */
export const openIds = async () =>
  (await busyWith(navigator.locks.query()).catch(() => null))?.held.map(({ name }) => name) ?? [];

let [heldId, release] = [null, () => {}];

/** Have this entry open, and no other. Tells whether it could, or another tab has it. */
export function claim(id) {
  if (id === heldId) return Promise.resolve(true);
  release();
  heldId = id;
  const untilReleased = new Promise((resolve) => (release = resolve));
  return new Promise((resolve) => {
    const hold = (lock) => {
      resolve(Boolean(lock));
      return untilReleased;
    };
    navigator.locks.request(id, { ifAvailable: true }, hold).catch(() => resolve(false));
  });
}
