// Which part of the world the canvas shows.

import { $ } from "./dom.js";
import { centreOf, extentOf, outlineOf, tilingOf } from "./geometry.js";
import { emit, state, update } from "./state.js";

const [SMALLEST, LARGEST, LARGEST_FITTED] = [1e-8, 120, 26];
const FARTHEST = 2e10;

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
export const tiling = () => tilingOf(state.law.grid);
export const canvasSize = () => [$("board").clientWidth, $("board").clientHeight];

/** Where the point [0, 0] falls on the canvas. */
export function origin() {
  const [{ x, y, size }, [width, height]] = [state.view, canvasSize()];
  return [width / 2 - x * size, height / 2 - y * size];
}

export const pointAt = (pixel) => origin().map((zero, axis) => (pixel[axis] - zero) / state.view.size);

export const pixelOf = (cell) =>
  origin().map((zero, axis) => zero + centreOf(tiling(), cell)[axis] * state.view.size);

export function look({ x, y, size }) {
  const near = (place) => clamp(place, -FARTHEST, FARTHEST);
  update({ view: { x: near(x), y: near(y), size: clamp(size, SMALLEST, LARGEST) } });
  emit("view");
}

export function pan(across, down) {
  const { x, y, size } = state.view;
  look({ x: x - across / size, y: y - down / size, size });
}

/** Zoom, keeping the point under a pixel where it is. */
export function zoom(factor, pixel = canvasSize().map((side) => side / 2)) {
  const [{ x, y, size }, [fixedX, fixedY]] = [state.view, pointAt(pixel)];
  const ratio = size / clamp(size * factor, SMALLEST, LARGEST);
  look({ x: fixedX + (x - fixedX) * ratio, y: fixedY + (y - fixedY) * ratio, size: size / ratio });
}

/** The box of cells that covers the canvas. */
export function cellsInView() {
  const [width, height] = canvasSize();
  const corners = [[0, 0], [width, 0], [0, height], [width, height]];
  const { left, top, right, bottom } = extentOf(corners.map(pointAt).map(tiling().cellAt), 1);
  return { left, top, width: right - left + 1, height: bottom - top + 1 };
}

function viewOf({ left, top, right, bottom }) {
  const [width, height] = canvasSize();
  const size = 0.94 * Math.min(width / (right - left), height / (bottom - top));
  return { x: (left + right) / 2, y: (top + bottom) / 2, size };
}

function wholeBoard() {
  const { board } = state.law;
  if (board.kind === "plane") return null;
  const view = viewOf(extentOf(outlineOf(tiling(), board)));
  return { ...view, size: Math.min(view.size, LARGEST / 2) };
}

function wholePattern() {
  if (!state.status.box) return null;
  const [left, top, width, height] = state.status.box;
  const [right, bottom] = [left + width - 1, top + height - 1];
  const corners = [[left, top], [right, top], [left, bottom], [right, bottom]];
  const view = viewOf(extentOf(corners.map((cell) => centreOf(tiling(), cell)), 2));
  return view.size < wholeBoard()?.size ? null : { ...view, size: Math.min(view.size, LARGEST_FITTED) };
}

/** Show a finite board whole, and on the plane the pattern. */
export function showAll() {
  look(wholeBoard() ?? wholePattern() ?? { x: 0, y: 0, size: 16 });
}

/** Go to the pattern if it is wholly out of view. */
export function keepInView() {
  if (!state.status.box) return;
  const [[left, top, width, height], seen] = [state.status.box, cellsInView()];
  const across = left < seen.left + seen.width && seen.left < left + width;
  if (!(across && top < seen.top + seen.height && seen.top < top + height)) showAll();
}

/** Show the pattern; if that is on show already, the board. */
export function fit() {
  const view = wholePattern();
  if (view && JSON.stringify(view) !== JSON.stringify(state.view)) look(view);
  else showAll();
}
