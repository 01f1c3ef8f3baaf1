// The File panel, and dropping and pasting.

import { $, element, onSubmit, say } from "./dom.js";
import { begin } from "./gallery.js";
import { ask } from "./link.js";
import { state } from "./state.js";

export function startFiles({ formats, readers, uploadBytes }) {
  async function bringIn(blob, name = blob.name) {
    if (blob.size > uploadBytes) {
      const mend = "Gzip it, or name it on the command line: life-logic studio FILE.";
      return say(`${name} is over the limit of ${uploadBytes >> 20} MB. ${mend}`, true);
    }
    const data = await base64Of(blob);
    if (data === null) return say(`Cannot read ${name}. Is it a folder?`, true);
    return begin("import", { name, data, from: $("read-as").value });
  }

  function takeFrom(event, transfer, name) {
    const text = transfer.getData("text/plain");
    if (!transfer.files.length && (!text || event.target.closest?.("textarea, input"))) return;
    event.preventDefault();
    if (transfer.files.length) bringIn(transfer.files[0]);
    else bringIn(new Blob([text]), name);
  }

  $("file").onchange = async () => {
    if ($("file").files.length) await bringIn($("file").files[0]);
    $("file").value = "";
  };
  onSubmit("paste-form", () => bringIn(new Blob([$("pasted").value]), "the text"));
  addEventListener("paste", (event) => takeFrom(event, event.clipboardData, "the pasted text"));
  addEventListener("drop", (event) => takeFrom(event, event.dataTransfer, "the dropped text"));
  addEventListener("dragover", (event) => event.preventDefault());
  $("read-as").append(...readers.map((name) => new Option(name)));
  $("format").append(...Object.keys(formats).map((name) => new Option(`${name} (${formats[name]})`, name)));
  onSubmit("export-form", () => download($("which").value, $("format").value, formats[$("format").value]));
}

function base64Of(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.error ? null : (reader.result.split("base64,")[1] ?? ""));
    reader.readAsDataURL(blob);
  });
}

async function download(which, format, suffix) {
  say();
  const result = await ask("export", { which, format }, { keep: false });
  if (!result) return;
  const { about, generation } = state.status;
  const stem = about.name.replace(/[^\p{L}\p{N}]+/gu, "_").slice(0, 60) || "pattern";
  const bytes = Uint8Array.from(atob(result.data), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  element("a", { href, download: `${stem}${which === "now" ? `-${generation}` : ""}${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
