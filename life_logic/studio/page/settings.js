// What one tab remembers across a reload: which entry it has open, its view and its panel.

const KEY = "life-logic-tab";

/** An item of sessionStorage or localStorage, which the browser may refuse to give. */
export function itemOf(store, key) {
  try {
    return JSON.parse(window[store].getItem(key));
  } catch {
    return null;
  }
}

export const settings = itemOf("sessionStorage", KEY) ?? {};

export function set(changes) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(Object.assign(settings, changes)));
  } catch {
    // Then a reload starts from the world last edited, as a new tab does.
  }
}
