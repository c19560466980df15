// How the sittings of one drill have gone, over time.

import { h } from "../core/draw.js";
import { percent, plain, when } from "../core/format.js";
import { Fields } from "../parts/fields.js";
import { dataTable, figures } from "../parts/figures.js";
import { linePlot } from "../parts/plot.js";

/** @import { ListedSitting } from "#api" */

const LISTED = 10;
const PLOTTED = 100;
const LEAST_COST = 0.005;

/** @param {number} cost in money an hour */
export function costInWords(cost) {
  return cost < LEAST_COST ? "under 0.01" : plain(cost, 2);
}

/**
 * Only sittings of one game and system can be compared.
 * @param {ListedSitting[]} all the newest first
 * @param {{drill: string, subject: string}} choice
 */
export function drawProgress(all, choice) {
  const ofDrill = all.filter((sitting) => sitting.drill === choice.drill && sitting.answered > 0);
  if (!ofDrill.length) {
    return h("p.soft", {}, "Each error is priced in money an hour. Finish a drill, and your record appears here.");
  }
  const subjects = [...new Set(ofDrill.map((sitting) => sitting.subject))];
  const subject = subjects.includes(choice.subject) ? choice.subject : subjects[0];
  const sittings = ofDrill.filter((sitting) => sitting.subject === subject);
  const [latest] = sittings;

  const rows = sittings
    .slice(0, LISTED)
    .map((sitting) => [
      [h("a", { href: `#/practice/${sitting.id}` }, when(sitting.started)), h("small", {}, sitting.title)],
      `${sitting.right} of ${sitting.answered}${sitting.is_over ? "" : " so far"}`,
      plain(sitting.cost, 2),
    ]);
  return [
    subjects.length > 1
      ? new Fields(choice).menu("subject", "Game practised", subjects, { value: subject })
      : h("p.soft", {}, subject),
    figures({
      Sittings: plain(sittings.length),
      "Right last time": percent(latest.right / latest.answered, 0),
      "Its errors cost, an hour": plain(latest.cost, 2),
    }),
    drawPlots(sittings.filter((sitting) => sitting.is_over)),
    dataTable("Sittings", { columns: ["When", "Right", "Cost an hour"], rows, words: 1 }),
  ];
}

/** @param {ListedSitting[]} finished the newest first */
function drawPlots(finished) {
  if (finished.length < 2) return null;
  /** @param {(sitting: ListedSitting) => number} measure */
  function pointsOf(measure) {
    const points = finished.map((sitting, age) => ({
      x: finished.length - age,
      y: measure(sitting),
      label: when(sitting.started),
    }));
    return points.slice(0, PLOTTED).reverse();
  }
  const look = { x: "Finished sitting", height: 200 };
  const shares = pointsOf((sitting) => sitting.right / sitting.answered);
  const costs = pointsOf((sitting) => sitting.cost);
  return h(
    "div.pair",
    {},
    linePlot(shares, { ...look, y: "Right answers", format: (share) => percent(share, 0) }),
    linePlot(costs, { ...look, y: "Cost of the errors, an hour", format: (cost) => plain(cost) }),
  );
}
