// The Las Vegas table.

import { h } from "../core/draw.js";
import { counted } from "../core/format.js";
import { dataTable } from "../parts/figures.js";
import { moveButton, seatName } from "./kinds.js";

/** @import { LasVegasOut, NodeOut, Payout, TableOut } from "#api" */
/** @import { Kind, Scene } from "./kinds.js" */

const FACES = [1, 2, 3, 4, 5, 6];
// By face, the places of its pips in a square of nine.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @type {Kind} */
export const LAS_VEGAS = {
  name: "lasvegas",
  title: "Las Vegas",
  firstGame: { game: "lasvegas", players: ["human", "strong", "greedy", "random"] },
  describe: (table) => (table.name.includes("neutral=true") ? "with neutral dice" : ""),
  drawBoard,
  drawMoves,
  drawScores,
  keyFor: (move) => move,
  nameOf: (move) => `the ${move}s`,
  lingers: (position) => dice(position).settled !== null,
  outcome: (position) => dice(position).outcome,
  interlude(position) {
    const { settled, wins, round } = dice(position);
    return settled && !wins ? `Round ${round - 1} has paid out.` : null;
  },
};

/** @param {NodeOut} position */
function dice(position) {
  return /** @type {LasVegasOut} */ (position.lasvegas);
}

/** @param {number} thousands */
function money(thousands) {
  return `$${thousands}k`;
}

/**
 * @param {number} face
 * @param {string} colour a class
 */
function drawDie(face, colour) {
  const pips = PIPS[face - 1].map((pip) =>
    h("circle", { cx: 5 + 5 * (pip % 3), cy: 5 + 5 * Math.floor(pip / 3), r: 2 }),
  );
  const body = h("rect", { width: 20, height: 20, rx: 4 });
  return h(`svg.die.${colour}`, { viewBox: "0 0 20 20", "aria-hidden": true }, body, pips);
}

/** @param {Scene} scene */
function drawBoard({ table, position, inInterlude, considered }) {
  const shown = dice(position);
  const seats = shown.cash.length;
  const isPayout = inInterlude || shown.wins !== null;
  const casinos = FACES.map((face) => {
    if (isPayout) return drawCasino((shown.settled ?? shown.casinos)[face - 1], face, seats, false);
    const preview = considered === String(face) ? shown.previews[face] : undefined;
    return drawCasino(preview ?? shown.casinos[face - 1], face, seats, Boolean(preview));
  });
  const paidRound = inInterlude ? shown.round - 1 : shown.round;
  const heading = isPayout ? `Round ${paidRound} · what was paid` : `Round ${shown.round} · payouts as they stand`;
  const plates = shown.cash.map((_, seat) => drawPlate(table, position, seat, isPayout));
  return h(
    "div.felt.dice-table",
    {},
    h("div.players", {}, plates),
    h("p.motto", {}, heading),
    h("div.casinos", {}, casinos),
  );
}

/**
 * @param {TableOut} table
 * @param {NodeOut} position
 * @param {number} seat
 * @param {boolean} isPayout
 */
function drawPlate(table, position, seat, isPayout) {
  const shown = dice(position);
  const whites = shown.white_in_hand[seat];
  let remark = counted(shown.in_hand[seat], "die", "dice") + (whites ? ` + ${whites} white` : "");
  if (isPayout) remark = `+${money(shown.takings.at(-1)?.[seat] ?? 0)}`;
  if (shown.wins) remark = `${shown.wins[seat] ? "★ " : ""}${counted(shown.notes_won[seat], "note")}`;
  const active = shown.wins ? shown.wins[seat] : !isPayout && seat === position.mover;
  return h(
    `div.plate.c${seat}`,
    { classes: { active } },
    h("span.name", {}, h("span.badge", {}, seat + 1), " ", seatName(table, seat)),
    h("b", {}, money(shown.cash[seat])),
    remark,
  );
}

/**
 * @param {Payout} casino
 * @param {number} face
 * @param {number} seats a colour past them is white
 * @param {boolean} previewed
 */
function drawCasino({ notes, dice: placed, paid, tied }, face, seats, previewed) {
  /** @param {number} colour */
  function drawStake(colour) {
    const paint = colour < seats ? `c${colour}` : "white";
    const row = Array.from({ length: placed[colour] }, () => drawDie(face, paint));
    const share = paid[colour] ? money(paid[colour]) : "–";
    return h(
      `div.stake.${paint}`,
      { key: colour, classes: { tied: tied[colour] } },
      h("span.badge", {}, colour < seats ? colour + 1 : "W"),
      h("span.dice", {}, row, h("span.times", {}, `×${placed[colour]}`)),
      tied[colour] ? h("span.bad", {}, "tied") : h("b", {}, share),
    );
  }
  const present = [...placed.keys()].filter((colour) => placed[colour] > 0);
  present.sort((a, b) => placed[b] - placed[a]);
  const bills = notes.map((note) => h("span.note", {}, money(note)));
  const look = { classes: { previewed }, role: "group", "aria-label": `Casino ${face}` };
  return h("div.casino", look, h("div.row", {}, drawDie(face, "sign"), bills), present.map(drawStake));
}

/**
 * Each face keeps its place, whether it was rolled or not.
 * @param {Scene} scene
 */
function drawMoves(scene) {
  const { position, consider } = scene;
  const { roll, white_roll: whiteRoll } = dice(position);
  return FACES.map((face) => {
    const own = roll.filter((rolled) => rolled === face).length;
    const whites = whiteRoll.filter((rolled) => rolled === face).length;
    const label = [
      drawDie(face, `c${position.mover}`),
      h("b", {}, `×${own}`, whites > 0 && h("small", {}, `+${whites}W`)),
      h("span.unseen", {}, ` on casino ${face}`),
    ];
    const look = {
      onpointermove: () => consider(String(face)),
      onpointerleave: () => consider(null),
      onfocus: () => consider(String(face)),
      onblur: () => consider(null),
    };
    return moveButton(scene, String(face), label, String(face), look);
  });
}

/**
 * @param {TableOut} table
 * @param {NodeOut} position
 */
function drawScores(table, position) {
  const { takings } = dice(position);
  const columns = ["Paid in", ...table.players.map((_, seat) => `Seat ${seat + 1}`)];
  const rows = takings.map((round, number) => [`round ${number + 1}`, ...round.map(money)]);
  return rows.length > 0 && dataTable("Payouts by round", { columns, rows, words: 1 });
}
