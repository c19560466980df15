// Drawing the Las Vegas table.

import { h } from "./dom.js";
import { seatName } from "./timeline.js";

export const TITLE = "Las Vegas";
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {string} move */
export const keyFor = (move) => move;

/** @param {any} view */
export const lingers = (view) => view.lasvegas.settled !== null;

/** @param {number} face @param {string} [colour] */
const die = (face, colour = "") =>
  h(`svg.die.${colour}`, { viewBox: "0 0 20 20", "aria-hidden": "true" },
    h("rect", { width: 20, height: 20, rx: 4 }),
    PIPS[face - 1].map((pip) => h("circle", { cx: 5 + 5 * (pip % 3), cy: 5 + 5 * Math.floor(pip / 3), r: 1.9 })));

/** @param {any} casino @param {number} face @param {number} seats @param {boolean} previewed */
function drawCasino({ notes, dice, paid, tied }, face, seats, previewed) {
  const order = [...dice.keys()].filter((colour) => dice[colour]).sort((a, b) => dice[b] - dice[a]);
  const stakes = order.map((colour) =>
    h(`div.stake.${colour < seats ? `c${colour}` : "white"}.${tied[colour] ? "tied" : ""}`, {},
      h("span.badge", {}, colour < seats ? colour + 1 : "W"),
      h("span.dice", { role: "img", "aria-label": `${dice[colour]} dice` }, Array.from({ length: dice[colour] }, () => die(face))),
      tied[colour] ? h("span.bad", {}, "tied") : h("b", {}, paid[colour] ? `$${paid[colour]}k` : "–")));
  const head = h("div.row", {}, die(face), notes.map((note) => h("span.note", {}, `$${note}k`)));
  return h(`section.casino.${previewed ? "previewed" : ""}`, { "aria-label": `Casino ${face}` }, head, stakes);
}

/** @param {any} view @param {any} table @param {string} [face] a move to preview */
export function drawBoard(view, table, face) {
  const shown = view.lasvegas;
  const seats = shown.cash.length;
  const casinos = (list) => h("div.casinos", {}, list.map((casino, at) => drawCasino(+face === at + 1 && list === shown.casinos ? shown.previews[face] : casino, at + 1, seats, +face === at + 1 && list === shown.casinos)));
  const players = shown.cash.map((cash, seat) =>
    h(`div.plate.c${seat}.${seat === view.mover || shown.wins?.[seat] ? "active" : ""}`, {},
      h("span.badge", {}, seat + 1), " ", seatName(table, seat), h("b", {}, `$${cash}k`),
      shown.wins ? (shown.wins[seat] ? "★ wins" : "") : `${seat === view.mover ? "▸ " : ""}${shown.in_hand[seat]} ${shown.in_hand[seat] === 1 ? "die" : "dice"}${shown.white_in_hand[seat] ? ` + ${shown.white_in_hand[seat]} white` : ""}`));
  const settled = shown.settled && !shown.wins && [h("p.motto", {}, `Round ${shown.round - 1} paid out`), casinos(shown.settled)];
  const heading = shown.wins ? "The last round's payouts" : `Round ${shown.round} · payouts as they stand`;
  return h("div.stack", {},
    h("div.felt", {}, h("div.players", {}, players), h("p.motto", {}, heading), casinos(shown.casinos)),
    settled ? h("div.felt", {}, settled) : null);
}

/** @param {any} view @param {any} table @param {any} hands what the controls can do */
export function drawControls(view, table, { mine, move, preview }) {
  if (view.mover === null) return h("b", { role: "status" }, `${view.step.lines.at(-1)} See the review.`);
  const { roll, white_roll: whites } = view.lasvegas;
  const faces = view.legal.map((face) => {
    const dice = [[roll, `c${view.mover}`], [whites, "white"]].flatMap(([faces, colour]) => faces.filter((one) => one === +face).map((one) => die(one, colour)));
    const looking = { onmouseenter: () => preview(face), onfocus: () => preview(face), onmouseleave: () => preview() };
    return h("button.face", { disabled: !mine, "aria-label": `Place ${dice.length} on casino ${face}`, onclick: () => move(face), ...looking }, dice, h("kbd", {}, face));
  });
  return [h("span.soft", {}, mine ? `Seat ${view.mover + 1}, choose a face` : `Seat ${view.mover + 1} rolled`), faces];
}
