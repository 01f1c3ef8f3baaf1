// Version 0.1.0 kept one item in localStorage, and a copy for each open tab in sessionStorage:
// { kept, view, panel, drafts, unapplied }. Each becomes an entry, and its drafts become texts.

import { freeName } from "./names.js";
import { itemOf, set } from "./settings.js";
import { newText, putText } from "./texts.js";
import { pieces, put } from "./worlds.js";

const KEY = "life-logic";

/** Resolves to the world that this tab is to open, if it comes from there: { entry, record }. */
export async function migrate() {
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
