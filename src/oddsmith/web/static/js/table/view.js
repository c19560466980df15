// A table of any kind: which game it shows, the panels beside it, and the keyboard.

import { h } from "../core/draw.js";
import { download, upload } from "../core/files.js";
import { remembered } from "../core/memory.js";
import { Query, Refusal, send, Task } from "../core/requests.js";
import { goTo, View } from "../core/view.js";
import { problemOf } from "../parts/answers.js";
import { button, fileButton } from "../parts/controls.js";
import { wordList } from "../parts/figures.js";
import { Hints } from "./hints.js";
import { Log } from "./log.js";
import { Play } from "./play.js";
import { Review } from "./review.js";
import { Setup, usualSeats } from "./setup.js";
import { drawStage } from "./stage.js";

/** @import { Catalogue, Library, TableOut } from "#api" */
/** @import { Kind } from "./kinds.js" */

const TABS = ["Moves", "Review", "Rules"];

export class TableView extends View {
  id = "";
  tab = TABS[0];
  /** @type {{described: TableOut, play: Play, review: Review} | null} */
  seated = null;
  /** @type {Query<TableOut>} */
  #table = new Query();
  #filing = new Task();
  #log = new Log();

  /** @param {Kind} kind */
  constructor(kind) {
    super();
    this.kind = kind;
    const hints = kind.name !== "lasvegas";
    this.preferences = remembered(kind.name, { speed: 2, bet: 5, hints, byShoe: false });
    this.setup = new Setup(kind);
    this.hints = new Hints(this.preferences);
    addEventListener("focus", () => this.seated?.play.game.catchUp());
  }

  /** @param {string} id */
  enter(id) {
    this.id = id;
    this.seated?.play.stop();
    this.#table.forget(); // another tab may have played on
    this.#filing.error = undefined;
    this.#log.forgetScrolling();
    if (!id) this.#filing.run(() => this.#goToAGame());
  }

  leave() {
    this.setup.isOpen = false;
    this.seated?.play.stop();
  }

  /** The one that this tab was at, or else the last that was played, or else a new one. */
  async #goToAGame() {
    const address = location.hash;
    /** @type {Library} */
    const { games } = await send("GET", "library");
    const ofThisKind = games.filter((game) => game.kind === this.kind.name);
    const known = ofThisKind.find((game) => game.id === this.seated?.described.id) ?? ofThisKind[0];
    /** @type {{id: string, kind: string}} */
    const table = known ?? (await send("POST", "tables", this.kind.firstGame ?? (await firstOwnGame())));
    if (location.hash === address) location.replace(`#/${table.kind}/${table.id}`);
  }

  /** @returns {Play | undefined} once the server has described the game that the address names */
  get #play() {
    const table = this.#table.ask(this.id ? `tables/${this.id}` : null).value;
    if (!table || table.kind !== this.kind.name) return undefined;
    if (this.seated?.described.id !== table.id) {
      this.seated = { described: table, play: new Play(this.kind, table, this.preferences), review: new Review(table) };
    } else if (this.seated.described !== table) {
      this.seated.described = table;
      this.seated.play.game.table = table;
    }
    return this.seated.play;
  }

  /** @param {Catalogue} catalogue */
  draw(catalogue) {
    const play = this.#play;
    const answer = this.#table.ask(this.id ? `tables/${this.id}` : null);
    if (answer.value && !play) location.replace(`#/${answer.value.kind}/${this.id}`);
    const wager = { limits: catalogue.bets, choice: this.preferences };
    const notes = play?.game.table.notes.map((note) => h("p.notice", {}, note));
    const stage =
      play && drawStage(play, { wager, hinted: this.hints.bestMove(play), review: () => this.#showReview() });
    return h(
      "div.table",
      { after: () => play?.keepGoing() },
      h("div.stage", {}, this.#drawHead(play), problemOf(this.#filing), problemOf(answer), notes, stage),
      play && this.#drawTabs(play),
      this.setup.draw(catalogue),
    );
  }

  /** @param {Play | undefined} play */
  #drawHead(play) {
    const table = play?.game.table;
    const save = () =>
      this.#filing.run(async () => play && download(`${this.kind.name}.json`, await play.game.saved()));
    return h(
      "div.head",
      {},
      h("h1", {}, table?.title || this.kind.title, h("small", {}, table && this.kind.describe(table))),
      button("New game", () => this.setup.open()),
      button("Save", save, { isOff: !play, title: "Download this game as a file" }),
      fileButton("Open", ([file]) => this.#filing.run(() => openSaved(file)), { accept: ".json" }),
    );
  }

  /** @param {string} tab */
  #show(tab) {
    this.tab = tab;
    this.#log.forgetScrolling();
  }

  #showReview() {
    this.#show("Review");
    document.querySelector(".beside")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Play} play */
  #drawTabs(play) {
    const hidden = "The hints, the log and the review are hidden during the puzzles.";
    if (play.puzzles) return h("div.beside.panel", {}, h("p.soft", {}, hidden));
    const { table } = play.game;
    const position = play.answer.value ?? play.answer.earlier;
    const tabs = TABS.map((tab) => button(tab, () => this.#show(tab), { "aria-pressed": tab === this.tab }));
    const rules = table.words.length ? wordList(table.words) : h("p", {}, `The rules are those of ${table.game}.`);
    return h(
      "div.beside.panel",
      {},
      h("div.row.even.controls", {}, tabs),
      this.tab === "Moves" && [
        this.hints.draw(play),
        this.#log.draw(play),
        position && this.kind.drawScores?.(table, position),
      ],
      this.tab === "Review" && this.seated?.review.draw(play),
      this.tab === "Rules" && h("div.scrolls", { role: "group", "aria-label": "Rules", tabindex: 0 }, rules),
    );
  }

  /**
   * @param {string} key
   * @param {boolean} isHeld
   */
  press(key, isHeld) {
    const play = this.#play;
    if (!play) return false;
    const { puzzles } = play;
    /** @type {Record<string, () => void>} */
    const travel = {
      ArrowLeft: () => play.back(),
      ArrowRight: () => play.forward(),
      Home: () => play.go(0),
      End: () => play.backToGame(),
      Escape: () => play.backToGame(),
      " ": () => play.toggle(),
    };
    if (puzzles) {
      const onward = () => (puzzles.current ? puzzles.next() : play.backToGame());
      Object.assign(travel, { ArrowRight: onward, " ": onward, ArrowLeft: () => {} });
    }
    if (Object.hasOwn(travel, key)) {
      travel[key]();
      return true;
    }
    return !isHeld && this.#pressMove(play, key.toLowerCase());
  }

  /**
   * @param {Play} play
   * @param {string} key
   */
  #pressMove(play, key) {
    const position = play.answer.value;
    if (play.previewed !== null && key.length === 1) {
      play.previewed = null; // the player must see the position before moving in it
      return true;
    }
    if (!position) return false;
    if (key === "n" && play.interludeAt(position)) {
      play.endInterlude();
      return true;
    }
    const move = position.legal.find((legal) => this.kind.keyFor(legal, position) === key);
    if (move) play.move(move);
    return move !== undefined;
  }
}

/** @param {File} file */
async function openSaved(file) {
  /** @type {TableOut} */
  const table = await send("POST", "tables/saved", await upload(file));
  goTo(`${table.kind}/${table.id}`);
}

async function firstOwnGame() {
  /** @type {Catalogue} */
  const catalogue = await send("GET", "catalogue");
  const [own] = catalogue.own_games;
  if (!own) throw new Refusal("The server has no game of yours. Start it like “oddsmith serve pig.py:pig”.");
  return { game: own.game, players: usualSeats(own) };
}
