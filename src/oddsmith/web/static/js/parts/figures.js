// Figures and tables of them.

import { h } from "../core/draw.js";

/** @import { Content } from "../core/draw.js" */

/** @param {Record<string, Content>} items by name */
export function figures(items) {
  const boxes = Object.entries(items).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));
  return h("dl.figures", {}, boxes);
}

/**
 * @param {string} name for those who cannot see it
 * @param {{columns: string[], rows: Content[][], words: number}} table whose first `words` columns hold no figures
 */
export function dataTable(name, { columns, rows, words }) {
  /**
   * @param {string} tag
   * @param {Content[]} cells
   */
  function line(tag, cells) {
    const drawn = cells.map((cell, column) =>
      h(cell === "" ? "td" : tag, { classes: { words: column < words } }, cell),
    );
    return h("tr", {}, drawn);
  }
  const body = rows.map((row) => line("td", row));
  const table = h("table.data", {}, h("thead", {}, line("th", columns)), h("tbody", {}, body));
  return h("div.scroll", { role: "group", "aria-label": name, tabindex: 0 }, table);
}

/** @param {string[]} sentences */
export function wordList(sentences) {
  const items = sentences.map((sentence) => h("li", {}, sentence));
  return h("ul.words", {}, items);
}
