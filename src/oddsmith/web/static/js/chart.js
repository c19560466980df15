// A strategy chart. Cells that differ from the best are underlined and boxed.

import { h } from "./dom.js";

/** @param {Record<string, string>} cells @returns {string[]} its up cards, which JSON objects do not keep in order */
const upsOf = (cells) => Object.keys(cells).sort((a, b) => ({ T: 10, A: 99 }[a] ?? +a) - ({ T: 10, A: 99 }[b] ?? +b));

/** @param {string} code such as "Dh4" @returns {any} it, with any limit on cards set small enough to fit a cell */
const withSmallLimit = (code) => (/\d$/.test(code) ? h("span", {}, code.slice(0, -1), h("span.limit", {}, code.at(-1))) : code);

/** @param {string} row such as "free hard 16" @returns {string} all of its name but the last word */
const groupOf = (row) => row.slice(0, row.lastIndexOf(" "));

/**
 * @param {Record<string, Record<string, string>>} chart
 * @param {Record<string, Record<string, string>>} best
 * @param {Record<string, string>} meanings of the codes
 * @param {(row: string, up: string) => void} [edit]
 */
export function drawChart(chart, best, meanings, edit) {
  const rows = Object.keys(chart);
  const ups = upsOf(chart[rows[0]]);

  function cell(row, up) {
    const [code, wanted] = [chart[row][up], best[row]?.[up]];
    const differs = wanted !== undefined && wanted !== code;
    const label = `${row} against ${up}: ${meanings[code]}${differs ? `; the best is ${meanings[wanted]}` : ""}`;
    const control = edit && { "aria-label": label, "data-key": `${row} ${up}`, onclick: () => edit(row, up) };
    return h("td", {}, h(`${edit ? "button" : "span"}.code.${code[0]}.${differs ? "differs" : ""}`, { title: label, ...control }, withSmallLimit(code)));
  }

  const body = rows.map((row, at) => h(`tr.${at && groupOf(rows[at - 1]) !== groupOf(row) ? "first" : ""}`, {}, h("th", { scope: "row" }, row), ups.map((up) => cell(row, up))));
  const used = new Set(rows.flatMap((row) => Object.values(chart[row])));
  return h("div.stack", {},
    h("div.scroll", {}, h("table.chart", {}, h("thead", {}, h("tr", {}, h("td"), ups.map((up) => h("th", { scope: "col" }, up)))), h("tbody", {}, body))),
    h("div.row.legend", {}, Object.entries(meanings).map(([code, meaning]) => used.has(code) && h("span", {}, h(`span.code.${code[0]}`, {}, code), meaning))));
}
