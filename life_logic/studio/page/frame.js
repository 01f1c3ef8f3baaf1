// A frame: the server's picture of the cells in view.

/** What a cell can look like. Past these comes a shade for each further state. */
export const SHADES = ["never", "earlier", "died", "alive"];
export const ALIVE = SHADES.indexOf("alive");

export const shadeOfState = (state) => state && ALIVE - 1 + state;

/** The frame with one shade for each cell. */
export function decoded({ trail, before, alive, states, ...place }) {
  const shades = new Uint16Array(place.columns * place.rows);
  if (states === undefined) {
    [trail, before, alive].forEach((layer, index) => shadeBits(shades, atob(layer), index + 1));
  } else {
    const bytes = atob(states);
    for (let at = 0; at < bytes.length; at++) shades[at] = shadeOfState(bytes.charCodeAt(at));
  }
  return { ...place, shades };
}

function shadeBits(shades, bytes, shade) {
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes.charCodeAt(at);
    for (let bit = 0; byte && bit < 8; bit++) {
      if (byte & (128 >> bit)) shades[at * 8 + bit] = shade;
    }
  }
}

export function shadeOf({ left, top, columns, rows, scale, shades }, [column, row]) {
  const [x, y] = [Math.floor((column - left) / scale), Math.floor((row - top) / scale)];
  return x >= 0 && x < columns && y >= 0 && y < rows ? shades[y * columns + x] : 0;
}
