// The File panel, and dropping and pasting.

import { isABackup, loadAll } from "./backup.js";
import { $, base64Of, busyWith, download, onSubmit, takesText } from "./dom.js";
import { begin } from "./gallery.js";
import { read } from "./link.js";
import { say } from "./messages.js";
import { formatOf, isAPiece, paste } from "./selection.js";
import { state } from "./state.js";

const ZIP_IN_BASE64 = "UEsD"; // how every zip starts

export function startFiles({ formats, readers, uploadBytes }) {
  let zip = null; // the one whose patterns are listed

  async function bringIn(blob, name = blob.name, from = $("read-as").value) {
    if (blob instanceof File && (await busyWith(isABackup(blob)))) return loadAll(blob);
    if (blob.size > uploadBytes) {
      return say(`${name} is over the limit of ${uploadBytes >> 20} MB. Gzip it first.`, { isError: true });
    }
    const data = await base64Of(blob);
    if (data === null) return say(`Cannot read ${name}. Is it a folder?`, { isError: true });
    $("zip-form").hidden = true;
    if (!data.startsWith(ZIP_IN_BASE64)) return begin("import", { name, data, from });
    const listing = await read("list_zip", { name, data });
    if (!listing) return null;
    if (listing.patterns.length < 2) return begin("import", { name, data, from });
    zip = { name, data, from };
    $("inside").replaceChildren(...listing.patterns.map((file) => new Option(file, file)));
    $("zip-form").hidden = false;
    return say(`${name} holds ${listing.patterns.length} patterns. Choose one under File.`);
  }

  function takeFrom(event, transfer, name) {
    const text = transfer.getData("text/plain");
    if (!transfer.files.length && (!text || takesText(event.target))) return;
    event.preventDefault();
    if (transfer.files.length) bringIn(transfer.files[0]);
    else if (event.type === "paste" && isAPiece(text)) paste(text);
    else bringIn(new Blob([text]), name, formatOf(text));
  }

  $("file").onchange = async () => {
    if ($("file").files.length) await bringIn($("file").files[0]);
    $("file").value = "";
  };
  onSubmit("zip-form", () => begin("import", { ...zip, inside: $("inside").value }));
  onSubmit("paste-form", () => bringIn(new Blob([$("pasted").value]), "the text"));
  addEventListener("paste", (event) => takeFrom(event, event.clipboardData, "the pasted text"));
  addEventListener("drop", (event) => takeFrom(event, event.dataTransfer, "the dropped text"));
  addEventListener("dragover", (event) => event.preventDefault());
  $("read-as").append(...readers.map((name) => new Option(name)));
  $("format").append(...Object.keys(formats).map((name) => new Option(`${name} (${formats[name]})`, name)));
  onSubmit("export-form", () => exportAs($("which").value, $("format").value, formats[$("format").value]));
}

async function exportAs(which, format, suffix) {
  const result = await read("export", { which, format });
  if (!result) return;
  const stem = state.status.about.name.replace(/[^\p{L}\p{N}]+/gu, "_").slice(0, 60) || "pattern";
  const bytes = Uint8Array.from(atob(result.data), (character) => character.charCodeAt(0));
  download(bytes, `${stem}${which === "now" ? `-${result.generation}` : ""}${suffix}`);
}
