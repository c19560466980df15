// Playing cards, and a blackjack table with them on it.

import { h } from "../core/draw.js";
import { plain, signed } from "../core/format.js";

/** @import { BlackjackOut, HandOut } from "#api" */
/** @import { Content } from "../core/draw.js" */

/** @type {Record<string, string>} */
const SUIT_NAMES = { "♠": "spades", "♥": "hearts", "♣": "clubs", "♦": "diamonds" };
const AS_TEXT = "\ufe0e"; // or a phone would draw a suit as an emoji
const CROWD = 5; // hands, beyond which the cards are drawn smaller

/** @type {Record<string, string>} */
const KEYS = { split: "p", surrender: "r", decline: "n", deal: "n" };
/** @type {Record<string, string>} */
const AFTER_A_DOUBLE = { double: "Redouble", surrender: "Rescue" };

/** @param {string} move */
export function keyFor(move) {
  return KEYS[move] ?? move[0];
}

/**
 * @param {string} move
 * @param {BlackjackOut} table
 */
export function moveName(move, table) {
  const isDoubled = table.hands.flat().some((hand) => hand.active && hand.doubled);
  return (isDoubled && AFTER_A_DOUBLE[move]) || move[0].toUpperCase() + move.slice(1);
}

/**
 * @param {string} rank
 * @param {string} suit
 * @param {string | number} key a card with a new one is drawn as just dealt
 */
export function drawCard(rank, suit, key) {
  const name = rank === "T" ? "10" : rank;
  const look = {
    key,
    classes: { red: "♥♦".includes(suit) },
    role: "img",
    "aria-label": `${name} of ${SUIT_NAMES[suit]}`,
  };
  return h("div.card", look, h("b", {}, name.slice(0, 4)), suit + AS_TEXT);
}

/** @param {number} amount */
export function chipClasses(amount) {
  return { chip: true, five: amount >= 5, many: amount >= 25 };
}

/** @param {HandOut} hand */
function drawCards({ cards, drawn_as: suits }) {
  return cards.map((rank, place) => drawCard(rank, suits[place], `${place} ${rank} ${suits[place]}`));
}

/** @param {HandOut} hand */
function drawHand(hand) {
  const { total, active, stake, net, free } = hand;
  const isSettled = net !== null && net !== undefined && stake + free > 0;
  const outcome = isSettled && (net === 0 ? "push" : signed(net));
  const words = [total, outcome].filter(Boolean).join(" · ");
  const classes = { good: isSettled && net > 0, bad: isSettled && net < 0 };
  return h(
    "div.hand",
    { classes: { active } },
    h("div.cards", {}, drawCards(hand)),
    h(
      "div.row",
      {},
      stake > 0 && h("span", { classes: chipClasses(stake), role: "img", "aria-label": `Bet ${stake}` }, plain(stake)),
      free > 0 && h("span.pill", {}, `${plain(free)} free`),
      words && h("span.pill", { classes }, active && "▸ ", words),
    ),
  );
}

/**
 * @param {BlackjackOut} table
 * @param {object} look
 * @param {(seat: number) => string | null} look.nameOf null for a seat with no plate
 * @param {number} look.focus the seat that a small screen must show
 * @param {Content} [look.middle]
 */
export function drawFelt(table, { nameOf, focus, middle }) {
  const isDealt = table.dealer.cards.length > 0;

  /**
   * @param {HandOut[]} hands
   * @param {number} seat
   */
  function drawSeat(hands, seat) {
    const name = nameOf(seat);
    const sitsOut = isDealt && table.bets[seat] === 0;
    const remarks = [table.insured[seat] && h("span", {}, "insured"), sitsOut && h("span", {}, "sits out")];
    return h(
      "div.seat",
      { classes: { focus: seat === focus, watching: sitsOut, split: hands.length > 2 } },
      sitsOut && hands.length > 0 && h("span.pill", {}, "Another player's hand"),
      h("div.hands", {}, hands.map(drawHand)),
      name && h("div.plate", {}, h("span.name", { title: name }, name), h("b", {}, signed(table.banks[seat])), remarks),
    );
  }

  const faceDown = table.face_down && h("div.card.down", { role: "img", "aria-label": "Face down" });
  const dealersWords = ["Dealer", table.dealer.total, table.shuffled && "fresh shoe"].filter(Boolean).join(" · ");
  return h(
    "div.felt.blackjack",
    { classes: { crowded: table.hands.flat().length > CROWD, full: table.hands.length > 3 } },
    h("div.hand.dealer", {}, h("div.cards", {}, drawCards(table.dealer), faceDown), h("span.pill", {}, dealersWords)),
    middle,
    h("div.seats", {}, table.hands.map(drawSeat)),
  );
}
