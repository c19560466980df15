// Advice, which can be hidden: each move's value, the count, and the last search.

import { attempt } from "./api.js";
import { checkbox, dataTable, figures, fill, h, percent, signed } from "./dom.js";

/** @param {"blackjack" | "lasvegas"} kind @param {number} value */
export const worth = (kind, value) => (kind === "blackjack" ? signed(value, 3) : percent(Math.min(Math.max(value, 0), 1)));

/** @param {"blackjack" | "lasvegas"} kind @returns {{element: Element, draw: (timeline: any, hidden: boolean) => void}} */
export function hintsPanel(kind) {
  const cards = kind === "blackjack";
  const [body, search] = [h("div.stack"), h("div.stack")];
  let last = [];
  let asked = 0;
  const onchange = () => ((localStorage[`hints ${kind}`] = wanted.firstChild.checked), draw(...last));
  const wanted = checkbox(cards ? "Hints" : "What the network thinks", { checked: (localStorage[`hints ${kind}`] ?? String(cards)) === "true", onchange });
  const byShoe = checkbox("For the cards left", { onchange });

  function drawValues(values) {
    const entries = Object.entries(values).sort((a, b) => b[1] - a[1]);
    const [min, max] = cards ? [-1.2, 1.2] : [0, 1];
    const meaning = cards ? `Exact value for a bet of one, ${byShoe.firstChild.checked ? "from the cards left" : "from a full shoe"}.` : "Its estimate of the chance of winning.";
    const rows = entries.map(([move, value], at) => [h(at ? "span" : "b", {}, cards ? move : `face ${move}`, !at && " ★"), h("meter", { min, max, value, "aria-label": move }), h("span", {}, worth(kind, value))]);
    return entries.length ? [h("div.values", {}, rows), h("small", {}, meaning)] : h("small", {}, "Values appear when there is a choice.");
  }

  function drawShoe({ unseen, running, true: count }) {
    const left = Object.entries(unseen);
    const counts = running === null ? {} : { "Hi-Lo count": signed(running), ...(count !== null && { "True count": signed(count, 1) }) };
    return [figures({ ...counts, "Cards left": String(left.reduce((sum, [, n]) => sum + n, 0)) }), h("div.left", {}, left.map(([card, n]) => h("span", {}, h("b", {}, card), n)))];
  }

  function draw(timeline, hidden) {
    last = [timeline, hidden];
    const { search: found, step } = timeline.view;
    const rows = found.map(([move, value, visits]) => [move === step.move ? `${move} ✓` : move, visits.toLocaleString("en"), worth(kind, value)]);
    fill(search, found.length ? [h("h2", {}, `Seat ${step.seat + 1}'s search`), dataTable({ columns: ["Move", "Visits", "Value"], rows, words: 1 })] : null);
    search.hidden = !found.length;
    body.hidden = hidden || !wanted.firstChild.checked;
    byShoe.hidden = body.hidden || !cards;
    const number = ++asked;
    if (body.hidden) return;
    attempt(async () => {
      const { values, shoe } = await timeline.ask(timeline.at, `/analysis?by_shoe=${byShoe.firstChild.checked}`);
      if (number === asked) fill(body, drawValues(values), shoe && drawShoe(shoe));
    }, body);
  }

  return { element: h("section.panel", { "aria-label": "Hints" }, h("div.row", {}, h("div.grow", {}, wanted), byShoe), body, search), draw };
}
