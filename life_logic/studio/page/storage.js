// What survives a reload. A tab's own copy comes first; a new tab starts from the latest of any.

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

/** kept: the server's record of the worlds and the program. draft: the clauses as last typed. */
export const stored = own ?? read(STORES[1]) ?? {};

/** Store some changes, and tell if the browser had room for them. */
export function store(changes) {
  const text = JSON.stringify(Object.assign(stored, changes));
  try {
    for (const each of STORES) window[each].setItem(KEY, text);
    return true;
  } catch {
    return false;
  }
}
