// One game as a tree of positions: its main line, its side lines, and where the player is in it.

import { Query, send, Task } from "../core/requests.js";

/** @import { NodeOut, TableOut } from "#api" */

export class Game {
  /** @type {Query<NodeOut>} */
  #position = new Query();
  #marking = new Task();
  /** @type {Map<number, number>} in side lines, the child that was last visited from each position */
  #onward = new Map();

  /** @param {TableOut} table */
  constructor(table) {
    this.table = table;
    this.at = table.at;
    this.#remember();
  }

  get path() {
    return `tables/${this.table.id}`;
  }

  /** @param {number} node */
  positionAt(node) {
    return this.#position.ask(`${this.path}/nodes/${node}`);
  }

  /**
   * @param {number} node
   * @returns {number[]} from the start
   */
  lineTo(node) {
    const line = [];
    for (let at = /** @type {number | null} */ (node); at !== null; at = this.table.steps[at].parent) line.push(at);
    return line.reverse();
  }

  get mainLine() {
    return this.lineTo(this.table.main);
  }

  get isInSideLine() {
    return !this.mainLine.includes(this.at);
  }

  /** From the start, through where we are, to the end of this line. */
  get line() {
    if (!this.isInSideLine) return this.mainLine;
    const children = this.children();
    const line = this.lineTo(this.at);
    let last = this.at;
    while (children.has(last)) {
      const [firstPlayed] = children.get(last) ?? [];
      last = this.#onward.get(last) ?? firstPlayed;
      line.push(last);
    }
    return line;
  }

  /** @returns {number | undefined} */
  get next() {
    const { line } = this;
    return line[line.indexOf(this.at) + 1];
  }

  /** @returns {Map<number | null, number[]>} by their parent */
  children() {
    const children = new Map();
    for (const { number, parent } of this.table.steps) {
      children.set(parent, [...(children.get(parent) ?? []), number]);
    }
    return children;
  }

  /** @param {number} node */
  go(node) {
    this.at = node;
    this.#remember();
    this.#marking.runInTurn(async () => {
      if (this.at === node) await send("PATCH", this.path, { at: node }); // else a later turn will tell
    });
  }

  /**
   * @param {string | null} move without one, the seat's player chooses
   * @param {number} bet each person's, if it is a deal
   */
  async play(move, bet) {
    const from = this.at;
    const bets = this.table.people.map(() => bet);
    await this.#marking.done;
    /** @type {NodeOut} */
    const position = await send("POST", `${this.path}/moves`, { node: from, move, bets });
    const { number } = position.step;

    const isUnforeseen = number !== this.table.steps.length;
    if (isUnforeseen) {
      // The move was made before, or another tab has been playing.
      this.table = await send("GET", this.path);
    } else {
      this.table.steps.push(position.step);
      if (this.table.main === from) this.table.main = number;
    }
    if (this.at !== from) return this.go(this.at); // the player has moved on meanwhile
    this.at = number;
    this.#remember();
    this.#position.put(`${this.path}/nodes/${number}`, position);
  }

  /** Another tab may have played on. Whoever was at the end of the game is taken to its new end. */
  catchUp() {
    this.#marking.runInTurn(async () => {
      /** @type {TableOut} */
      const table = await send("GET", this.path);
      if (table.steps.length < this.table.steps.length) return; // a move of this tab's has overtaken it
      const wasAtTheEnd = this.at === this.table.main;
      this.table = table;
      if (wasAtTheEnd && this.at !== table.main) this.go(table.main);
    });
  }

  async makeMainLine() {
    const main = this.line.at(-1) ?? this.at;
    await send("PATCH", this.path, { main });
    this.table.main = main;
  }

  /** The game as a file, which opens at this position. */
  async saved() {
    return JSON.stringify({ ...(await send("GET", `${this.path}/saved`)), at: this.at });
  }

  #remember() {
    for (const node of this.lineTo(this.at)) this.#onward.set(this.table.steps[node].parent ?? -1, node);
  }
}
