// Building blocks. Text only ever goes in as text, so nothing in a file can become markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Like replaceChildren, but a child that is the same as before stays, and needs no new layout. */
export function updateChildren(parent, children) {
  const before = [...parent.children];
  children.forEach((child, index) => {
    if (!before[index]) parent.append(child);
    else if (!before[index].isEqualNode(child)) before[index].replaceWith(child);
  });
  for (const spare of before.slice(children.length)) spare.remove();
}

export function onSubmit(id, action) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** Hand the user a file. */
export function download(content, name) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** Give a canvas one pixel for each of the screen's, and return a context in CSS pixels. */
export function sharpContext(canvas, like = canvas) {
  const [width, height] = [like.clientWidth, like.clientHeight].map((side) =>
    Math.max(1, Math.round(side * devicePixelRatio)),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return context;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Whether keys and pastes are this element's own, as a text field's are. */
export const takesText = (target) =>
  Boolean(target.closest?.("textarea, [contenteditable], input:not([type=range], [type=checkbox], [type=file])"));

/** A table's head and body. A row is { values }, with any properties for its element. */
export function fillTable(table, headings, rows) {
  const cells = (tag, values) => values.map((value) => element(tag, {}, value));
  const body = rows.map(({ values, ...properties }) => element("tr", properties, ...cells("td", values)));
  table.replaceChildren(
    element("thead", {}, element("tr", {}, ...cells("th", headings))),
    element("tbody", {}, ...body),
  );
}

/** Resolves to null if the blob cannot be read. */
export function base64Of(blob) {
  const reading = new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.error ? null : (reader.result.split("base64,")[1] ?? ""));
    reader.readAsDataURL(blob);
  });
  return busyWith(reading);
}

// Whether the page is waiting for anything, as aria-busy tells a screen reader.

const reasons = new Set(["server"]);

export function setBusy(reason, isBusy) {
  if (isBusy) reasons.add(reason);
  else reasons.delete(reason);
  document.body.ariaBusy = reasons.size > 0;
}

/** The same promise, with the page busy until it settles. */
export function busyWith(promise) {
  setBusy(promise, true);
  return promise.finally(() => setBusy(promise, false));
}
