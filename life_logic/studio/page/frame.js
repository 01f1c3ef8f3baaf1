// A frame: the server's picture of the cells in view.

export const SHADES = ["never", "earlier", "died", "alive"];
export const ALIVE = SHADES.indexOf("alive");

/** The frame with its layers of bits merged into one index of SHADES for each cell. */
export function decoded({ trail, before, alive, ...place }) {
  const shades = new Uint8Array(place.columns * place.rows);
  [trail, before, alive].map((layer) => atob(layer)).forEach((bytes, layer) => {
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes.charCodeAt(at);
      for (let bit = 0; byte && bit < 8; bit++) {
        if (byte & (128 >> bit)) shades[at * 8 + bit] = layer + 1;
      }
    }
  });
  return { ...place, shades };
}

export function shadeOf({ left, top, columns, rows, scale, shades }, [column, row]) {
  const [x, y] = [Math.floor((column - left) / scale), Math.floor((row - top) / scale)];
  return x >= 0 && x < columns && y >= 0 && y < rows ? shades[y * columns + x] : 0;
}
