// Names for pieces of work: Drawing, Drawing 2, Drawing 3.

const NUMBERED = /^(.*) (\d{1,9})$/s;

export const withoutNumber = (name) => name.match(NUMBERED)?.[1] ?? name;

/** The name itself if it is not taken, and otherwise with the next number. */
export function freeName(name, taken) {
  let last = 0;
  for (const other of taken) {
    if (other === name) last = Math.max(last, 1);
    else if (withoutNumber(other) === name) last = Math.max(last, Number(other.match(NUMBERED)[2]));
  }
  return last ? `${name} ${last + 1}` : name;
}
