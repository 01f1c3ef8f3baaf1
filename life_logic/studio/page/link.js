// The socket to the server. Commands change the scene, and go one at a time. Each kind of reading
// has a lane of its own, so it holds up no run. Looks and cancels overtake them all.

import { cellsInView } from "./camera.js";
import { $, setBusy } from "./dom.js";
import { decoded } from "./frame.js";
import { say } from "./messages.js";
import { emit, on, state, update } from "./state.js";

const SLOW = 300; // milliseconds after which work shows, with its progress and a Cancel button
const RETRY = 500;
const COMMAND = "command";
const MAKE_NOTHING = ["step", "go", "select", "parent", "keep", "restore"]; // that a reload would lose

let waiting = [];
const atWork = new Map(); // by lane
let [socket, isLost, isLooking, viewIsStale] = [null, false, false, false];

const isOpen = () => socket?.readyState === WebSocket.OPEN;
const send = (message) => socket.send(JSON.stringify(message));
const jobs = () => [...atWork.values(), ...waiting];
export const isIdle = () => isOpen() && !jobs().some(({ lane }) => lane === COMMAND);
export const hasUnansweredEdit = () => jobs().some(isAnEdit);
const isAnEdit = ({ lane, message }) => lane === COMMAND && !MAKE_NOTHING.includes(message.do);

/** With no server, an edit could not be kept. Tells the user so, and the caller. */
export function refusesEdits() {
  if (isLost) say("Nothing can be changed until the server is back.", { isError: true, holds: () => isLost });
  return isLost;
}

/** Connect, and reconnect whenever the server goes. `greet` is called to put first things first. */
export function connect(greet) {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = () => {
    [isLost, $("offline").hidden] = [false, true];
    putFirst(greet);
    look();
  };
  socket.onmessage = (event) => hear(JSON.parse(event.data));
  socket.onclose = () => {
    waiting.unshift(...[...atWork.keys()].map(finish));
    drop(({ yields, message }) => yields || ["step", "restore"].includes(message.do));
    [isLost, isLooking, $("offline").hidden] = [true, false, false];
    emit("offline");
    proceed();
    setTimeout(() => connect(greet), RETRY);
  };
}

/**
 * Give a command. It resolves to its result, or to null if it was refused or cancelled.
 * One that `yields` is cancelled by the next. Unless `keep` is off, its outcome is stored.
 * One that `isQuiet` is no deed of the user's, so the message on show still stands.
 */
export function ask(name, fields = {}, { keep = true, ...options } = {}) {
  // A stroke that was under way when the server went is not thrown away.
  if (!options.isQuiet && name !== "paint" && refusesEdits()) return Promise.resolve(null);
  return enqueue(COMMAND, { do: name, keep, ...fields }, options);
}

/** Ask about the scene, as it is after the edits that have been given. It resolves as `ask` does. */
export const read = (name, fields = {}, options = {}) => enqueue(name, { do: name, ...fields }, options);

function enqueue(lane, message, { yields = false, isQuiet = false, refused = showRefusal }) {
  interrupt(lane);
  if (!isQuiet) say();
  return new Promise((resolve) => {
    waiting.push({ lane, message, yields, isQuiet, refused, resolve });
    if (isLost) emit("offline");
    proceed();
  });
}

/** End a lane's jobs, if they are ones that yield. */
export function interrupt(lane = COMMAND) {
  if (atWork.get(lane)?.yields) send({ do: "cancel", lane });
  drop((job) => job.lane === lane && job.yields);
}

/** End the slow work, and drop what waits behind it. Strokes stay in line. */
export function cancel() {
  const slow = [...atWork.values()].filter(({ isSlow }) => isSlow);
  for (const job of slow) {
    job.isCancelled = true;
    send({ do: "cancel", lane: job.lane });
    drop(({ lane, message }) => lane === job.lane && !["paint", "keep"].includes(message.do));
  }
}

/** Have the jobs that this asks for go ahead of those that wait. */
function putFirst(askForJobs) {
  const unsent = waiting.splice(0);
  askForJobs();
  waiting.push(...unsent);
}

function drop(isUnwanted) {
  for (const job of waiting.filter(isUnwanted)) job.resolve(null);
  waiting = waiting.filter((job) => !isUnwanted(job));
}

function showRefusal(error) {
  say(error.message, { isError: true });
}

function look() {
  viewIsStale = true;
  proceed();
}

on("view", look);

function proceed() {
  if (isOpen() && viewIsStale && !isLooking && state.simulation) {
    [isLooking, viewIsStale] = [true, false];
    send({ do: "look", ...cellsInView(), scale: Math.max(1, Math.ceil(1 / state.view.size)) });
  }
  for (const job of isOpen() ? [...waiting] : []) {
    if (canStart(job)) start(job);
  }
  setBusy("server", !isOpen() || jobs().length > 0 || isLooking);
}

function canStart(job) {
  const ahead = jobs().slice(0, jobs().indexOf(job));
  return !ahead.some(({ lane, yields }) => lane === job.lane || (lane === COMMAND && !yields));
}

function start(job) {
  waiting.splice(waiting.indexOf(job), 1);
  atWork.set(job.lane, job);
  send(job.message);
  if (job.lane === "check") return; // it goes on behind the typing
  job.timer = setInterval(() => {
    [job.isSlow, $("working").hidden] = [true, false];
    look();
  }, SLOW);
}

function finish(lane) {
  const job = atWork.get(lane);
  atWork.delete(lane);
  clearInterval(job.timer);
  $("working").hidden = ![...atWork.values()].some(({ isSlow }) => isSlow);
  return job;
}

function hear({ to, simulation, status, frame, kept, redundant, thumbnail, ...outcome }) {
  const earlier = state.simulation;
  update({ simulation: simulation ?? earlier, status, frame: decoded(frame) });
  if (simulation) emit("simulation", earlier);
  emit("status");
  if (kept !== undefined) {
    const isByTheUser = !["keep", "restore"].includes(atWork.get(to).message.do);
    emit("kept", { record: kept, redundant, thumbnail, isByTheUser });
  }
  if (atWork.has(to)) {
    conclude(finish(to), outcome);
  } else {
    isLooking = false;
    if (outcome.error) showRefusal(outcome.error);
  }
  // After those who waited for this answer have had their say.
  setTimeout(() => {
    if (isIdle()) emit("idle");
    proceed();
  });
}

function conclude(job, { result, error, hasChanged }) {
  if (job.isCancelled) {
    // The server may have finished just before it heard.
    if (result && hasChanged) putFirst(() => ask("undo"));
    return job.resolve(null);
  }
  if (error) job.refused(error);
  if (result && (result.notices.length || !job.isQuiet)) say(result.notices.join("\n"));
  job.resolve(result ?? null);
}
