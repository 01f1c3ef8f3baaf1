// The message over the board. It is about the last thing that the user did, and goes with the next.

import { $ } from "./dom.js";
import { on } from "./state.js";

let stillHolds = () => true;

/** Show a message, for no longer than it `holds`. With no text, take it away. */
export function say(text = "", { isError = false, holds = () => true } = {}) {
  stillHolds = holds;
  $("message-text").textContent = text;
  $("message").classList.toggle("error", isError);
  $("message").hidden = !text;
}

on("change", () => stillHolds() || say());
