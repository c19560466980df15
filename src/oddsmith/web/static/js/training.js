// Training runs. Each method's form is made from its typed settings.

import { h } from "./core/draw.js";
import { capitalised, percent, plain } from "./core/format.js";
import { remembered } from "./core/memory.js";
import { Query, send, Task } from "./core/requests.js";
import { goTo, View } from "./core/view.js";
import { problemOf, whenKnown } from "./parts/answers.js";
import { drawChart } from "./parts/chart.js";
import { button, Deletion } from "./parts/controls.js";
import { Fields, form } from "./parts/fields.js";
import { figures } from "./parts/figures.js";
import { linePlot } from "./parts/plot.js";
import { GameFields, gameOf } from "./parts/rules.js";
import { sitDown } from "./table/setup.js";

/** @import { Catalogue, JobOut, Library, PlayersGrade, Setting } from "#api" */
/** @import { Option } from "./parts/fields.js" */

/** @type {Option[]} */
const GAMES = [
  ["blackjack", "Blackjack"],
  ["lasvegas", "Las Vegas"],
];
const SMALLEST_PLOTTED = 1e-6; // a logarithmic axis has no place for a regret of 0
const NONE = "–";

export class TrainingView extends View {
  state = remembered("training", {
    kind: "blackjack",
    game: gameOf("6D H17 DAS LS"),
    method: "q-learning",
    seconds: "20",
    seed: "",
    settings: /** @type {Record<string, Record<string, string>>} by method */ ({}),
  });
  rules = new GameFields(this.state.game);
  id = "";
  isInAddress = false;
  /** @type {Query<Library>} */
  #library = new Query();
  /** @type {Query<JobOut>} */
  #job = new Query({ changes: (job) => job.status === "running" });
  /** @type {Query<PlayersGrade>} */
  #grade = new Query();
  #starting = new Task();
  #acting = new Task();
  #deletion = new Deletion();

  /** @param {string} id */
  enter(id) {
    this.id = id || this.id;
    this.isInAddress = Boolean(id);
    this.#library.forget();
    this.#job.forget();
    this.#acting.error = undefined;
    scrollTo({ top: 0 });
  }

  /** @param {Catalogue} catalogue */
  draw(catalogue) {
    const library = this.#library.ask("library");
    const runs = (library.value ?? library.earlier)?.runs.filter((run) => run.kind === "train") ?? [];
    const isGone = library.value && !runs.some((run) => run.id === this.id);
    if (isGone && !this.isInAddress) this.id = runs[0]?.id ?? "";
    const job = this.#job.ask(this.id ? `jobs/${this.id}` : null);

    /** @type {Option[]} */
    const choices = runs.map((run) => [run.id, `${run.title} · ${run.id}`]);
    const oninput = (/** @type {{target: HTMLSelectElement}} */ event) => goTo(`training/${event.target.value}`);
    const welcome = [
      h("h1", {}, "Watch a player learn"),
      h(
        "p.soft",
        {},
        "Start a run. Its curve and its chart appear here as it learns, graded against the true optimum.",
      ),
    ];
    return h(
      "div.split",
      { classes: { "result-first": this.id } },
      h("div.panel.form", {}, this.#drawForm(catalogue)),
      h(
        "div.panel.result",
        {},
        runs.length > 1 && h("div.controls", {}, new Fields({ run: this.id }).menu("run", "Run", choices, { oninput })),
        this.id
          ? whenKnown(job, (shown) => this.#drawRun(shown, shown === job.value, catalogue))
          : [welcome, problemOf(library)],
      ),
      this.#deletion.draw(),
    );
  }

  /** @param {Catalogue} catalogue */
  #drawForm(catalogue) {
    const { state } = this;
    const methods = catalogue.methods_for[state.kind];
    if (!methods.includes(state.method)) state.method = methods[0] ?? "";
    state.settings[state.method] ??= {};
    const settings = new Fields(state.settings[state.method]);
    const fields = new Fields(state, this.#starting.error);
    const isCards = state.kind === "blackjack";
    const ownSettings = (catalogue.methods[state.method] ?? []).map((setting) => drawSetting(settings, setting));
    return form(
      () => this.#start(),
      h("h2", {}, "A new run"),
      h(
        "div.fields",
        {},
        fields.menu("kind", "Game", GAMES),
        fields.menu("method", "Method", methods),
        fields.text("seconds", "Seconds", { inputmode: "numeric" }),
        fields.text("seed", "Seed", { placeholder: "any", inputmode: "numeric" }),
      ),
      isCards && this.rules.draw(catalogue),
      h("details", {}, h("summary", {}, "The method's settings"), h("div.fields", {}, ownSettings)),
      catalogue.missing && h("small", {}, catalogue.missing),
      !(isCards && this.rules.answer.error) && fields.otherProblem(),
      h("button.primary", { "aria-busy": this.#starting.isBusy, disabled: !methods.length }, "Start training"),
    );
  }

  #start() {
    const { kind, method, seconds, seed } = this.state;
    const typed = Object.entries(this.state.settings[method]).filter(([, value]) => value.trim());
    const request = { method, settings: Object.fromEntries(typed), seconds, seed: seed.trim() || null };
    this.#starting.run(async () => {
      const game = kind === "blackjack" ? await this.rules.whole() : { game: kind };
      /** @type {JobOut} */
      const job = await send("POST", "jobs/train", { ...game, ...request });
      goTo(`training/${job.id}`);
    });
  }

  /**
   * @param {JobOut} job
   * @param {boolean} isCurrent
   * @param {Catalogue} catalogue
   */
  #drawRun(job, isCurrent, catalogue) {
    const { chart, best, request } = job;
    const settings = Object.entries({ seconds: request.seconds, seed: request.seed, ...job.settings });
    const listed = settings.map(([name, value]) => `${name.replaceAll("_", " ")} ${value}`);
    const drawnChart = chart && best && drawChart({ chart, best, meanings: catalogue.codes });
    return [
      h("h1.one-line", {}, job.title),
      this.#drawButtons(job, isCurrent),
      problemOf(this.#acting),
      h("progress", { max: 1, value: job.progress, "aria-label": "Progress" }),
      figures({ Status: job.status, [capitalised(job.unit)]: plain(job.n), ...this.#standing(job, isCurrent) }),
      job.error && h("p.problem", { role: "alert" }, job.error),
      h("p.soft", {}, `Its settings: ${listed.join(", ")}.`),
      h(
        "div.pair",
        {},
        job.curve.length > 1 && drawCurve(job),
        drawnChart && h("div.stack", {}, h("small", {}, "Boxed cells differ from the best chart."), drawnChart),
      ),
    ];
  }

  /**
   * The curve is behind the player, so its last point is named as that. A player at rest is graded as it stands.
   * @param {JobOut} job
   * @param {boolean} isCurrent
   * @returns {Record<string, string>}
   */
  #standing(job, isCurrent) {
    const isGradable = isCurrent && job.best && job.player && job.status !== "running";
    const grade = this.#grade.ask(isGradable ? `jobs/${job.id}/grade` : null);
    if (isGradable) {
      const waiting = grade.error ? "not known" : "…";
      return { "Exact regret a round": grade.value ? percent(grade.value.regret, 4) : waiting };
    }
    const last = job.curve.at(-1);
    const measure = job.best ? "Regret" : "Wins against random";
    if (!last) return { [measure]: NONE };
    const interval = last.ci95 ? ` ± ${plain(100 * last.ci95, 1)}` : "";
    const figure = job.best ? percent(last.regret ?? 0, 4) : percent(last.ev ?? 0) + interval;
    return { [`${measure} after ${plain(last.n ?? 0)} ${job.unit}`]: figure };
  }

  /**
   * All four are always there, so that none moves under the pointer.
   * @param {JobOut} job
   * @param {boolean} isCurrent
   */
  #drawButtons(job, isCurrent) {
    const path = `jobs/${job.id}`;
    const isRunning = job.status === "running";
    const onward = job.status === "done" ? "Train longer" : "Resume";
    const toggle = () => {
      this.#acting.run(async () => this.#job.put(path, await send("POST", `${path}/${isRunning ? "stop" : "resume"}`)));
    };
    const seat = () => {
      const { game, deck, deck_file } = job.request;
      this.#acting.run(() => sitDown({ game, deck, deck_file, players: ["human", job.player] }));
    };
    const remove = () => {
      this.#acting.run(async () => {
        await send("DELETE", path);
        this.enter("");
        history.replaceState(null, "", "#/training");
      });
    };
    const hasPlayer = isCurrent && Boolean(job.player);
    const link = { href: hasPlayer ? `api/${path}/player` : null, download: true, "aria-disabled": !hasPlayer || null };
    return h(
      "div.row.even.controls",
      {},
      button(isRunning ? "Stop" : onward, toggle, { isOff: !isCurrent, once: true }),
      button("Seat it at a table", seat, { isOff: !hasPlayer, isPrimary: true }),
      h("a.button", { role: "link", ...link }, "Download"),
      button("Delete", () => this.#deletion.ask(`The run “${job.title}”, with its player,`, remove), {
        isOff: !isCurrent,
      }),
    );
  }
}

/**
 * @param {Fields<Record<string, string>>} fields
 * @param {Setting} setting
 */
function drawSetting(fields, { name, help, default: usual, choices }) {
  const label = name.replaceAll("_", " ");
  const unset = usual || "automatic";
  if (!choices.length) return fields.text(name, label, { help, placeholder: unset });
  return fields.menu(name, label, [["", unset], ...choices.filter((choice) => choice !== usual)], { help });
}

/** @param {JobOut} job */
function drawCurve({ curve, best, unit }) {
  const points = curve.map(({ n, regret, ev }) => ({
    x: Math.max(n ?? 0, 1),
    y: best ? Math.max(regret ?? 0, SMALLEST_PLOTTED) : (ev ?? 0),
    label: `${plain(n ?? 0)}: ${percent((best ? regret : ev) ?? 0, best ? 4 : 1)}`,
  }));
  return linePlot(points, {
    x: `Training, in ${unit}`,
    y: best ? "Exact regret a round" : "Wins against random",
    format: (share) => `${Number((100 * share).toPrecision(2))}%`,
    logX: true,
    logY: Boolean(best),
    height: 280,
  });
}
