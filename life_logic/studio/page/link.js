// The socket to the server. Commands go one at a time; looks and cancels can overtake them.

import { cellsInView } from "./camera.js";
import { $, say } from "./dom.js";
import { decoded } from "./frame.js";
import { emit, on, state, update } from "./state.js";

const SLOW = 300; // milliseconds after which work shows, with its progress and a Cancel button
const RETRY = 500;

const waiting = [];
let [socket, atWork, slowTimer, isLooking, viewIsStale] = [null, null, 0, false, false];

const isOpen = () => socket?.readyState === WebSocket.OPEN;
const send = (message) => socket.send(JSON.stringify(message));
export const isIdle = () => isOpen() && !atWork && !waiting.length;

/** Connect, and reconnect whenever the server goes. `greet` is called to put first things first. */
export function connect(greet) {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = () => {
    $("offline").hidden = true;
    const unsent = waiting.splice(0);
    greet();
    waiting.push(...unsent);
    viewIsStale = true;
    proceed();
  };
  socket.onmessage = (event) => hear(JSON.parse(event.data));
  socket.onclose = () => {
    if (atWork) waiting.unshift(atWork);
    rest();
    cancel();
    isLooking = $("offline").hidden = false;
    setTimeout(() => connect(greet), RETRY);
  };
}

/**
 * Give a command. It resolves to its result, or to null if it was refused or cancelled.
 * One that `yields` is cancelled by the next. Unless `keep` is off, its outcome is stored.
 */
export function ask(name, fields = {}, { yields = false, keep = true, refused = showRefusal } = {}) {
  interrupt();
  return new Promise((resolve) => {
    waiting.push({ message: { do: name, keep, ...fields }, yields, refused, resolve });
    proceed();
  });
}

/** End the command at work, if it is one that yields. */
export function interrupt() {
  if (atWork?.yields) send({ do: "cancel" });
}

/** End the command at work, and drop the steps that wait behind it. Edits stay in line. */
export function cancel() {
  if (atWork) send({ do: "cancel" });
  for (const job of waiting.splice(0)) {
    if (job.yields || job.message.do === "step") job.resolve(null);
    else waiting.push(job);
  }
}

function showRefusal(error) {
  say(error.message, true);
}

function look() {
  viewIsStale = true;
  proceed();
}

on("view", look);

function proceed() {
  if (isOpen() && viewIsStale && !isLooking && state.law) {
    [isLooking, viewIsStale] = [true, false];
    send({ do: "look", ...cellsInView(), scale: Math.max(1, Math.ceil(1 / state.view.size)) });
  }
  if (isOpen() && !atWork && waiting.length) {
    atWork = waiting.shift();
    send(atWork.message);
    slowTimer = setInterval(() => {
      $("working").hidden = false;
      look();
    }, SLOW);
  }
  document.body.ariaBusy = !isIdle() || isLooking;
}

function rest() {
  atWork = null;
  clearInterval(slowTimer);
  $("working").hidden = true;
}

function hear({ to, law, status, frame, result, error, kept }) {
  const earlier = state.law;
  update({ law: law ?? earlier, status, frame: decoded(frame) });
  if (law) emit("law", earlier);
  emit("status");
  if (kept) emit("kept", kept);
  if (to === "command") {
    const job = atWork;
    rest();
    if (error) job.refused(error);
    if (result?.notices?.length) say(result.notices.join("\n"));
    job.resolve(result ?? null);
  } else {
    isLooking = false;
    if (error) showRefusal(error);
  }
  // After those who waited for this answer have had their say.
  setTimeout(proceed);
}
