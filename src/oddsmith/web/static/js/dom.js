// Building the page. Text only ever goes in as text nodes.

const SVG = new Set(["svg", "rect", "circle", "line", "polyline", "text", "title"]);

/**
 * @param {string} selector a tag and its classes, such as "button.primary"
 * @param {Record<string, any>} [attributes] `on…` are listeners; false and null are left out
 * @param {...any} children
 * @returns {any}
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/**
 * Replace an element's content. Focus stays on the control with the same `data-key`.
 * @param {Element} element
 * @param {...any} children
 */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.getAttribute("data-key");
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  return element;
}

/** @param {string} text @param {Element} control @param {string} [help] */
export const field = (text, control, help) => h("label", {}, h("span", {}, text), control, help ? h("small", {}, help) : null);

/** @param {string} text @param {Record<string, any>} attributes */
export const checkbox = (text, attributes) => h("label.inline", {}, h("input", { type: "checkbox", ...attributes }), text);

/** @param {(string | [string, string])[]} options values, or [value, text] @param {Record<string, any>} [attributes] */
export function select(options, { value, ...attributes } = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return h("select", attributes, pairs.map(([own, text]) => h("option", { value: own, selected: own === value }, text)));
}

/** @param {{columns: string[], rows: string[][], words: number}} table */
export function dataTable({ columns, rows, words }) {
  const line = (tag, cells) => h("tr", {}, cells.map((cell, at) => h(`${tag}.${at < words ? "words" : ""}`, {}, cell)));
  return h("div.scroll", {}, h("table.data", {}, h("thead", {}, line("th", columns)), h("tbody", {}, rows.map((row) => line("td", row)))));
}

/** @param {Record<string, string>} items */
export const figures = (items) =>
  h("dl.figures", {}, Object.entries(items).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))));

/** @param {number} value @param {number} [digits] without them, as many as it needs */
export function signed(value, digits) {
  const size = digits === undefined ? String(+Math.abs(value).toFixed(2)) : Math.abs(value).toFixed(digits);
  return (+size === 0 ? "" : value > 0 ? "+" : "−") + size;
}

/** @param {number} value @param {number} [digits] */
export const percent = (value, digits = 1) => `${signed(100 * value, digits).replace("+", "")}%`;
