// The browser's database. Unlike localStorage, it has room for millions of cells.

import { busyWith } from "./dom.js";
import { say } from "./messages.js";
import { freeName } from "./names.js";

const [NAME, VERSION] = ["life-logic", 2];

// worlds: what the list shows of each version. records: its cells and program. pins: the versions
// that somebody came back to. labels: each piece of work's name, and whether it is deleted.
// texts: clauses and questions as typed.
const STORES = ["worlds", "records", "pins", "labels", "texts"];

let connection = null;

function connected() {
  connection ??= new Promise((resolve, reject) => {
    const request = indexedDB.open(NAME, VERSION);
    request.onupgradeneeded = ({ oldVersion }) => upgrade(request.transaction, oldVersion, STORES);
    request.onblocked = () => {
      const holds = () => request.readyState === "pending";
      say("An older studio is open in another tab. Close or reload that, and this one starts.", { holds });
    };
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      const database = request.result;
      // The site's data is being cleared, or a newer studio has opened.
      database.onclose = database.onversionchange = () => {
        database.close();
        connection = null;
      };
      resolve(database);
    };
  });
  return connection;
}

async function read(store, asking) {
  const request = asking((await connected()).transaction(store).objectStore(store));
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

// Where the browser allows no storage, it holds nothing.
export const all = (store) => busyWith(read(store, (entries) => entries.getAll())).catch(() => []);
export const one = (store, id) => busyWith(read(store, (entries) => entries.get(id))).catch(() => null);

/** Make some changes to the stores, wholly or not at all. Tells whether the browser took them. */
export function write(change) {
  return inATransaction((stores, transaction) => {
    change(stores);
    transaction.commit(); // at once, so that closing the tab cannot cut it short
  });
}

/** The same, after a look at one item. No other tab can write in between. */
export function writeAfterReading(store, id, change) {
  return inATransaction((stores) => {
    stores[store].get(id).onsuccess = ({ target }) => change(stores, target.result);
  });
}

const inATransaction = (work) => busyWith(committed(work).catch(() => false));

async function committed(work) {
  const transaction = (await connected()).transaction(STORES, "readwrite");
  work(Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)])), transaction);
  return new Promise((resolve) => {
    transaction.oncomplete = () => resolve(true);
    transaction.onabort = () => resolve(false);
  });
}

// Brings the database up to the present version. If any of it fails, the browser undoes it all.

function upgrade(transaction, oldVersion, stores) {
  const database = transaction.db;
  for (const name of stores) {
    if (!database.objectStoreNames.contains(name)) database.createObjectStore(name, { keyPath: "id" });
  }
  if (oldVersion === 1) intoPiecesOfWork(transaction.objectStore("worlds"));
}

/** Version 1 had an entry for each tab's copy of a world. Copies of one edition become one row. */
function intoPiecesOfWork(worlds) {
  worlds.getAll().onsuccess = ({ target }) => {
    const titles = new Map();
    for (const { edition, ...entry } of target.result.sort((a, b) => a.edited - b.edited)) {
      if (!entry.isBlank && !titles.has(edition)) titles.set(edition, freeName(entry.title, titles.values()));
      worlds.put({ ...entry, piece: edition, title: titles.get(edition) ?? entry.title });
    }
  };
}
