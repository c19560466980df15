// The best chart for any rules, and the exact cost of any other.

import { api, attempt, download, upload } from "./api.js";
import { drawChart } from "./chart.js";
import { dataTable, field, figures, fill, h, percent } from "./dom.js";
import { form, gameFields } from "./rules.js";

/** @param {Element} root @param {{catalogue: any}} context */
export async function strategyView(root, { catalogue }) {
  const rules = gameFields(catalogue, "6D H17 DAS LS");
  const [summary, details, grid] = [h("div.stack", { role: "status" }), h("div.stack"), h("div")];
  const pasted = h("textarea", { rows: 5, spellcheck: "false", placeholder: "From a web page or a spreadsheet, in any ordinary layout" });
  const files = h("input", { type: "file", multiple: true });
  const options = h("input", { placeholder: "such as columns=ace-last", spellcheck: "false" });
  let game, shown;
  let asked = 0;

  async function ask(request) {
    const number = ++asked;
    const answer = await api("strategy", { ...game, ...request });
    if (number === asked) show((shown = answer));
  }

  function show({ rules: name, ev, chart_ev: value, cost, chart, best, mistakes, notes }) {
    fill(summary, h("h1", {}, name), figures({ "House edge, best play": percent(-ev, 3), "With this chart": percent(-value, 3), "Cost of your changes": percent(cost, 4) }));
    fill(grid, drawChart(chart, best, catalogue.codes, edit));
    fill(details,
      h("p.soft", {}, "Click a cell to try its next play. Every figure is exact, for one round off the top."),
      h("div.row", {}, h("button", { "data-key": "reset", onclick: () => attempt(() => ask({})) }, "Back to the best"), h("button", { onclick: save }, "Download CSV")),
      mistakes.rows.length > 0 && [h("h2", {}, "Costliest mistakes"), dataTable(mistakes)],
      notes.length > 0 && [h("h2", {}, "How it was read"), notes.map((note) => h("small", {}, note))]);
  }

  function edit(row, up) {
    const codes = shown.choices[row];
    shown.chart[row][up] = codes[(codes.indexOf(shown.chart[row][up]) + 1) % codes.length];
    show(shown);
    attempt(() => ask({ chart: shown.chart }));
  }

  function save() {
    const rows = Object.entries(shown.chart).map(([row, cells]) => [row, ...shown.ups.map((up) => cells[up])]);
    download("chart.csv", [["hand", ...shown.ups], ...rows].join("\n") + "\n");
  }

  async function read() {
    const sources = pasted.value.trim() ? [new File([pasted.value], "The pasted text")] : [...files.files];
    if (!sources.length) throw new Error("Paste a chart, or choose its files.");
    await ask({ files: await Promise.all(sources.map(upload)), options: options.value });
  }

  const solve = () => attempt(async () => ((game = await rules.read()), ask({})), solving);
  const solving = form(solve, h("h2", {}, "The game"), rules.element, h("button.primary", {}, "Solve"));
  const reading = form(() => attempt(read, reading), h("h2", {}, "Your own chart"), field("Paste it", pasted), field("Or choose its files", files), field("Options, if it asks for any", options), h("button", {}, "Grade it"));
  fill(root, h("div.split.form-first", {}, h("div.stack", {}, h("section.panel", {}, solving), h("section.panel", {}, reading)), h("section.panel", {}, summary, h("div.pair", {}, grid, details))));
  await solve();
}
