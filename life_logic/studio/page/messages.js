// The message over the board. It is about the last thing that the user did, and goes with the next.

import { $, element } from "./dom.js";
import { on } from "./state.js";

let stillHolds = () => true;

/** Show a message, for no longer than it `holds`. With no text, take it away. */
export function say(text = "", { isError = false, holds = () => true } = {}) {
  stillHolds = holds;
  $("message-text").replaceChildren(...text.split(/^( {4}.*«.*».*)$/m).map(withItsMark));
  $("message").classList.toggle("error", isError);
  $("message").hidden = !text;
}

/** The server quotes a faulty line with «these» round the place. Each odd part is such a line. */
function withItsMark(part, index) {
  if (index % 2 === 0) return part;
  const [, before, place, after] = part.match(/^ {4}(.*?)«(.*)»(.*)$/);
  return element("code", {}, before, element("u", {}, place || " "), after);
}

on("change", () => stillHolds() || say());
