// A seat's decisions, graded.

import { field, figures, fill, h, percent, select, signed } from "./dom.js";
import { worth } from "./hints.js";
import { linePlot } from "./plot.js";
import { seatName } from "./timeline.js";

const MARKS = { best: "✓", good: "✓", inaccuracy: "?!", mistake: "?", blunder: "??" };
let asked = 0;

/** @param {Element} place @param {any} timeline @param {number} seat @param {any} hands what the review can do */
export async function drawReview(place, timeline, seat, { jump, retry, choose, wanted }) {
  const number = ++asked;
  const review = await timeline.ask(timeline.line.at(-1), `/review?seat=${seat}`);
  if (number !== asked || !wanted()) return;
  const { table } = timeline;
  const amount = (value) => (review.exact ? signed(value, 1) : `${signed(100 * value, 0)}%`);
  const named = (move) => (review.exact ? move : `face ${move}`);
  const slipped = (decision) => MARKS[decision.grade] !== "✓";

  const puzzle = (decision) => ({
    node: decision.node,
    prompt: `Before, the move was ${named(decision.move)}. Find a better one.`,
    verdict: (move) => `${move === decision.best ? "✓ That is the best move" : `✗ ${named(decision.best)} is better`}: it is worth ${worth(table.kind, decision.values[decision.best])}${move === decision.best ? "" : `, and yours ${worth(table.kind, decision.values[move])}`}.`,
  });
  const item = (decision) =>
    h("li.row", {},
      h("button.entry", { onclick: () => jump(decision.node), "aria-current": decision.node === timeline.at && "step" },
        h(`b.${slipped(decision) ? "bad" : "good"}`, {}, `${MARKS[decision.grade]} ${decision.grade} `),
        `${decision.position}: ${named(decision.move)}`,
        slipped(decision) && h("span.soft", {}, `\n${named(decision.best)} was better by ${review.exact ? decision.cost.toFixed(2) : percent(decision.cost)}`)),
      slipped(decision) && table.people[seat] && h("button", { onclick: () => retry(puzzle(decision)) }, "Retry"));

  const points = review.decisions.map((decision, at) => ({ x: at + 1, y: decision.standing, marked: slipped(decision), label: `${decision.position}: ${decision.grade}`, onclick: () => jump(decision.node) }));
  const seats = table.players.map((_, at) => [String(at), `${at + 1} · ${seatName(table, at)}`]);
  fill(place,
    field("Seat", select(seats, { value: String(seat), "data-key": "seat", onchange: (event) => choose(+event.target.value) })),
    figures({ Expected: amount(review.expected), Skill: amount(review.skill), Luck: amount(review.luck), Result: amount(review.result) }),
    h("small", {}, review.exact ? "Exact, against best play from a full shoe." : "Chances of winning, as the network estimates them."),
    points.length > 1 && linePlot(points, { x: "Decision", y: review.exact ? "Bank" : "Chance", format: (y) => (review.exact ? signed(y) : percent(y, 0)), width: 340, height: 150 }),
    points.length ? h("ol.log", { "aria-label": "Decisions" }, review.decisions.map(item)) : h("p.soft", {}, "Play a round, and its decisions appear here."));
}
