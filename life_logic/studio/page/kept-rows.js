// One row of the Kept panel. See kept-items.js for what an item has.

import { counted, element } from "./dom.js";
import { sketch } from "./sketch.js";

const unfolded = new Set(); // the rows whose earlier versions are on show

export function rowOf(item, { onDelete, onChange }) {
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
