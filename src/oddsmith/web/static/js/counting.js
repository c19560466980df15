// What counting is worth in a game, and what to bet.

import { api, attempt, follow } from "./api.js";
import { dataTable, field, fill, h, select, signed } from "./dom.js";
import { linePlot } from "./plot.js";
import { form, gameFields } from "./rules.js";

/** @param {Element} root @param {{catalogue: any, signal: AbortSignal}} context */
export async function countingView(root, { catalogue, signal }) {
  const rules = gameFields(catalogue, "6D S17 DAS LS 83%");
  const inputs = {
    system: ["System", select(catalogue.systems)],
    bets: ["Table limits", h("input", { value: "10-150" })],
    bankroll: ["Bankroll", h("input", { type: "number", value: 10000, min: 1 })],
    indices: ["Indices to learn", h("input", { type: "number", value: 22, min: 0 })],
    ramp: ["Your ramp, if any", h("input", { placeholder: "1:10,2:50,4:150" })],
    wong: ["Sit out below", h("input", { type: "number", placeholder: "never" })],
    n: ["Rounds", select([["5000000", "5 million"], ["20000000", "20 million"], ["200000000", "200 million"]], { value: "20000000" })],
  };
  const result = h("section.panel", {}, h("h1", {}, "What is this game worth?"), h("p.soft", {}, "Choose a game and your limits. You get its indices, the best bet at each count, and the risk of going broke."));
  let current = (await api("jobs")).findLast((job) => job.kind === "count");

  function show(job) {
    if (job.id !== current.id) return false;
    const [summary, ramp, indices] = job.tables;
    const points = job.by_count.map(([x, y]) => ({ x, y }));
    const plot = points.length > 1 && linePlot(points, { x: "Count", y: "Advantage", format: (y) => `${signed(100 * y)}%` });
    fill(result, h("h1", {}, job.title),
      job.status === "running" && [h("p.soft", { role: "status" }, "Generating indices and playing the rounds…"), h("progress", { "aria-label": "Working" })],
      job.error && h("p.problem", { role: "alert" }, job.error),
      summary && [h("p", { role: "status" }, job.verdict), h("h2", {}, "The ramp"), dataTable(ramp), h("div.pair", {}, h("div.stack", {}, dataTable(summary), plot), dataTable(indices))]);
    return true;
  }

  async function submit() {
    const given = Object.entries(inputs).flatMap(([name, [, input]]) => (input.value ? [[name, input.value]] : []));
    const before = current;
    current = await api("jobs/count", { ...(await rules.read()), ...Object.fromEntries(given) });
    if (before) setTimeout(() => attempt(() => api(`jobs/${before.id}`, undefined, "DELETE")), 1000); // after its last poll
    attempt(() => follow(current, show, signal));
  }

  const body = form(() => attempt(submit, body), h("h2", {}, "The game"), rules.element, h("div.fields", {}, Object.values(inputs).map(([text, input]) => field(text, input))), h("button.primary", {}, "Work it out"));
  fill(root, h("div.split.form-first", {}, h("section.panel", {}, body), result));
  if (current) await follow(current, show, signal);
}
