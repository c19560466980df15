// Where we are in a game's tree of moves, and moving about in it.

import { api } from "./api.js";

export class Timeline {
  /** @param {any} table as the server describes it */
  constructor(table) {
    this.table = table;
    this.steps = table.steps;
    /** @type {Map<number, number>} the child that was last visited from each position */
    this.onward = new Map(this.steps.slice(1).map((step) => [step.parent, step.number]));
    this.views = new Map();
    this.view = null;
  }

  get at() {
    return this.view.step.number;
  }

  /** @returns {number[]} from the start, through where we are, to the end of this line */
  get line() {
    const line = [0];
    while (this.onward.has(line.at(-1))) line.push(this.onward.get(line.at(-1)));
    return line;
  }

  /** @param {number} node @returns {any[]} the other moves that were tried in its place */
  alternatives(node) {
    return this.steps.filter((step) => step.parent === this.steps[node].parent && step.number !== node);
  }

  /** @param {number} node @param {string} [part] */
  ask(node, part = "") {
    return api(`tables/${this.table.id}/nodes/${node}${part}`);
  }

  /** @param {number} node */
  async look(node) {
    if (!this.views.has(node)) this.views.set(node, await this.ask(node));
    return this.views.get(node);
  }

  /** @param {number} node */
  async go(node) {
    this.view = await this.look(node);
    for (let step = this.steps[node]; step.parent !== null; step = this.steps[step.parent]) this.onward.set(step.parent, step.number);
  }

  /** @param {string | null} move without one, the seat's player chooses @param {number[]} [bets] */
  async play(move, bets) {
    const view = await api(`tables/${this.table.id}/moves`, { node: this.at, move, bets });
    const { number } = view.step;
    if (number > this.steps.length) this.steps = (await api(`tables/${this.table.id}`)).steps; // another tab has played
    this.steps[number] = view.step;
    this.views.set(number, view);
    await this.go(number);
  }
}

/** @param {any} table @param {number} seat */
export const seatName = (table, seat) => (table.players[seat] !== "human" ? table.players[seat] : table.people.filter(Boolean).length > 1 ? "Person" : "You");
