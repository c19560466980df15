// Drawing the blackjack table.

import { h, signed } from "./dom.js";
import { seatName } from "./timeline.js";

export const TITLE = "Blackjack";
const KEYS = { split: "p", surrender: "r", decline: "n" };
const CHIPS = [1, 5, 25];
const ONE_SUIT = { spades: 0, suited: 1 };
let lastDrawn = new Set();

/** @param {string} move */
export const keyFor = (move) => KEYS[move] ?? (move === "deal" ? "n" : move[0]);

/** Whether autoplay should leave more time to see a position. @param {any} view */
export const lingers = (view) => view.mover === null && view.step.round > 0;

/** @param {number} amount */
const chipClass = (amount) => `chip.${amount >= 25 ? "many" : amount >= 5 ? "five" : ""}`;

/** @param {any} view @param {any} table */
export function drawBoard(view, table) {
  const shown = view.blackjack;
  const drawn = new Set();

  // Only a bonus hand has suits that matter. The others are picked so that a card keeps its own, and no run is suited.
  function card(rank, owner, suits) {
    let copy = 0;
    while (drawn.has(`${view.step.round} ${owner} ${rank} ${copy}`)) copy++;
    const key = `${view.step.round} ${owner} ${rank} ${copy}`;
    const suit = ONE_SUIT[suits] ?? (view.step.round + owner + copy + rank.codePointAt(0)) % 4;
    const name = rank === "T" ? "10" : rank;
    drawn.add(key);
    return h(`div.card.${suit % 2 ? "red" : ""}.${lastDrawn.has(key) ? "" : "new"}`, { role: "img", "aria-label": name }, h("b", {}, name.slice(0, 4)), `${"♠♥♣♦"[suit]}\ufe0e`);
  }

  function hand({ cards, total, active, stake, net, free, suits }, seat) {
    const outcome = net === null ? "" : net === 0 ? " · push" : ` · ${signed(net)}`;
    return h(`div.hand.${active ? "active" : ""}`, {},
      h("div.cards", {}, cards.map((rank) => card(rank, seat, suits))),
      h("div.row", {},
        stake > 0 && h(`span.${chipClass(stake)}`, { role: "img", "aria-label": `Bet ${stake}` }, stake),
        free > 0 && h("span.pill", {}, `${free} free`),
        h(`span.pill.${net > 0 ? "good" : net < 0 ? "bad" : ""}`, {}, active && "▸ ", total, outcome)));
  }

  const seats = shown.hands.map((hands, seat) =>
    h("div.seat", {},
      h("div.hands", {}, hands.map((one) => hand(one, seat))),
      h("div.plate", {}, `${seat + 1} · ${seatName(table, seat)}`, h("br"), h("b", {}, signed(shown.banks[seat])), shown.insured[seat] && " · insured")));
  const dealer = h("div.hand", {},
    h("div.cards", {}, shown.dealer.cards.map((rank) => card(rank, 9)), shown.face_down && h("div.card.down", { role: "img", "aria-label": "Face down" })),
    h("span.pill", {}, ["Dealer", shown.dealer.total, shown.shuffled && "fresh shoe"].filter(Boolean).join(" · ")));
  lastDrawn = drawn;
  return h(`div.felt.blackjack.${shown.hands.flat().length > 5 ? "crowded" : ""}`, {}, dealer, h("p.motto", {}, table.name), h("div.seats", {}, seats));
}

/** @param {any} view @param {any} table @param {any} hands what the controls can do */
export function drawControls(view, table, { mine, move, wager, redraw }) {
  if (!mine) return h("span.soft", {}, view.mover === null ? "The round is over." : `Seat ${view.mover + 1} is to play.`);
  const buttons = view.legal.map((name) =>
    h(`button.${view.mover === null ? "primary" : ""}`, { "data-key": name, "aria-label": name, onclick: () => move(name) }, name, h("kbd", {}, keyFor(name))));
  if (view.mover !== null) return buttons;
  const [least, most] = wager.limits;
  const bet = (amount) => ((wager.amount = Math.min(Math.max(amount, least), most)), redraw());
  return [
    CHIPS.map((chip) => h(`button.${chipClass(chip)}`, { "data-key": chip, "aria-label": `Add ${chip} to the bet`, onclick: () => bet(wager.amount + chip) }, chip)),
    h("button", { "data-key": "least", onclick: () => bet(least) }, "Least"),
    h("b", { role: "status" }, `Bet ${wager.amount}`),
    buttons,
  ];
}
