// What the modules share. The page holds no rule: law, status and frame are the server's word.

export const state = {
  law: null,
  status: null,
  frame: null,
  view: { x: 0, y: 0, size: 16 }, // the point at the canvas's centre, and pixels to a cell's width
  tool: "draw",
  lines: true,
  trail: true,
  stroke: null, // being drawn: { alive, cells }
  strokes: new Set(), // drawn, and not yet in a frame
  stamp: null, // the cells being placed, around [0, 0]
  pointed: null, // the cell under the pointer, or the keyboard's cursor
  lit: null, // of the proof on show: { cell, supports }
};

const events = new EventTarget();

export function on(name, listener) {
  events.addEventListener(name, (event) => listener(event.detail));
}

export function emit(name, detail) {
  events.dispatchEvent(new CustomEvent(name, { detail }));
}

/** Change what is drawn on the board. */
export function update(changes) {
  Object.assign(state, changes);
  emit("change");
}
