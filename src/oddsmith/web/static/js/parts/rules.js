// The fields that choose a blackjack game. Only the server reads the shorthand, so the menus cannot disagree with it.

import { h } from "../core/draw.js";
import { upload } from "../core/files.js";
import { Query, send, Task } from "../core/requests.js";
import { problemOf, whenKnown } from "./answers.js";
import { fileButton } from "./controls.js";
import { Fields, options } from "./fields.js";
import { wordList } from "./figures.js";

/** @import { Catalogue, Menu, RulesOut, Upload } from "#api" */
/** @import { Option, Typed } from "./fields.js" */

/** @typedef {{game: string, deck: string | null, deck_file: Upload | null}} Game as a request names it */

const NAMED_GAME = "Named game"; // the menu that starts afresh, with the game's own rules and deck
const FROM_FILE = "a file";
const TYPING_MS = 300;

/**
 * @param {string} game
 * @returns {Game}
 */
export function gameOf(game) {
  return { game, deck: null, deck_file: null };
}

export class GameFields {
  /** @type {Query<RulesOut>} */
  #read = new Query({ waitMs: TYPING_MS });
  #changing = new Task();
  /** @type {Map<string, string>} by menu, the choices that the server has yet to write into the rules */
  #chosen = new Map();

  /** @param {Game} game a part of the view's state */
  constructor(game) {
    this.game = game;
  }

  get answer() {
    return this.#read.ask(this.#changing.isBusy ? null : "rules", this.game);
  }

  /** @returns {Game | undefined} once the server has taken it */
  get accepted() {
    return this.answer.value && { ...this.game };
  }

  /** @returns {Promise<Game>} with every choice that has been made */
  async whole() {
    await this.#changing.done;
    return { ...this.game };
  }

  /** @param {Catalogue} catalogue */
  draw(catalogue) {
    const { answer } = this;
    const fields = new Fields(this.game, answer.error);
    const [named, ...menus] = (answer.value ?? answer.earlier)?.menus ?? [];
    const choices = [menus.map((menu) => this.#drawMenu(menu)), this.#drawDecks(catalogue)];
    const deckFile = fileButton("Open a deck file", ([file]) => this.#takeDeck(file), {
      accept: ".csv,.txt,.md,.xlsx",
    });
    const ownCards = this.game.deck_file?.name ?? this.game.deck;
    const inWords = answer.error ? "Mend the rules first." : whenKnown(answer, (read) => wordList(read.words));
    return h(
      "div.stack.rules",
      {},
      fields.text("game", "Rules"),
      fields.otherProblem(answer.retry),
      named && this.#drawMenu(named),
      ownCards && h("small", {}, `Dealt from the deck “${ownCards}”, whatever the rules.`),
      answer.value?.notes.map((note) => h("small", {}, note)),
      h("details", {}, h("summary", {}, "Choose rules and cards"), h("div.fields", {}, choices), deckFile),
      problemOf(this.#changing),
      h("details", {}, h("summary", {}, "The rules in words"), inWords),
    );
  }

  /** @param {Menu} menu */
  #drawMenu({ name, options: choices, chosen }) {
    /** @param {Typed} event */
    const oninput = ({ target }) => this.#choose(name, target.value);
    const { value, error } = this.answer;
    if (value) this.#chosen.clear();
    const disabled = Boolean(error) && name !== NAMED_GAME;
    const shown = error ? "" : (this.#chosen.get(name) ?? chosen);
    const menu = h("select", { value: shown, disabled, oninput }, options(/** @type {Option[]} */ (choices)));
    return h("label", { key: name }, h("span", {}, name), menu);
  }

  /**
   * @param {string} menu
   * @param {string} token
   */
  #choose(menu, token) {
    this.#chosen.set(menu, token);
    this.#changing.runInTurn(async () => {
      if (menu === NAMED_GAME) Object.assign(this.game, { deck: null, deck_file: null });
      const typed = this.game.game;
      /** @type {RulesOut} */
      const read = await send("POST", "rules", { ...this.game, choose: token });
      if (this.game.game === typed) this.game.game = read.game;
    });
  }

  /** @param {Catalogue} catalogue */
  #drawDecks(catalogue) {
    const { deck, deck_file: file } = this.game;
    /** @type {Option[]} */
    const choices = [["", "the game's own"], ...catalogue.decks];
    if (file) choices.push([FROM_FILE, file.name]);
    /** @param {Typed} event */
    const oninput = ({ target }) => {
      this.#changing.error = undefined;
      if (target.value !== FROM_FILE) Object.assign(this.game, { deck: target.value || null, deck_file: null });
    };
    const menu = h("select", { value: file ? FROM_FILE : (deck ?? ""), oninput }, options(choices));
    return h("label", {}, h("span", {}, "Deck"), menu);
  }

  /**
   * A file that the server refuses changes nothing.
   * @param {File} file
   */
  #takeDeck(file) {
    this.#changing.runInTurn(async () => {
      const cards = { deck: null, deck_file: await upload(file) };
      await send("POST", "rules", { ...this.game, ...cards });
      Object.assign(this.game, cards);
    });
  }
}
