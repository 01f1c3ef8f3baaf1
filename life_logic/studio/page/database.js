// The browser's database. Unlike localStorage, it has room for millions of cells.

import { busyWith } from "./busy.js";

const [NAME, VERSION] = ["life-logic", 1];

// worlds: what the list shows of each. records: their cells and programs. texts: clauses as typed.
const STORES = ["worlds", "records", "texts"];

let connection = null;

function connected() {
  connection ??= new Promise((resolve, reject) => {
    const request = indexedDB.open(NAME, VERSION);
    request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name, { keyPath: "id" }));
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      request.result.onclose = () => (connection = null); // the site's data was cleared
      resolve(request.result);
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
export const write = (change) => busyWith(committed(change));

async function committed(change) {
  try {
    const transaction = (await connected()).transaction(STORES, "readwrite");
    change(Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)])));
    transaction.commit(); // at once, so that closing the tab cannot cut it short
    return await new Promise((resolve) => {
      transaction.oncomplete = () => resolve(true);
      transaction.onabort = () => resolve(false);
    });
  } catch {
    return false;
  }
}
