// Playing one game: whose turn it is, what may be done, and autoplay.

import { redraw } from "../core/frame.js";
import { Task } from "../core/requests.js";
import { Game } from "./game.js";

/** @import { NodeOut, TableOut } from "#api" */
/** @import { Kind } from "./kinds.js" */
/** @import { Puzzles } from "./puzzles.js" */

/** @typedef {{speed: number | string, bet: number}} Preferences */

export const DELAYS_MS = [2400, 1500, 900, 450, 150, 0]; // by speed
const LINGERING = 3; // times as long

export class Play {
  /**
   * When it is `playing`, bots move and people are waited for. When it is `replaying`, so do people's earlier moves.
   * @type {"paused" | "playing" | "replaying"}
   */
  mode = "paused";
  moving = new Task();
  /** @type {Puzzles | null} */
  puzzles = null;
  /** @type {number | null} the position under the pointer, in the log */
  previewed = null;
  /** @type {string | null} the move under the pointer */
  considered = null;
  /** @type {number | null} the position whose interlude has been seen */
  #pastInterlude = null;
  /** @type {{at: string, timer: number} | null} */
  #planned = null;

  /**
   * @param {Kind} kind
   * @param {TableOut} table
   * @param {Preferences} preferences
   */
  constructor(kind, table, preferences) {
    this.kind = kind;
    this.game = new Game(table);
    this.preferences = preferences;
    const isNew = table.steps.length === 1;
    const isLive = table.people.includes(true) && table.at === table.main;
    if (isNew || isLive) this.mode = "playing";
  }

  /** The one position that the board, the moves and the hints all show. */
  get shown() {
    return this.puzzles?.current?.node ?? this.previewed ?? this.game.at;
  }

  get answer() {
    return this.game.positionAt(this.shown);
  }

  /** @param {NodeOut} position */
  waitsForPerson({ mover }) {
    const { people } = this.game.table;
    return mover === null ? people.includes(true) : people[mover];
  }

  /** @param {NodeOut} position */
  interludeAt(position) {
    if (this.puzzles || this.#pastInterlude === position.step.number) return null;
    return this.kind.interlude?.(position) ?? null;
  }

  /** Any seat's move may be tried, though a bot's only while it is paused. */
  get canMove() {
    const position = this.answer.value;
    if (!position || this.previewed !== null || this.moving.isBusy || this.interludeAt(position)) return false;
    if (this.puzzles) return this.puzzles.isOpen;
    return this.mode === "paused" || this.waitsForPerson(position);
  }

  /** @param {string} move */
  move(move) {
    const position = this.answer.value;
    if (!position || !this.canMove) return;
    if (this.puzzles) return this.puzzles.answer(move);
    this.mode = this.waitsForPerson(position) ? "playing" : "paused";
    this.#play(move);
  }

  /** @param {number} node */
  go(node) {
    this.mode = "paused";
    this.puzzles = null;
    this.previewed = null;
    this.moving.error = undefined;
    this.game.go(node);
  }

  /** At a table with people, it is then ready to be played on. */
  backToGame() {
    this.go(this.game.table.main);
    this.game.catchUp();
    if (this.game.table.people.includes(true)) this.mode = "playing";
  }

  back() {
    this.go(this.game.table.steps[this.game.at].parent ?? 0);
  }

  forward() {
    this.mode = "paused";
    this.previewed = null;
    this.#advance();
  }

  toggle() {
    this.previewed = null;
    this.moving.error = undefined;
    this.mode = this.mode === "paused" ? "replaying" : "paused";
  }

  endInterlude() {
    this.#pastInterlude = this.shown;
  }

  /**
   * Leave a puzzle for the side line in which its move is made.
   * @param {number} node
   * @param {string} move
   */
  playOut(node, move) {
    this.go(node);
    if (this.game.table.people.includes(true)) this.mode = "playing";
    this.#play(move);
  }

  /** After each drawing: see to it that the next step comes by itself if it should, and else not. */
  keepGoing() {
    const position = this.answer.value;
    if (!position || !this.#advancesBy(position)) return this.stop();
    const at = `${this.game.at} ${this.#pastInterlude} ${this.preferences.speed}`;
    if (this.#planned?.at === at) return;

    this.stop();
    const delay = DELAYS_MS[Number(this.preferences.speed)] * (this.kind.lingers(position) ? LINGERING : 1);
    const timer = setTimeout(() => {
      this.#planned = null;
      this.#advance();
      redraw();
    }, delay);
    this.#planned = { at, timer };
  }

  stop() {
    clearTimeout(this.#planned?.timer);
    this.#planned = null;
  }

  /** @param {NodeOut} position */
  #advancesBy(position) {
    if (this.mode === "paused" || this.moving.isBusy || this.previewed !== null || this.puzzles) return false;
    if (this.mode === "replaying" && this.game.next !== undefined) return true;
    if (this.interludeAt(position)) return !this.game.table.people.includes(true);
    return !isOver(position) && !this.waitsForPerson(position);
  }

  #advance() {
    const position = this.answer.value;
    const { next } = this.game;
    if (position && this.interludeAt(position)) this.endInterlude();
    else if (next !== undefined) this.game.go(next);
    else if (position && !isOver(position) && !this.waitsForPerson(position)) this.#play(null);
  }

  /** @param {string | null} move */
  #play(move) {
    this.considered = null;
    this.moving.run(async () => {
      try {
        await this.game.play(move, this.preferences.bet);
      } catch (error) {
        this.mode = "paused";
        throw error;
      }
    });
  }
}

/** @param {NodeOut} position */
export function isOver(position) {
  return position.mover === null && position.legal.length === 0;
}
