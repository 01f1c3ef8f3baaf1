// Building blocks. Text only ever goes in as text, so nothing in a file can become markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function onSubmit(id, action) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** Give a canvas one pixel for each of the screen's, and return a context in CSS pixels. */
export function sharpContext(canvas, like = canvas) {
  const [width, height] = [like.clientWidth, like.clientHeight].map((side) =>
    Math.max(1, Math.round(side * devicePixelRatio)),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return context;
}

/** Show a message over the board; with no text, take it away. */
export function say(text = "", isError = false) {
  $("message-text").textContent = text;
  $("message").classList.toggle("error", isError);
  $("message").hidden = !text;
}
