// Which key presses are shortcuts. A control that was reached by Tab keeps its own keys. One that was merely clicked
// does not, or Space would press it again.

const CONTROLS_KEYS = new Set([" ", "Enter"]);
const SLIDERS_KEYS = new Set(["ArrowLeft", "ArrowRight", "Home", "End"]);

/** @type {EventTarget | null} */
let clicked = null;

addEventListener("pointerdown", (event) => {
  const target = /** @type {Element} */ (event.target);
  clicked = target.closest("label")?.control ?? target.closest("button, a, summary, input, select");
});

addEventListener("keydown", (event) => {
  if (event.key === "Tab") clicked = null;
});

/** @param {KeyboardEvent} event */
export function isShortcut(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return false;
  if (target.matches("input[type=text], textarea")) return false;
  if (target === clicked) return true;
  if (target.matches("select")) return false;
  if (target.matches("input[type=range]")) return !SLIDERS_KEYS.has(event.key);
  return !(CONTROLS_KEYS.has(event.key) && target.matches("button, a, summary, input"));
}

/**
 * For a shortcut that was taken. Firefox would still press a focused button when Space comes up.
 * @param {KeyboardEvent} event
 */
export function useUp(event) {
  event.preventDefault();
  if (event.target === clicked && clicked instanceof HTMLElement) clicked.blur();
}
