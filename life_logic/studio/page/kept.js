// The Kept panel: the worlds and texts in this browser, to find, reopen, rename and delete.

import { loadAll, saveAll } from "./backup.js";
import { busyWith } from "./busy.js";
import { $, counted } from "./dom.js";
import { retry } from "./keeping.js";
import { textItem, worldItems } from "./kept-items.js";
import { rowOf } from "./kept-rows.js";
import { isPersistent } from "./safety.js";
import { on } from "./state.js";
import { loadTexts, purgeTexts, texts } from "./texts.js";
import { purge } from "./worlds.js";

const PAGE = 30; // rows of a list, until more are asked for
const LISTS = ["kept-worlds", "kept-programs", "kept-questions", "kept-deleted"];

const shown = new Map(); // how many rows each list may have
const justDeleted = new Set(); // these keep their rows, with Undo, until the panel is left
let deleted = [];
let listed = ""; // so that a run does not rebuild the lists under the pointer

const pause = () => new Promise((resolve) => setTimeout(resolve, 50));

export function startKept() {
  on("panel", (id) => {
    justDeleted.clear();
    if (id === "kept-panel") loadTexts();
  });
  on("worlds", list);
  on("texts", list);
  $("kept-search").oninput = list;
  for (const id of LISTS) {
    $(id).nextElementSibling.onclick = () => {
      shown.set(id, (shown.get(id) ?? PAGE) + 2 * PAGE);
      list();
    };
  }
  $("save-all").onclick = saveAll;
  $("load-all").onclick = () => $("load-file").click();
  $("load-file").onchange = async () => {
    if ($("load-file").files.length) await loadAll($("load-file").files[0]);
    $("load-file").value = "";
  };
  $("purge").onclick = () => deleteForGood(deleted, `Delete ${counted(deleted.length, "item")} for good?`);
  $("kept-address").textContent = location.origin;
}

async function list() {
  if ($("kept-panel").hidden) return;
  const [worlds, persists] = await Promise.all([worldItems(), isPersistent()]);
  const [programs, questions] = [texts("program").map(textItem), texts("question", "helpers").map(textItem)];
  const everything = [...worlds, ...programs, ...questions];
  const words = $("kept-search").value.toLowerCase();
  const isWanted = ({ name, text = "" }) => `${name}\n${text}`.toLowerCase().includes(words);
  deleted = everything.filter((item) => item.isDeleted && isWanted(item));
  $("kept-empty").hidden = everything.length > 0;
  $("kept-fragile").hidden = persists || !everything.length;
  $("deleted").hidden = !deleted.length;
  $("deleted-count").textContent = deleted.length;
  const inItsPlace = ({ id, isDeleted }) => !isDeleted || justDeleted.has(id);
  const lists = [worlds, programs, questions].map((items) => items.filter(inItsPlace));
  fill([...lists, deleted].map((items) => items.filter(isWanted)));
}

function fill(lists) {
  const pages = lists.map((items, index) => items.slice(0, shown.get(LISTS[index]) ?? PAGE));
  const contents = JSON.stringify([lists.map(({ length }) => length), pages.flat().map(({ stamp }) => stamp)]);
  if (contents === listed || document.activeElement?.isContentEditable) return;
  // A button that is replaced while it is held down would never be clicked.
  if ($("kept-panel").querySelector("li :active")) return void busyWith(pause().then(list));
  listed = contents;
  LISTS.forEach((id, index) => {
    const [more, left] = [$(id).nextElementSibling, lists[index].length - pages[index].length];
    $(id).replaceChildren(...pages[index].map((item) => rowOf(item, { onDelete, onChange: list })));
    Object.assign(more, { hidden: !left, textContent: `Show more (${left.toLocaleString("en")} left)` });
  });
}

async function onDelete(item) {
  justDeleted.add(item.id);
  if (!(await item.mark(true))) {
    await deleteForGood([item], `The storage is too full to undo this. Delete ${item.name} for good?`);
  }
  list();
}

async function deleteForGood(items, question) {
  if (!confirm(question)) return;
  await purge(items.filter(({ versions }) => versions));
  await purgeTexts(items.filter(({ copies }) => copies));
  await retry();
  list();
}
