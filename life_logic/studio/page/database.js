// The browser's database. Unlike localStorage, it has room for millions of cells.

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

/** Do some work on the stores, wholly or not at all. It may return a request, for its result. */
async function transact(mode, work) {
  const transaction = (await connected()).transaction(STORES, mode);
  const request = work(Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)])));
  transaction.commit(); // at once, so that closing the tab cannot cut it short
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request?.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Where the browser allows no storage, it holds nothing. */
export const all = (store) => transact("readonly", (stores) => stores[store].getAll()).catch(() => []);

export const one = (store, id) => transact("readonly", (stores) => stores[store].get(id)).catch(() => null);

/** Tells whether the browser took the changes. */
export const write = (work) =>
  transact("readwrite", work).then(
    () => true,
    () => false,
  );
