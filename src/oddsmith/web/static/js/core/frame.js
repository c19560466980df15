// When the page is drawn: once after whatever changed the state, and before the next click or key is heard.

let paint = () => {};
let isDue = false;

/** @param {() => void} drawPage */
export function drawWith(drawPage) {
  paint = drawPage;
}

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    paint();
  });
}
