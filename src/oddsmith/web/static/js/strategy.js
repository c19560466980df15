// The best chart for any rules, and the exact cost of any other. Every change is graded at once.

import { h } from "./core/draw.js";
import { download, upload } from "./core/files.js";
import { counted, percent, withDeck } from "./core/format.js";
import { remembered } from "./core/memory.js";
import { Query, Task } from "./core/requests.js";
import { View } from "./core/view.js";
import { problemOf } from "./parts/answers.js";
import { drawChart } from "./parts/chart.js";
import { button, fileButton } from "./parts/controls.js";
import { Fields } from "./parts/fields.js";
import { dataTable, figures, wordList } from "./parts/figures.js";
import { GameFields, gameOf } from "./parts/rules.js";

/** @import { Catalogue, StrategyOut, Upload } from "#api" */
/** @import { Cells } from "./parts/chart.js" */
/** @import { Typed } from "./parts/fields.js" */

const TYPING_MS = 150;
const PASTED = "The pasted text";
const UNKNOWN = "…";

export class StrategyView extends View {
  /** The chart is the best one, or else that of `files`, with `edits` made to it. A paste is one more file. */
  state = remembered("strategy", {
    game: gameOf("6D H17 DAS LS"),
    pasted: "",
    files: /** @type {Upload[]} */ ([]),
    options: "",
    edits: /** @type {Cells} */ ({}),
  });
  rules = new GameFields(this.state.game);
  /** @type {Query<StrategyOut>} */
  #graded = new Query({ waitMs: TYPING_MS });
  #reading = new Task();

  /** @param {Catalogue} catalogue */
  draw(catalogue) {
    const { files, options, edits } = this.state;
    const game = this.#reading.isBusy ? undefined : this.rules.accepted;
    const answer = this.#graded.ask(game ? "strategy" : null, { ...game, files, options, edits });
    const fields = new Fields(this.state, answer.error);
    const ownChart = this.#drawOwnChart(fields);
    const hasFailed = Boolean(answer.error ?? this.rules.answer.error);
    const shown = hasFailed ? undefined : (answer.value ?? answer.earlier);
    return h(
      "div.split",
      {},
      h("div.stack.form", {}, h("div.panel", {}, h("h2", {}, "The game"), this.rules.draw(catalogue)), ownChart),
      h(
        "div.panel.result",
        {},
        h(
          "h1",
          {},
          answer.value ? withDeck(answer.value.rules, answer.value.deck) : "Strategy",
          h("small", {}, this.#source),
        ),
        drawFigures(answer.value),
        fields.otherProblem(answer.retry),
        hasFailed && h("p.soft", {}, "No chart is graded until that is mended. Your edits are kept."),
        this.#drawButtons(answer.value),
        shown && this.#drawGraded(shown, answer.value !== undefined, catalogue),
      ),
    );
  }

  get #source() {
    const { files, edits } = this.state;
    const edited = Object.values(edits).flatMap(Object.keys).length;
    const source = files.map((file) => file.name).join(", ") || "The best chart";
    return edited ? `${source}, with ${counted(edited, "cell")} edited` : source;
  }

  /** @param {Fields<StrategyView["state"]>} fields */
  #drawOwnChart(fields) {
    /** @param {Typed} event */
    const oninput = ({ target }) => {
      this.state.pasted = target.value;
      this.#use(target.value.trim() ? [new File([target.value], PASTED)] : []);
    };
    /** @param {File[]} files */
    const choose = (files) => {
      this.state.pasted = "";
      this.#use(files);
    };
    const placeholder = "From a web page or a spreadsheet, in any ordinary layout";
    return h(
      "div.panel",
      {},
      h("h2", {}, "Your own chart"),
      fields.control("textarea", "pasted", "Paste it", { rows: 4, spellcheck: "false", placeholder, oninput }),
      fileButton("Or choose its files", choose, { multiple: true }),
      problemOf(this.#reading),
      fields.text("options", "Options, if it asks for any", { placeholder: "such as columns=ace-last" }),
    );
  }

  /**
   * Whatever was given last is the chart.
   * @param {File[]} files
   */
  #use(files) {
    this.#reading.runInTurn(async () => {
      Object.assign(this.state, { files: [], edits: {} });
      this.state.files = await Promise.all(files.map((file) => upload(file)));
    });
  }

  /** @param {StrategyOut | undefined} graded */
  #drawButtons(graded) {
    const reset = () => Object.assign(this.state, { pasted: "", files: [], edits: {} });
    return h(
      "div.row.controls",
      {},
      button("Back to the best", reset),
      button("Download CSV", () => graded && download("chart.csv", csvOf(graded)), { isOff: !graded }),
      button("Print", () => print(), { isOff: !graded }),
    );
  }

  /**
   * @param {StrategyOut} graded
   * @param {boolean} isCurrent
   * @param {Catalogue} catalogue
   */
  #drawGraded(graded, isCurrent, catalogue) {
    const { edits } = this.state;
    const chart = Object.fromEntries(
      Object.entries(graded.chart).map(([row, cells]) => [row, withEdits(cells, edits[row])]),
    );
    /**
     * @param {string} row
     * @param {string} up
     */
    function edit(row, up) {
      const codes = graded.choices[row];
      edits[row] = { ...edits[row], [up]: codes[(codes.indexOf(chart[row][up]) + 1) % codes.length] };
    }
    const titles = Object.fromEntries(graded.sections.map(([title, groups]) => [groups[0][0], title]));
    const { mistakes, notes } = graded;
    const words = this.rules.answer.value?.words;
    return h(
      "div.stack",
      { "aria-busy": !isCurrent },
      h(
        "div.pair",
        {},
        drawChart({ chart, best: graded.best, meanings: catalogue.codes, titles, edit }),
        h(
          "div.stack",
          {},
          h(
            "p.soft.controls",
            {},
            "Click a cell to try its next play. Every figure is exact, for one round off the top.",
          ),
          mistakes.rows.length > 0 && [h("h2", {}, "Costliest mistakes"), drawMistakes(graded)],
          notes.length > 0 && [h("h2", {}, "How it was read"), wordList(notes)],
          words && [h("h2", {}, "The rules"), wordList(words)],
        ),
      ),
    );
  }
}

/**
 * @param {Record<string, string>} cells
 * @param {Record<string, string>} [edits] some may be for another deck's cards
 */
function withEdits(cells, edits = {}) {
  return Object.fromEntries(Object.entries(cells).map(([up, code]) => [up, edits[up] ?? code]));
}

/** @param {StrategyOut | undefined} graded */
function drawFigures(graded) {
  const shown = figures({
    "House edge, best play": graded ? percent(-graded.ev, 3) : UNKNOWN,
    "With this chart": graded ? percent(-graded.chart_ev, 3) : UNKNOWN,
    "Cost against the best chart": graded ? percent(graded.cost, 4) : UNKNOWN,
  });
  return h("div.headline", { role: "status" }, shown);
}

/**
 * In three columns, so that it fits beside the chart.
 * @param {StrategyOut} graded
 */
function drawMistakes({ mistakes }) {
  const rows = mistakes.rows.map(([hand, up, plays, better, onceIn, cost]) => [
    [`${hand} against ${up}`, h("small", {}, `${better}, not ${plays}`)],
    onceIn.replace(" rounds", ""),
    cost,
  ]);
  return dataTable("Costliest mistakes", { columns: ["Hand", "Once in", "Cost a round"], rows, words: 1 });
}

/** @param {StrategyOut} graded */
function csvOf({ chart, ups }) {
  const rows = Object.entries(chart).map(([row, cells]) => [row, ...ups.map((up) => cells[up])]);
  return [["hand", ...ups], ...rows].map((row) => `${row.join(",")}\n`).join("");
}
