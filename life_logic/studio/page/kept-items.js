// Worlds and texts, in the one form that the Kept panel lists:
// { id, name, details, isDeleted, open, mark, stamp }. `stamp` changes with anything that is shown.

import { editProgram } from "./clauses.js";
import { counted } from "./dom.js";
import { openVersion, reopen } from "./keeping.js";
import { read } from "./link.js";
import { editQuestion } from "./questions.js";
import { showPanel } from "./tabs.js";
import { markText } from "./texts.js";
import { addThumbnail, openIds, pieces, recordOf, relabel } from "./worlds.js";

const TIME = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

/** A world also has `thumbnail`, `rename`, and its `earlier` versions. One that is open cannot be deleted. */
export async function worldItems() {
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

export function textItem(entry) {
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
