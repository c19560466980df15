// Training runs. Each method's form is made from its typed settings.

import { api, attempt, follow } from "./api.js";
import { drawChart } from "./chart.js";
import { field, figures, fill, h, percent, select } from "./dom.js";
import { linePlot } from "./plot.js";
import { form, gameFields } from "./rules.js";

const SMALLEST_REGRET = 1e-6;

/** @param {Element} root @param {{catalogue: any, signal: AbortSignal}} context */
export async function trainingView(root, { catalogue, signal }) {
  const rules = gameFields(catalogue, "6D H17 DAS LS");
  const game = select([["", "Blackjack"], ["lasvegas", "Las Vegas"]], { onchange: () => (rules.element.hidden = Boolean(game.value)) });
  const method = select(Object.keys(catalogue.methods), { onchange: () => showSettings() });
  const seconds = h("input", { type: "number", value: 20, min: 1, max: 3600 });
  const seed = h("input", { type: "number", min: 0, placeholder: "any" });
  const [settings, runs, head, charts] = [h("div.fields"), h("div.row"), h("div.stack"), h("div.pair")];
  let watching = 0;

  function showSettings() {
    fill(settings, catalogue.methods[method.value].map(({ name, help, default: usual, choices }) => {
      const control = choices.length ? select([["", usual || "automatic"], ...choices.filter((choice) => choice !== usual)], { name }) : h("input", { name, placeholder: usual || "automatic" });
      return field(name.replaceAll("_", " "), control, help);
    }));
  }

  async function watch(job) {
    const number = ++watching;
    const jobs = (await api("jobs")).filter((other) => other.kind === "train");
    job ??= jobs.at(-1);
    fill(runs, jobs.length > 1 && jobs.map((other) => h("button", { "aria-pressed": String(other.id === job.id), onclick: () => attempt(() => watch(other)) }, `${other.request.method} · ${other.id}`)));
    if (job) return follow(job, (latest) => number === watching && (show(latest), true), signal);
    fill(head, h("h1", {}, "Watch a player learn"), h("p.soft", {}, "Start a run. Its curve and its chart appear here as it learns, graded against the true optimum."));
    fill(charts);
  }

  function show(job) {
    const graded = job.best !== null;
    const points = job.curve.map((point) => ({ x: Math.max(point.n, 1), y: graded ? Math.max(point.regret, SMALLEST_REGRET) : point.ev }));
    const measure = graded ? "Exact regret a round" : "Win rate against random";
    const act = (text, work, primary = "") => h(`button.${primary}`, { "data-key": text, onclick: () => attempt(work) }, text);
    const order = (verb) => async () => watch(await api(`jobs/${job.id}/${verb}`, {}));
    fill(head,
      h("h1", {}, job.title),
      figures({ Status: job.status, [job.unit[0].toUpperCase() + job.unit.slice(1)]: job.n.toLocaleString("en"), [measure]: points.length ? percent(points.at(-1).y, graded ? 4 : 1) : "–", Seed: String(job.request.seed) }),
      h("progress", { max: 1, value: job.n ? job.progress : null, "aria-label": "Progress", hidden: job.status === "failed" }),
      job.error && h("p.problem", { role: "alert" }, job.error),
      h("div.row", {},
        job.status === "running" ? act("Stop", order("stop")) : act(job.status === "done" ? "Train as long again" : "Resume", order("resume")),
        job.player && [act("Seat it at a table", () => seat(job), "primary"), h("a.button", { href: `api/jobs/${job.id}/player`, download: true }, "Download")],
        job.status !== "running" && act("Remove", async () => (await api(`jobs/${job.id}`, undefined, "DELETE"), watch()))));
    const format = (y) => `${+(100 * y).toPrecision(2)}%`;
    fill(charts,
      points.length > 1 && linePlot(points, { x: `Training, in ${job.unit}`, y: measure, format, logX: true, logY: graded, height: 280 }),
      job.chart && graded && h("div.stack", {}, h("small", {}, "Boxed cells differ from the best chart."), drawChart(job.chart, job.best, catalogue.codes)));
  }

  async function seat({ request: { game, deck, deck_file }, player }) {
    const table = await api("tables", { game, deck, deck_file, players: ["human", player] });
    sessionStorage[table.kind] = JSON.stringify({ id: table.id });
    location.hash = `#/${table.kind}`;
  }

  async function submit() {
    const changed = [...settings.querySelectorAll("[name]")].filter((input) => input.value).map((input) => [input.name, input.value]);
    const request = { method: method.value, settings: Object.fromEntries(changed), seconds: +seconds.value, seed: seed.value ? +seed.value : null };
    const job = await api("jobs/train", { ...(game.value ? { game: game.value } : await rules.read()), ...request });
    attempt(() => watch(job));
  }

  const basics = h("div.fields", {}, field("Game", game), field("Method", method), field("Seconds", seconds), field("Seed", seed));
  const body = form(() => attempt(submit, body), h("h2", {}, "A new run"), basics, rules.element, h("details", {}, h("summary", {}, "The method's settings"), settings), h("button.primary", {}, "Start training"));
  showSettings();
  fill(root, h("div.split.form-first", {}, h("section.panel", {}, body), h("section.panel", {}, runs, head, charts)));
  await watch();
}
