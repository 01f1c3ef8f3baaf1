// Building blocks. Text only ever goes in as text, so nothing in a file can become markup.

import { busyWith } from "./busy.js";

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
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
