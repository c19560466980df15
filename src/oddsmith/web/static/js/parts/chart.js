// A strategy chart. Cells that differ from the best are underlined and boxed.

import { h } from "../core/draw.js";

/**
 * @typedef {Record<string, Record<string, string>>} Cells a code by row and up card
 * @typedef {object} Shown
 * @property {Cells} chart
 * @property {Cells} best
 * @property {Record<string, string>} meanings of the codes
 * @property {Record<string, string>} [titles] of sections, by their first row
 * @property {(row: string, up: string) => void} [edit]
 */

/** @type {Record<string, number>} */
const LETTERS = { T: 10, A: Infinity };
/** @type {Record<string, [rows: number, columns: number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const ALWAYS_HIT = new Set(["hard 4", "soft 12"]); // where the best chart leaves them out

/** @param {Shown} shown */
export function drawChart(shown) {
  const { chart, meanings, titles = {} } = shown;
  const rows = Object.keys(chart);
  // JSON objects do not keep numbers and letters in order.
  const ups = Object.keys(chart[rows[0]]).sort((a, b) => (LETTERS[a] ?? Number(a)) - (LETTERS[b] ?? Number(b)));
  const heads = ups.map((up) => h("th", { scope: "col" }, up));

  /**
   * @param {string} row
   * @param {number} number
   */
  function drawRow(row, number) {
    const startsGroup = number === 0 || groupOf(rows[number - 1]) !== groupOf(row);
    const cells = ups.map((up, column) => drawCell(shown, row, up, number === 0 && column === 0));
    return [
      titles[row] && h("tr.section", {}, h("th", { colspan: ups.length + 1 }, titles[row])),
      startsGroup && h("tr.ups", {}, h("td"), heads),
      h("tr.plays", {}, h("th", { scope: "row" }, row), cells),
    ];
  }

  const used = new Set(rows.flatMap((row) => Object.values(chart[row])));
  const legend = Object.keys(meanings)
    .filter((code) => used.has(code))
    .map((code) => h("span", {}, h(`span.code.${code[0]}`, {}, code), meanings[code]));
  const table = h("table.chart", { onkeydown: moveFocus }, h("tbody", {}, rows.map(drawRow)));
  const frame = { role: "group", "aria-label": "The chart", tabindex: shown.edit ? null : 0 };
  return h("div.stack", {}, h("div.scroll", frame, table), h("div.row.legend", {}, legend));
}

/** @param {string} row such as "free hard 16" */
function groupOf(row) {
  return row.slice(0, row.lastIndexOf(" "));
}

/**
 * @param {Shown} shown
 * @param {string} row
 * @param {string} up
 * @param {boolean} isFirst Tab stops only there, and the arrow keys reach the others
 */
function drawCell({ chart, best, meanings, edit }, row, up, isFirst) {
  const code = chart[row][up];
  const wanted = best[row]?.[up] ?? (ALWAYS_HIT.has(row) ? "H" : code);
  const differs = wanted !== code;
  const title = `${row} against ${up}: ${meanings[code]}${differs ? `; the best is ${meanings[wanted]}` : ""}`;
  const look = { title, classes: { [code[0]]: true, differs, long: code.length > 2 } };
  if (!edit) return h("td", {}, h("span.code", look, code));
  const control = { type: "button", "aria-label": title, tabindex: isFirst ? 0 : -1, onclick: () => edit(row, up) };
  return h("td", {}, h("button.code", { ...look, ...control }, code));
}

/** @param {KeyboardEvent & {target: HTMLButtonElement, currentTarget: HTMLElement}} event */
function moveFocus(event) {
  if (!Object.hasOwn(ARROWS, event.key)) return;
  event.preventDefault();
  const grid = [...event.currentTarget.querySelectorAll("tr.plays")].map((row) => [...row.querySelectorAll("button")]);
  const row = grid.findIndex((cells) => cells.includes(event.target));
  const column = grid[row].indexOf(event.target);
  const [down, across] = ARROWS[event.key];
  grid[row + down]?.[column + across]?.focus();
}
