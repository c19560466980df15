// A seat's decisions in the main line, graded.

import { h } from "../core/draw.js";
import { percent, plain, signed } from "../core/format.js";
import { Query } from "../core/requests.js";
import { whenKnown } from "../parts/answers.js";
import { button } from "../parts/controls.js";
import { Fields } from "../parts/fields.js";
import { figures } from "../parts/figures.js";
import { linePlot } from "../parts/plot.js";
import { seatName } from "./kinds.js";
import { Puzzles } from "./puzzles.js";

/** @import { Decision, Review as Graded, TableOut } from "#api" */
/** @import { Option } from "../parts/fields.js" */
/** @import { Play } from "./play.js" */

/** @type {Record<string, string>} */
const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

export class Review {
  /** @type {Query<Graded>} */
  #graded = new Query();

  /** @param {TableOut} table */
  constructor(table) {
    this.choice = { seat: String(Math.max(table.people.indexOf(true), 0)) };
  }

  /** @param {Play} play */
  draw(play) {
    const { table, path } = play.game;
    const answer = this.#graded.ask(`${path}/nodes/${table.main}/review?seat=${this.choice.seat}`);
    /** @type {Option[]} */
    const seats = table.players.map((_, seat) => [String(seat), `${seat + 1} · ${seatName(table, seat)}`]);
    return h(
      "div.stack.review",
      {},
      seats.length > 1 && new Fields(this.choice).menu("seat", "Seat to review", seats),
      whenKnown(answer, (graded) => drawGraded(play, graded, answer.value !== undefined)),
    );
  }
}

/** @param {Decision} decision */
function isMistake(decision) {
  return Object.hasOwn(MARKS, decision.grade);
}

/**
 * @param {Play} play
 * @param {Graded} graded
 * @param {boolean} isCurrent
 */
function drawGraded(play, graded, isCurrent) {
  const { table } = play.game;
  const { decisions } = graded;
  if (!decisions.length) return h("p.soft", {}, "Play a round, and its decisions appear here.");
  const mistakes = decisions.filter(isMistake);

  /** @param {Decision} first the others follow it, and then those before it */
  function learnFrom(first) {
    const place = mistakes.indexOf(first);
    play.mode = "paused";
    play.puzzles = new Puzzles(play.kind, table, [...mistakes.slice(place), ...mistakes.slice(0, place)]);
    scrollTo({ top: 0 }); // on a phone the board is above
  }

  /** @param {Decision} decision */
  function drawDecision(decision) {
    const { node, round, grade, position, move, best, cost } = decision;
    const wrong = isMistake(decision);
    const loss = table.contest ? `${plain(100 * cost, 1)} points` : plain(cost, 2);
    const words = [
      h("b", { classes: { bad: wrong, good: !wrong } }, `${MARKS[grade] ?? "✓"} ${grade}`),
      ` in round ${round}\n${position}: ${play.kind.nameOf(move)}`,
      wrong && h("span.soft", {}, `\nBetter by ${loss}: ${play.kind.nameOf(best)}`),
    ];
    const look = { classes: { entry: true }, "aria-current": node === play.game.at ? "step" : null };
    const retry = wrong && button("Retry", () => learnFrom(decision), { isOff: !isCurrent, classes: { retry: true } });
    return h(
      "li.row",
      { key: node },
      button(words, () => play.go(node), look),
      retry,
    );
  }

  const learn = `Learn from your mistakes (${mistakes.length})`;
  return [
    mistakes.length > 0 && button(learn, () => learnFrom(mistakes[0]), { isPrimary: true, isOff: !isCurrent }),
    drawFigures(table, graded),
    decisions.length > 1 && drawStandings(play, decisions),
    h("ol.decisions", { "aria-label": "Decisions" }, decisions.map(drawDecision)),
  ];
}

/**
 * @param {TableOut} table
 * @param {Graded} graded
 */
function drawFigures(table, { exact, expected, skill, luck, result }) {
  const source = exact ? "Exact, against best play" : "Estimated";
  if (!table.contest) {
    const amounts = { Expected: signed(expected, 1), Skill: signed(skill, 1), Luck: signed(luck, 1) };
    const shoe = table.deck === null ? "" : " from a full shoe";
    return [figures({ ...amounts, Result: signed(result, 1) }), h("small", {}, `${source}${shoe}.`)];
  }
  const points = { Skill: `${signed(100 * skill, 0)} pts`, Luck: `${signed(100 * luck, 0)} pts` };
  const chances = figures({ Start: percent(expected, 0), ...points, End: percent(result, 0) });
  return [
    chances,
    h("small", {}, `${source}. Skill and luck add up the points by which your chance of winning moved.`),
  ];
}

/**
 * @param {Play} play
 * @param {Decision[]} decisions
 */
function drawStandings(play, decisions) {
  const { contest, deck } = play.game.table;
  const points = decisions.map((decision, number) => ({
    x: number + 1,
    y: decision.standing,
    marked: isMistake(decision),
    label: `${decision.position}: ${decision.grade}`,
    onclick: () => play.go(decision.node),
  }));
  const look = { x: "Decision", height: 150 };
  if (contest) return linePlot(points, { ...look, y: "Chance of winning", format: (chance) => percent(chance, 0) });
  return linePlot(points, { ...look, y: deck === null ? "Mean payoff" : "Bank", format: (bank) => signed(bank) });
}
