// Whether the page is waiting for anything, as aria-busy tells a screen reader.

const reasons = new Set(["server"]);

export function setBusy(reason, isBusy) {
  if (isBusy) reasons.add(reason);
  else reasons.delete(reason);
  document.body.ariaBusy = reasons.size > 0;
}

/** The same promise, with the page busy until it settles. */
export function busyWith(promise) {
  setBusy(promise, true);
  return promise.finally(() => setBusy(promise, false));
}
