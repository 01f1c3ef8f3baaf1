// The Kept panel: the worlds and texts in this browser, to find, reopen, rename and delete.

import { loadAll, saveAll } from "./backup.js";
import { editProgram } from "./clauses.js";
import { $, busyWith, counted, element } from "./dom.js";
import { openVersion, reopen, retry } from "./keeping.js";
import { read } from "./link.js";
import { editQuestion } from "./questions.js";
import { isPersistent } from "./safety.js";
import { sketch } from "./sketch.js";
import { on } from "./state.js";
import { showPanel } from "./tabs.js";
import { loadTexts, markText, purgeTexts, texts } from "./texts.js";
import { addThumbnail, openIds, pieces, purge, recordOf, relabel } from "./worlds.js";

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

// Worlds and texts, in the one form that the Kept panel lists:
// { id, name, details, isDeleted, open, mark, stamp }. `stamp` changes with anything that is shown.

const TIME = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

/** A world also has `thumbnail`, `rename`, and its `earlier` versions. One that is open cannot be deleted. */
async function worldItems() {
  const [found, open] = [await pieces(), new Set(await openIds())];
  return found.map((piece) => {
    const [latest, ...earlier] = piece.versions;
    const ids = piece.versions.map(({ id }) => id);
    const isHere = ids.includes(openVersion().entry?.id);
    const where = isHere ? "open here" : ids.some((id) => open.has(id)) && "open in another tab";
    return {
      ...piece,
      ...version(latest, where),
      isOpen: Boolean(where),
      isDeleted: piece.isDeleted && !where,
      earlier: earlier.map((entry) => version(entry)),
      rename: (name) => relabel(piece.id, { name }),
      mark: (isDeleted) => relabel(piece.id, { deleted: isDeleted ? Math.max(Date.now(), latest.edited) : -1 }),
      stamp: [ids[0], ids.length, piece.name, piece.isDeleted, where, where || latest.generation],
    };
  });
}

function version(entry, where) {
  const details = () => {
    const { isEdited, caption, population, generation, edited } = entry;
    const size = population && !where && `population ${population} in generation ${generation}`;
    return [caption, size, `${isEdited ? "edited" : "opened"} ${TIME.format(edited)}`, where];
  };
  return { details, thumbnail: () => thumbnailOf(entry), open: () => reopen(entry) };
}

/** What an earlier release kept has no picture until it is first listed. */
async function thumbnailOf(entry) {
  if (entry.thumbnail) return entry.thumbnail;
  const found = await read("thumbnail", { kept: await recordOf(entry) }, { isQuiet: true, refused: () => {} });
  if (found) addThumbnail(entry.id, { grid: found.grid, rows: found.rows });
  return found;
}

function textItem(entry) {
  const { id, kind, text, edited, isDeleted } = entry;
  const lines = text.trim().split("\n");
  const open = () => {
    if (kind === "program") editProgram(text);
    else editQuestion({ [kind]: text });
    showPanel(kind === "program" ? "clauses-panel" : "ask-panel");
  };
  return {
    ...entry,
    name: lines[0],
    details: () => [kind === "question" ? kind : counted(lines.length, "line"), TIME.format(edited)],
    open,
    mark: (isNowDeleted) => markText(entry, isNowDeleted),
    stamp: [id, edited, isDeleted],
  };
}

// One row of the Kept panel.

const unfolded = new Set(); // the rows whose earlier versions are on show

function rowOf(item, { onDelete, onChange }) {
  const { name, isDeleted } = item;
  const undo = () => item.mark(false).then(onChange);
  const buttons = isDeleted
    ? [element("span", { className: "hint" }, "Deleted"), button("Undo", `deleting ${name}`, undo)]
    : [button("Reopen", name, item.open), button("Delete", name, () => onDelete(item), item.isOpen)];
  return element(
    "li",
    { className: isDeleted ? "deleted" : "" },
    ...(item.thumbnail ? [picture(item)] : []),
    item.rename && !isDeleted ? nameField(item, onChange) : element("b", { title: name }, name),
    ...buttons,
    detailsOf(item),
    ...(item.earlier?.length && !isDeleted ? [earlierVersions(item)] : []),
  );
}

/** The second click of a double click would fall on whatever has taken the button's place. */
function button(verb, what, action, disabled = false) {
  const onclick = ({ detail }) => detail < 2 && action();
  return element("button", { ariaLabel: `${verb} ${what}`, onclick, disabled }, verb);
}

const detailsOf = (item) => element("p", { className: "hint" }, item.details().filter(Boolean).join(" · "));

function picture(item) {
  const frame = element("span", { className: "thumbnail" });
  item.thumbnail().then((found) => {
    if (!found?.rows.length) return;
    const cells = found.rows.flatMap((row, y) => [...row].flatMap((bit, x) => (bit === "1" ? [[x, y]] : [])));
    frame.append(sketch(found.grid, { cells }, 1.2));
  });
  return frame;
}

function nameField({ name, rename }, onChange) {
  const field = element("b", { contentEditable: "plaintext-only", role: "textbox", spellcheck: false }, name);
  Object.assign(field, { ariaLabel: `Name of ${name}`, title: "Click to rename" });
  const typed = () => field.textContent.replace(/\s+/g, " ").trim() || name;
  field.oninput = () => rename(typed());
  field.onkeydown = (event) => {
    if (!["Enter", "Escape"].includes(event.key) || event.isComposing) return;
    event.preventDefault();
    if (event.key === "Escape") {
      field.textContent = name;
      rename(name);
    }
    field.closest("#panel").focus();
  };
  field.onblur = () => {
    field.textContent = typed();
    onChange();
  };
  return field;
}

function earlierVersions({ id, name, earlier }) {
  const list = element("ul");
  const fold = element("details", {}, element("summary", {}, counted(earlier.length, "earlier version")), list);
  const row = (version, index) => {
    const reopener = button("Reopen", `version ${earlier.length - index} of ${name}`, version.open);
    return element("li", {}, picture(version), detailsOf(version), reopener);
  };
  fold.ontoggle = () => {
    if (fold.open) unfolded.add(id);
    else unfolded.delete(id);
    list.replaceChildren(...(fold.open ? earlier.map(row) : []));
  };
  fold.open = unfolded.has(id);
  return fold;
}
