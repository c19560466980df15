// What a kind of table must provide, and what all kinds share.

import { percent, signed } from "../core/format.js";
import { button, keyCap } from "../parts/controls.js";

/** @import { NodeOut, TableOut } from "#api" */
/** @import { Content, Sketch } from "../core/draw.js" */

/**
 * @typedef {object} Scene all that a board and its moves are drawn from
 * @property {TableOut} table
 * @property {NodeOut} position
 * @property {boolean} inInterlude whether it shows the pause that comes before the position
 * @property {string | null} considered the move under the pointer
 * @property {string | undefined} hinted the best move, if hints are on
 * @property {{choice: {bet: number}, limits: number[]}} wager
 * @property {((move: string) => void) | null} move null while none can be made
 * @property {(move: string | null) => void} consider
 *
 * @typedef {object} Kind
 * @property {string} name the server's
 * @property {string} title
 * @property {{game: string, players: string[]} | null} firstGame
 * @property {(table: TableOut) => string} describe its rules, under its title
 * @property {(scene: Scene) => Content} drawBoard
 * @property {(scene: Scene) => Content} drawMoves
 * @property {(move: string, position: NodeOut) => string} keyFor
 * @property {(move: string) => string} nameOf a move, in a sentence
 * @property {(position: NodeOut) => boolean} lingers whether autoplay should leave more time to see it
 * @property {(position: NodeOut) => string | null} [interlude] what the pause before it is for, if it has one
 * @property {(position: NodeOut) => string | null} [outcome] of a game that is over
 * @property {(table: TableOut, position: NodeOut) => Content} [drawScores] beside the log
 */

/**
 * @param {TableOut} table
 * @param {number} seat
 */
export function seatName(table, seat) {
  if (!table.people[seat]) return table.players[seat];
  return table.people.filter(Boolean).length > 1 ? "Person" : "You";
}

/**
 * A move's value, which is a chance of winning or else a payoff for a bet of one.
 * @param {TableOut} table
 * @param {number} value
 */
export function worth(table, value) {
  return table.contest ? percent(value) : signed(value, 3);
}

/**
 * @param {Scene} scene
 * @param {string} move
 * @param {Content} label
 * @param {string} key
 * @param {Sketch["props"]} [look]
 */
export function moveButton(scene, move, label, key, look = {}) {
  const isOff = !scene.move || !scene.position.legal.includes(move);
  const shortcut = key && keyCap(key);
  const marks = { key: move, "aria-keyshortcuts": key || null, classes: { hinted: move === scene.hinted } };
  return button([label, shortcut], () => scene.move?.(move), { isOff, once: true, ...marks, ...look });
}
