// The colours on the board, as the style sheet gives them for light or dark.

import { colour } from "./dom.js";
import { SHADES } from "./frame.js";
import { emit } from "./state.js";

const NAMES = [...SHADES, "second", "last", "outside", "line", "mark", "answer"];

export const colours = {};

const scheme = matchMedia("(prefers-color-scheme: dark)");
scheme.onchange = () => {
  for (const name of NAMES) colours[name] = colour(name);
  emit("colours");
};
scheme.onchange();

export const bytesOf = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** A colour for each shade, under a rule with so many states. They fade from the second to the last. */
export function coloursOfShades(states) {
  const [second, last] = [bytesOf(colours.second), bytesOf(colours.last)];
  const further = Array.from({ length: states - 2 }, (_, index) => {
    const share = index / Math.max(1, states - 3);
    const bytes = second.map((byte, part) => Math.round(byte + (last[part] - byte) * share));
    return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
  });
  return [...SHADES.map((name) => colours[name]), ...further];
}
