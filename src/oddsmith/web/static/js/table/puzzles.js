// Learning from one's mistakes: each is set again, as a puzzle. No attempt changes the game.

import { capitalised, counted } from "../core/format.js";
import { button } from "../parts/controls.js";
import { worth } from "./kinds.js";

/** @import { Decision, TableOut } from "#api" */
/** @import { Kind } from "./kinds.js" */

const GOOD_ENOUGH = 0.005; // to give up less is no inaccuracy in a review either

export class Puzzles {
  number = 0;
  solvedAtOnce = 0;
  /** @type {string[]} at this puzzle */
  tried = [];
  isGivenUp = false;

  /**
   * @param {Kind} kind
   * @param {TableOut} table
   * @param {Decision[]} mistakes
   */
  constructor(kind, table, mistakes) {
    this.kind = kind;
    this.table = table;
    this.mistakes = mistakes;
  }

  /** @returns {Decision | undefined} none after the last */
  get current() {
    return this.mistakes[this.number];
  }

  /** @returns {string | undefined} the good move that was found */
  get found() {
    const { current } = this;
    return this.tried.find((move) => current && current.values[current.best] - current.values[move] < GOOD_ENOUGH);
  }

  get isOpen() {
    return Boolean(this.current) && !this.found && !this.isGivenUp;
  }

  /** @param {string} move */
  answer(move) {
    this.tried.push(move);
    if (this.found && this.tried.length === 1) this.solvedAtOnce += 1;
  }

  next() {
    this.number += 1;
    this.tried = [];
    this.isGivenUp = false;
  }

  get words() {
    const { current, found, mistakes } = this;
    if (!current) return `You solved ${this.solvedAtOnce} of ${counted(mistakes.length, "puzzle")} at the first try.`;
    /** @param {string} move */
    const valued = (move) => `${this.kind.nameOf(move)} (${worth(this.table, current.values[move])})`;
    const against = `against ${valued(current.move)} in the game`;
    if (found === current.best) return `✓ The best move: ${valued(found)}, ${against}.`;
    if (found) return `✓ As good as makes no difference: ${valued(found)}, ${against}.`;
    if (this.isGivenUp) return `The best move is ${valued(current.best)}, ${against}.`;

    const last = this.tried.at(-1);
    if (last) return `✗ ${capitalised(this.kind.nameOf(last))}: there is a better move. Try again.`;
    const place = `Puzzle ${this.number + 1} of ${mistakes.length}, round ${current.round}`;
    return `${place}. The move was ${this.kind.nameOf(current.move)}. Find a better one.`;
  }

  /**
   * @param {() => void} leave
   * @param {(node: number, move: string) => void} playOut
   */
  drawButtons(leave, playOut) {
    const { current } = this;
    const back = button("Back to the game", leave, { key: "back", isPrimary: !current, once: true });
    if (!current) return [back];
    const giveUp = () => {
      this.isGivenUp = true;
    };
    const tryIt = () => playOut(current.node, this.found ?? current.best);
    const middle = this.isOpen ? button("Show the answer", giveUp) : button("Play it out", tryIt, { once: true });
    const onward = button(this.isOpen ? "Skip" : "Next", () => this.next(), { isPrimary: !this.isOpen, once: true });
    return [back, middle, onward];
  }
}
