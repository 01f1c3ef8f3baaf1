// The Kept panel: the worlds and programs in this browser, to reopen or delete.

import { editProgram } from "./clauses.js";
import { $, counted, element } from "./dom.js";
import { openId, reopen, retry } from "./keeping.js";
import { on } from "./state.js";
import { showPanel } from "./tabs.js";
import { loadTexts, removeText, texts } from "./texts.js";
import { distinct, entries, openIds, remove } from "./worlds.js";

let listed = ""; // so that a run does not rebuild the list under the pointer

export function startKept() {
  on("panel", (id) => id === "kept-panel" && loadTexts());
  on("worlds", list);
  on("texts", list);
}

async function list() {
  if ($("kept-panel").hidden) return;
  const [found, open, programs] = [await entries(), await openIds(), texts("program")];
  const copiesOf = (entry) => found.filter(({ edition }) => edition === entry.edition);
  const worlds = distinct(found).map((entry) => {
    const ids = copiesOf(entry).map(({ id }) => id);
    const where = ids.includes(openId()) ? "open here" : ids.some((id) => open.includes(id)) && "open in another tab";
    return { entry, where };
  });
  const contents = JSON.stringify([worlds.map(({ entry, where }) => [entry.edition, where]), programs]);
  if (contents === listed) return;
  listed = contents;
  $("kept-worlds").replaceChildren(...worlds.map(({ entry, where }) => world(entry, where, copiesOf(entry))));
  $("kept-programs").replaceChildren(...programs.map(program));
}

function world(entry, where, copies) {
  const { title, isEdited, caption, population, generation, edited } = entry;
  const size = population && `population ${population} in generation ${generation}`;
  const details = [caption, where ? null : size, `${isEdited ? "edited" : "opened"} ${timeOf(edited)}`, where];
  return row(title, details, () => reopen(entry), !where && (() => remove(copies)));
}

function program(entry) {
  const lines = entry.text.trim().split("\n");
  const open = () => {
    editProgram(entry.text);
    showPanel("clauses-panel");
  };
  return row(lines[0], [counted(lines.length, "line"), timeOf(entry.edited)], open, () => removeText(entry));
}

const timeOf = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

function row(title, details, open, discard) {
  const deleter = element("button", { ariaLabel: `Delete ${title}`, disabled: !discard }, "Delete");
  // There is no way back from this, so it takes a second click.
  deleter.onclick = async () => {
    if (deleter.textContent === "Delete") return deleter.replaceChildren("Sure?");
    await discard();
    await retry();
    list();
  };
  return element(
    "li",
    {},
    element("b", { title }, title),
    element("button", { ariaLabel: `Reopen ${title}`, onclick: open }, "Reopen"),
    deleter,
    element("p", { className: "hint" }, details.filter(Boolean).join(" · ")),
  );
}
