// Advice, which can be hidden: each move's value, the count, and the last search.

import { h } from "../core/draw.js";
import { plain, signed } from "../core/format.js";
import { Query } from "../core/requests.js";
import { problemOf } from "../parts/answers.js";
import { Fields } from "../parts/fields.js";
import { dataTable, figures } from "../parts/figures.js";
import { worth } from "./kinds.js";

/** @import { AnalysisOut, NodeOut, ShoeCount, TableOut } from "#api" */
/** @import { Play } from "./play.js" */

export class Hints {
  /** @type {Query<AnalysisOut>} */
  #analysis = new Query();

  /** @param {{hints: boolean, byShoe: boolean}} preferences */
  constructor(preferences) {
    this.preferences = preferences;
  }

  /** @param {Play} play */
  #answerFor(play) {
    const { hints, byShoe } = this.preferences;
    const path = `${play.game.path}/nodes/${play.shown}/analysis?by_shoe=${byShoe}`;
    return this.#analysis.ask(hints && !play.puzzles ? path : null);
  }

  /**
   * @param {Play} play
   * @returns {string | undefined}
   */
  bestMove(play) {
    const [best] = bestFirst(this.#answerFor(play).value?.values ?? {});
    return best?.[0];
  }

  /** @param {Play} play */
  draw(play) {
    const { table } = play.game;
    const answer = this.#answerFor(play);
    const position = play.answer.value;
    const fields = new Fields(this.preferences);
    const hasCards = table.deck !== null;
    return h(
      "section.stack.hints",
      { "aria-label": "Hints", tabindex: 0, classes: { on: this.preferences.hints, long: hasCards } },
      h(
        "div.row.apart",
        {},
        fields.checkbox("hints", "Hints"),
        hasCards && fields.checkbox("byShoe", "For the cards left"),
      ),
      problemOf(answer),
      answer.value && this.#drawValues(play, answer.value.values),
      answer.value?.shoe && drawShoe(answer.value.shoe),
      position && this.preferences.hints && drawSearch(table, position),
    );
  }

  /**
   * @param {Play} play
   * @param {Record<string, number>} values
   */
  #drawValues(play, values) {
    const { table } = play.game;
    const ranked = bestFirst(values);
    if (!ranked.length) return h("small", {}, "Values appear when there is a choice.");
    const reach = Math.max(1, ...ranked.map(([, value]) => Math.abs(value)));
    const scale = table.contest ? { min: 0, max: 1 } : { min: -reach, max: reach };
    const rows = ranked.map(([move, value], place) => [
      place === 0 ? h("b", {}, `${play.kind.nameOf(move)} ★`) : h("span", {}, play.kind.nameOf(move)),
      h("meter", { ...scale, value, "aria-label": move }),
      h("span", {}, worth(table, value)),
    ]);
    return [h("div.values", {}, rows), h("small", {}, this.#meaning(table))];
  }

  /** @param {TableOut} table */
  #meaning(table) {
    if (table.deck !== null) {
      return `Exact for a bet of one, from ${this.preferences.byShoe ? "the cards left" : "a full shoe"}.`;
    }
    const measure = table.contest ? "chances of winning" : "mean payoffs";
    return table.exact ? `Exact ${measure}, with best play from here.` : `Estimated ${measure}.`;
  }
}

/** @param {Record<string, number>} values */
function bestFirst(values) {
  return Object.entries(values).sort(([, a], [, b]) => b - a);
}

/** @param {ShoeCount} shoe */
function drawShoe({ unseen, running, true: trueCount }) {
  const left = Object.entries(unseen);
  /** @type {Record<string, string>} */
  const counts = {};
  if (running !== null) counts["Hi-Lo count"] = signed(running);
  if (trueCount !== null) counts["True count"] = signed(trueCount, 1);
  counts["Cards left"] = plain(left.reduce((sum, [, copies]) => sum + copies, 0));
  const byCard = left.map(([card, copies]) => h("span", {}, h("b", {}, card), copies));
  return [figures(counts), h("div.left", {}, byCard)];
}

/**
 * @param {TableOut} table
 * @param {NodeOut} position
 */
function drawSearch(table, { search, step }) {
  if (!search.length || step.seat === null) return null;
  const rows = search.map(([move, value, visits]) => [
    move === step.move ? `${move} ✓` : move,
    plain(visits),
    worth(table, value),
  ]);
  const title = `Seat ${step.seat + 1}'s last search`;
  return [h("h2", {}, title), dataTable(title, { columns: ["Move", "Visits", "Value"], rows, words: 1 })];
}
