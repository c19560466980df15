// The table of a user's own game: what the mover sees, in words, and a button for each move.

import { h } from "../core/draw.js";
import { plain } from "../core/format.js";
import { moveButton, seatName } from "./kinds.js";

/** @import { NodeOut } from "#api" */
/** @import { Kind, Scene } from "./kinds.js" */

const MOST_KEYS = 9;

/** @type {Kind} */
export const PLAIN = {
  name: "plain",
  title: "Your game",
  firstGame: null,
  describe: (table) => table.name,
  drawBoard,
  drawMoves: (scene) => scene.position.legal.map((move) => moveButton(scene, move, move, keyFor(move, scene.position))),
  keyFor,
  nameOf: (move) => `“${move}”`,
  lingers: () => false,
  outcome,
};

/**
 * @param {string} move
 * @param {NodeOut} position
 */
function keyFor(move, position) {
  const number = position.legal.indexOf(move) + 1;
  return number <= MOST_KEYS ? String(number) : "";
}

/** @param {NodeOut} position */
function outcome(position) {
  const payoffs = position.plain?.payoffs ?? [];
  if (payoffs.length === 1) return `The game is over, with a payoff of ${plain(payoffs[0])}.`;
  const best = Math.max(...payoffs);
  const winners = [...payoffs.keys()].filter((seat) => payoffs[seat] === best).map((seat) => seat + 1);
  return winners.length === 1 ? `Seat ${winners[0]} wins.` : `Seats ${winners.join(" and ")} are level.`;
}

/** @param {Scene} scene */
function drawBoard({ table, position }) {
  const { mover, step } = position;
  const payoffs = position.plain?.payoffs;
  const plates = table.players.map((_, seat) =>
    h(
      `div.plate.c${seat % 5}`,
      { classes: { active: seat === mover } },
      h("span.name", {}, h("span.badge", {}, seat + 1), " ", seatName(table, seat)),
      payoffs && h("b", {}, `Payoff ${plain(payoffs[seat])}`),
    ),
  );
  const seen = mover !== null && [
    h("p.motto", {}, `Seat ${mover + 1} sees`),
    h("p.position", {}, position.plain?.position ?? "what only it may see"),
  ];
  const story = h("p.story", {}, step.lines.join("\n"));
  return h("div.felt.plain", {}, h("div.players", {}, plates), h("div", {}, seen), story);
}
