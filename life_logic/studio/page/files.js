// The File panel, and dropping and pasting.

import { $, base64Of, element, onSubmit, takesText } from "./dom.js";
import { begin } from "./gallery.js";
import { read } from "./link.js";
import { say } from "./messages.js";
import { isAPiece, paste } from "./selection.js";
import { state } from "./state.js";

export function startFiles({ formats, readers, uploadBytes }) {
  async function bringIn(blob, name = blob.name) {
    if (blob.size > uploadBytes) {
      const mend = "Gzip it, or name it on the command line: life-logic studio FILE.";
      return say(`${name} is over the limit of ${uploadBytes >> 20} MB. ${mend}`, { isError: true });
    }
    const data = await base64Of(blob);
    if (data === null) return say(`Cannot read ${name}. Is it a folder?`, { isError: true });
    return begin("import", { name, data, from: $("read-as").value });
  }

  function takeFrom(event, transfer, name) {
    const text = transfer.getData("text/plain");
    if (!transfer.files.length && (!text || takesText(event.target))) return;
    event.preventDefault();
    if (transfer.files.length) bringIn(transfer.files[0]);
    else if (event.type === "paste" && isAPiece(text)) paste(text);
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

async function download(which, format, suffix) {
  const result = await read("export", { which, format });
  if (!result) return;
  const stem = state.status.about.name.replace(/[^\p{L}\p{N}]+/gu, "_").slice(0, 60) || "pattern";
  const bytes = Uint8Array.from(atob(result.data), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  element("a", { href, download: `${stem}${which === "now" ? `-${result.generation}` : ""}${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
