// Brings the database up to the present version. If any of it fails, the browser undoes it all.

import { freeName } from "./names.js";

export function upgrade(transaction, oldVersion, stores) {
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
