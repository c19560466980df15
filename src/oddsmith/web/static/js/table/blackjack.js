// The blackjack table.

import { h } from "../core/draw.js";
import { withDeck } from "../core/format.js";
import { chipClasses, drawFelt, keyFor, moveName } from "../parts/cards.js";
import { button } from "../parts/controls.js";
import { moveButton, seatName } from "./kinds.js";

/** @import { BlackjackOut } from "#api" */
/** @import { Kind, Scene } from "./kinds.js" */

const PLAYS = ["stand", "hit", "double", "split", "surrender"];
const CHIPS = [1, 5, 25];
const PRINTED_ON_FELT = /natural pays|soft 17|always wins|ends on 22/;

/** @type {Kind} */
export const BLACKJACK = {
  name: "blackjack",
  title: "Blackjack",
  firstGame: { game: "6D H17 DAS LS", players: ["human", "basic"] },
  describe: (table) => withDeck(table.game, table.deck),
  drawBoard,
  drawMoves,
  keyFor,
  nameOf: (move) => move,
  lingers: (position) => position.mover === null && position.step.round > 0,
};

/** @param {Scene} scene */
function drawBoard({ table, position }) {
  const own = table.people.indexOf(true);
  const isPersonsTurn = position.mover !== null && table.people[position.mover];
  const motto = table.words.filter((sentence) => PRINTED_ON_FELT.test(sentence));
  return drawFelt(/** @type {BlackjackOut} */ (position.blackjack), {
    nameOf: (seat) => `${seat + 1} · ${seatName(table, seat)}`,
    focus: own >= 0 && !isPersonsTurn ? own : (position.mover ?? 0),
    middle: h("p.motto", {}, motto.join(" ")),
  });
}

/**
 * Each play keeps its place, whether it is allowed or not.
 * @param {Scene} scene
 */
function drawMoves(scene) {
  const { position, table } = scene;
  if (position.mover === null) {
    const deal = moveButton(scene, "deal", "Deal", keyFor("deal"), { isPrimary: true });
    return [table.people.includes(true) && drawBetting(scene), deal];
  }
  const cards = /** @type {BlackjackOut} */ (position.blackjack);
  const moves = position.legal.includes("decline") ? position.legal : PLAYS;
  return moves.map((move) => moveButton(scene, move, moveName(move, cards), keyFor(move)));
}

/** @param {Scene} scene */
function drawBetting({ wager }) {
  const { choice, limits } = wager;
  const [least, most] = limits;
  /** @param {number} amount */
  function bet(amount) {
    choice.bet = Math.min(amount, most);
  }
  /** @param {number} chip */
  function drawChip(chip) {
    const look = { classes: chipClasses(chip), "aria-label": `Add ${chip} to the bet` };
    return button(chip, () => bet(choice.bet + chip), look);
  }
  return [CHIPS.map(drawChip), button("Least", () => bet(least)), h("output", {}, `Bet ${choice.bet}`)];
}
