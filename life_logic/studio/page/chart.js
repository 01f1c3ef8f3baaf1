// The population over the generations shown.

import { $, colour, sharpContext } from "./dom.js";
import { on, state } from "./state.js";

const MOST = 300;

let points = [];

export function startChart() {
  on("status", () => {
    const { generation, population } = state.status;
    points = points.filter((point) => point.generation < generation).slice(-MOST);
    points.push({ generation, population });
    draw();
  });
}

function draw() {
  const [context, { clientWidth: width, clientHeight: height }] = [sharpContext($("chart")), $("chart")];
  const first = points[0].generation;
  const span = Math.max(10, points.at(-1).generation - first);
  const most = Math.max(1, ...points.map((point) => point.population));
  const x = (point) => ((point.generation - first) / span) * (width - 1);
  context.clearRect(0, 0, width, height);
  context.beginPath();
  for (const point of points) context.lineTo(x(point), height - (point.population / most) * (height - 2));
  Object.assign(context, { strokeStyle: colour("accent"), fillStyle: colour("wash"), lineWidth: 3 }).stroke();
  context.lineTo(x(points.at(-1)), height);
  context.lineTo(0, height);
  context.fill();
  $("chart").title = `Population since generation ${first}: at most ${most}`;
}
