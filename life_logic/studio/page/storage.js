// What survives a reload. A tab's own copy comes first; a new tab starts from the last edited.

const KEY = "life-logic";
const STORES = ["sessionStorage", "localStorage"];

function read(store) {
  try {
    return JSON.parse(window[store].getItem(KEY));
  } catch {
    return null;
  }
}

const own = read(STORES[0]);

export const isNewTab = !own;

/** kept: the server's record of the worlds and the program. drafts: the clauses as typed. */
export const stored = own ?? read(STORES[1]) ?? {};

/** Store some changes, and tell if the browser had room for them. */
export function store(changes, stores = STORES) {
  const text = JSON.stringify(Object.assign(stored, changes));
  try {
    for (const each of stores) window[each].setItem(KEY, text);
    return true;
  } catch {
    return false;
  }
}

/** Store what is no edit. It stays with this tab, so that it cannot replace another's later work. */
export const storeForThisTab = (changes) => store(changes, STORES.slice(0, 1));
