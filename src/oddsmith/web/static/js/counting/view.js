// What counting is worth in a game, and what to bet. The rounds are simulated once, and every question about the
// bets is answered from those.

import { h } from "../core/draw.js";
import { download } from "../core/files.js";
import { percent, plain, signed } from "../core/format.js";
import { remembered } from "../core/memory.js";
import { Query, Refusal, send, Task } from "../core/requests.js";
import { goTo, View } from "../core/view.js";
import { problemOf, whenKnown } from "../parts/answers.js";
import { button } from "../parts/controls.js";
import { Fields } from "../parts/fields.js";
import { dataTable, figures } from "../parts/figures.js";
import { linePlot } from "../parts/plot.js";
import { GameFields, gameOf } from "../parts/rules.js";
import { OWN_TAGS, systemFields, systemRequest, USUAL_SYSTEM } from "../parts/system.js";
import { handOver } from "../practice/view.js";
import { Simulation } from "./simulation.js";

/** @import { AskOut, CardOut, Catalogue, JobOut, RulesOut } from "#api" */
/** @import { Answer } from "../core/requests.js" */
/** @import { Option } from "../parts/fields.js" */

/** @type {Option[]} */
const ROUNDS = [
  ["5000000", "5 million"],
  ["20000000", "20 million"],
  ["200000000", "200 million"],
  ["1000000000", "1 billion"],
];
/** @type {Option[]} */
const SIZINGS = [
  ["score", "for the highest SCORE"],
  ["risk", "to win most within the risk"],
  ["kelly", "by a fraction of Kelly"],
  ["ramp", "by my own ramp"],
];
const TYPING_MS = 80;
const CARD_MS = 300;

export class CountingView extends View {
  setup = remembered("counting", { game: gameOf("6D S17 DAS LS 83%"), ...USUAL_SYSTEM, n: "20000000" });
  question = remembered("bets", {
    bets: "10-150",
    bankroll: "10,000",
    sizing: "score",
    risk: "5%",
    kelly: "0.5",
    ramp: "1:10,2:50,4:150",
    spread: "",
    wong: "",
    rounds_per_hour: "100",
  });
  rules = new GameFields(this.setup.game);
  #simulation = new Simulation();
  /** @type {Query<AskOut>} */
  #asked = new Query({ waitMs: TYPING_MS });
  /** @type {Query<CardOut>} */
  #card = new Query({ waitMs: CARD_MS });
  /** The run that the last answer was about. */
  #answeredRun = "";
  #opening = new Task();
  #filing = new Task();

  /** @param {string} id of a run to take up */
  enter(id) {
    this.#opening.error = undefined;
    if (!id) return this.#simulation.forget(); // it may have been deleted meanwhile
    this.#opening.run(async () => {
      /** @type {JobOut} */
      const job = await send("GET", `jobs/${id}`);
      if (job.kind !== "count") throw new Refusal("That run is no count. Open it from the Library.");
      const { game, deck, deck_file, system, tags, indices, n } = /** @type {Record<string, any>} */ (job.request);
      // A run names its deck even if it was the game's own, which must not stay when the rules are changed.
      /** @type {RulesOut} */
      const usual = await send("POST", "rules", { game });
      Object.assign(this.setup.game, { game, deck: deck === usual.deck ? null : deck, deck_file });
      Object.assign(this.setup, tags ? { system: OWN_TAGS, tags } : { system }, { indices: `${indices}`, n: `${n}` });
      this.#simulation.adopt(id, this.#request);
      if (location.hash.endsWith(id)) history.replaceState(null, "", "#/counting"); // from here on the form says which
    });
  }

  get #request() {
    return { ...this.setup.game, ...systemRequest(this.setup), n: this.setup.n };
  }

  /** @param {Catalogue} catalogue */
  draw(catalogue) {
    const run = this.#simulation.of(this.rules.accepted && !this.#opening.isBusy ? this.#request : undefined);
    const job = run.value?.status === "done" ? run.value : undefined;
    const asked = this.#asked.ask(job ? `jobs/${job.id}/ask` : null, this.question);
    if (job && asked.value) this.#answeredRun = job.id;

    const setup = new Fields(this.setup, run.error);
    const bets = new Fields(this.question, asked.error);
    const rounds = ROUNDS.some(([n]) => n === this.setup.n) ? ROUNDS : [...ROUNDS, this.setup.n];
    const simulated = h(
      "div.fields",
      {},
      systemFields(setup, catalogue),
      setup.menu("n", "Rounds to simulate", rounds),
    );
    const betting = drawBets(bets);
    return h(
      "div.split.counting",
      {},
      h(
        "div.stack.form",
        {},
        h("div.panel", {}, h("h2", {}, "The game"), this.rules.draw(catalogue), simulated),
        h(
          "div.panel",
          {},
          h("h2", {}, "Your bets"),
          betting,
          asked.value && h("div.nearby", {}, figures(headline(asked.value))),
        ),
      ),
      h(
        "div.panel.result",
        {},
        h("h1", {}, run.value?.title ?? "What is this game worth?"),
        problemOf(this.#opening),
        problemOf(this.#filing),
        setup.otherProblem(run.retry),
        bets.otherProblem(asked.retry),
        job ? this.#drawAnswer(job, asked) : this.#drawProgress(run),
      ),
    );
  }

  /** @param {Answer<JobOut>} run */
  #drawProgress({ value: job, error }) {
    if (error || this.rules.answer.error) return h("p.soft", {}, "Nothing is simulated until that is mended.");
    if (job?.status === "failed") return h("p.problem", { role: "alert" }, job.error);
    if (job?.status === "stopped") {
      return h(
        "div.row",
        {},
        "This simulation was stopped.",
        button("Start it again", () => this.#simulation.resume(job)),
      );
    }
    const words = "Generating indices and playing the rounds. After that, the bets change the figures at once.";
    return [h("p.soft", { role: "status" }, words), h("progress", { "aria-label": "Simulating" })];
  }

  /**
   * A mistyped field leaves the last figures in view, marked as such.
   * @param {JobOut} job
   * @param {Answer<AskOut>} asked
   */
  #drawAnswer(job, asked) {
    const shown = asked.value ?? (this.#answeredRun === job.id ? asked.earlier : undefined);
    const card = this.#card.ask(asked.value ? `jobs/${job.id}/card` : null, this.question);
    if (!shown) return null;
    const points = job.by_count.map(([count, advantage]) => ({ x: count, y: advantage }));
    const look = {
      x: shown.bets.columns[0],
      y: "Advantage",
      format: (/** @type {number} */ y) => `${signed(100 * y)}%`,
    };
    const details = h(
      "div.stack.details",
      { "aria-busy": !asked.value && !asked.error, classes: { outdated: asked.error } },
      asked.error &&
        h("p.notice", {}, "These figures are for the last bets that could be read, not for those in the form."),
      h("div", { role: "status" }, drawFigures(shown)),
      h("p", {}, shown.verdict, " ", h("span.soft", {}, shown.sample)),
      shown.notes.map((note) => h("p.soft", {}, note)),
      shown.warning && h("p.notice", {}, shown.warning),
      dataTable("The ramp", shown.bets),
      dataTable("The tags", shown.tags),
      h("p", {}, shown.how_to_count),
      this.#drawButtons(job, asked.value, card.value),
      h(
        "div.pair",
        {},
        h("div.stack", {}, dataTable("All the figures", shown.summary), points.length > 1 && linePlot(points, look)),
        dataTable("The indices", shown.indices),
      ),
      h("h2", {}, "Your card"),
    );
    return [details, !asked.error && h("div.card-page", {}, whenKnown(card, drawCard))];
  }

  /**
   * @param {JobOut} job
   * @param {AskOut | undefined} answer
   * @param {CardOut | undefined} card
   */
  #drawButtons(job, answer, card) {
    const save = () => {
      this.#filing.run(async () => download("card.pdf", await send("POST", `jobs/${job.id}/card.pdf`, this.question)));
    };
    const practise = () => {
      const { game, system, tags, indices } = this.setup;
      const { bets, rounds_per_hour } = this.question;
      handOver({ ...game }, { drill: "shoe", system, tags, indices, bets, rounds_per_hour, ramp: answer?.ramp ?? "" });
      goTo("practice");
    };
    return h(
      "div.row",
      {},
      button("Print the card", () => print(), { isOff: !card }),
      button("Download the card", save, { isOff: !answer }),
      button("Practise it", practise, { isOff: !answer }),
    );
  }
}

/** @param {Fields<CountingView["question"]>} fields */
function drawBets(fields) {
  const { sizing } = fields.state;
  return [
    h("div.fields", {}, fields.text("bankroll", "Bankroll"), fields.text("bets", "Table limits")),
    fields.menu("sizing", "Size the bets", SIZINGS),
    sizing === "ramp" && fields.text("ramp", "Your ramp", { help: "Each count, with its bet." }),
    h(
      "div.fields",
      {},
      fields.text("risk", "Risk of ruin to accept"),
      sizing === "kelly" && fields.text("kelly", "Fraction of Kelly"),
      sizing !== "ramp" && fields.text("spread", "Widest spread", { placeholder: "any" }),
      fields.text("wong", "Sit out below", { placeholder: "never; or best" }),
      fields.text("rounds_per_hour", "Rounds an hour", { inputmode: "numeric" }),
    ),
  ];
}

/** @param {AskOut} answer */
function headline(answer) {
  const interval = answer.win_ci95;
  const [least, most] = answer.risk_of_ruin_range ?? [1, 1];
  const range = least < 1 && h("small", {}, ` ${percent(least)} to ${percent(most)}`);
  return {
    "Win an hour (95%)": [
      signed(answer.win_per_hour, 2),
      interval !== null && h("small", {}, ` ± ${plain(interval, 2)}`),
    ],
    "Risk of ruin": [percent(answer.risk_of_ruin), range],
  };
}

/** @param {AskOut} answer */
function drawFigures(answer) {
  const needed = answer.bankroll_for_risk;
  return figures({
    ...headline(answer),
    "SD an hour": plain(answer.sd_per_hour, 0),
    "Bankroll for the risk you accept": needed === null ? "none is enough" : plain(needed, 0),
  });
}

/** @param {CardOut} card */
function drawCard({ svg }) {
  const alt = "The card to print, with the tags, the bets, and the chart marked with its indices";
  return h("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });
}
