// Says truly what is kept and what is not, and holds the tab open while it has the only copy.

import { $, busyWith } from "./dom.js";
import { hasUnansweredEdit } from "./link.js";
import { set } from "./settings.js";
import { on } from "./state.js";
import { areTextsStored } from "./texts.js";

const WARNINGS = {
  tooLarge: "This world is too large to keep, so a reload would lose it. Export it under File.",
  refused:
    "The browser's storage is full or switched off, so a reload would lose your latest work. " +
    "Under Kept, Save all, or delete something for good.",
};
const OFFLINE = {
  kept: "Your drawing is kept, and can be edited again once the server is back.",
  unanswered: "Your last change is not kept yet. Leave this tab open until the server is back.",
  tooLarge: "This world was too large to keep, and goes with it. Earlier ones are under Kept.",
  refused: "Leave this tab open until the server is back: it has the only copy of your work.",
};

export const trouble = { isTooLarge: false, isRefused: false, editsOnTheirWay: 0 };

const unkept = () => (trouble.isTooLarge && "tooLarge") || ((trouble.isRefused || !areTextsStored()) && "refused");

let persistence = null;

export function startSafety() {
  on("stored", warn);
  on("offline", warn);
  on("worlds", askForPersistence);
  addEventListener("beforeunload", (event) => {
    if (unkept() || hasUnansweredEdit() || trouble.editsOnTheirWay) event.preventDefault();
  });
}

export function noteTrouble(changes) {
  Object.assign(trouble, changes);
  warn();
}

function warn() {
  $("unkept").textContent = WARNINGS[unkept()] ?? "";
  $("unkept").hidden = !unkept();
  $("offline-kept").textContent = OFFLINE[unkept() || (hasUnansweredEdit() ? "unanswered" : "kept")];
  set({ isUnkept: trouble.isTooLarge || trouble.isRefused });
}

/** Otherwise a browser may clear the storage when its disk is short. Some ask the user, so it waits for one. */
function askForPersistence() {
  if (navigator.userActivation?.hasBeenActive === false) return;
  persistence ??= navigator.storage?.persist?.().catch(() => false);
}

export async function isPersistent() {
  if (!navigator.storage?.persisted) return false;
  return busyWith(navigator.storage.persisted()).catch(() => false);
}
