// The dialog that starts a game.

import { h } from "../core/draw.js";
import { remembered } from "../core/memory.js";
import { send, Task } from "../core/requests.js";
import { goTo } from "../core/view.js";
import { button, dialog } from "../parts/controls.js";
import { Fields, form, options } from "../parts/fields.js";
import { GameFields, gameOf } from "../parts/rules.js";

/** @import { Catalogue, Offer, OwnGame, TableOut } from "#api" */
/** @import { Option } from "../parts/fields.js" */
/** @import { Kind } from "./kinds.js" */

/** @typedef {{player: string, settings: string}} Seat */

/** @type {Record<string, string[]>} */
const SEAT_COUNTS = { blackjack: ["1", "2", "3", "4", "5", "6", "7"], lasvegas: ["2", "3", "4", "5"] };

/**
 * @param {object} request
 * @returns {Promise<void>} once the page is on its way to the new table
 */
export async function sitDown(request) {
  /** @type {TableOut} */
  const table = await send("POST", "tables", request);
  goTo(`${table.kind}/${table.id}`);
}

/** @param {OwnGame} own */
export function usualSeats(own) {
  const rival = own.offers.some((offer) => offer.name === "optimal") ? "optimal" : "mcts";
  return Array.from({ length: own.seats }, (_, seat) => (seat === 0 ? "human" : rival));
}

export class Setup {
  isOpen = false;
  #starting = new Task();
  #once = { seed: "" }; // it would deal the same cards again if it were remembered

  /** @param {Kind} kind */
  constructor(kind) {
    this.kind = kind;
    const { game = "", players = [] } = kind.firstGame ?? {};
    /** @type {Seat[]} */
    const seats = [];
    this.usualPlayers = players;
    this.state = remembered(`setup of ${kind.name}`, {
      game: gameOf(game),
      own: "",
      neutral: false,
      count: String(players.length),
      seats,
    });
    this.rules = new GameFields(this.state.game);
  }

  open() {
    this.isOpen = true;
    this.#once.seed = "";
    this.#starting.error = undefined;
  }

  /** @param {Catalogue} catalogue */
  draw(catalogue) {
    const close = () => {
      this.isOpen = false;
    };
    return dialog("New game", this.isOpen && this.#drawForm(catalogue, close), close);
  }

  /**
   * @param {Catalogue} catalogue
   * @param {() => void} close
   */
  #drawForm(catalogue, close) {
    const { name } = this.kind;
    const games = catalogue.own_games;
    const own = name === "plain" ? (games.find((one) => one.game === this.state.own) ?? games[0]) : undefined;
    this.state.own = own?.game ?? "";
    const offers = own?.offers ?? catalogue.offers[name] ?? [];
    const seats = this.#seats(
      own ? usualSeats(own) : this.usualPlayers,
      own?.seats ?? Number(this.state.count),
      offers,
    );

    const { error } = this.#starting;
    const fields = new Fields(this.state, error);
    const seed = new Fields(this.#once, error);
    /** @type {Option[]} */
    const ownGames = games.map((one) => [one.game, one.name]);
    const isSaidElsewhere =
      /^(seed|players \d)/.test(error?.field ?? "") || (name === "blackjack" && this.rules.answer.error);
    return form(
      () => this.#start(own, seats, offers, close),
      name === "blackjack" && this.rules.draw(catalogue),
      name === "lasvegas" && fields.checkbox("neutral", "Neutral dice, for up to four seats"),
      h(
        "div.fields",
        {},
        own ? fields.menu("own", "Game", ownGames) : fields.menu("count", "Seats", SEAT_COUNTS[name] ?? []),
        seed.text("seed", "Seed", { placeholder: "secret", inputmode: "numeric" }),
      ),
      h(
        "div.fields.roomy",
        {},
        seats.map((seat, number) => this.#drawSeat(seat, number, offers)),
      ),
      !isSaidElsewhere && fields.otherProblem(),
      h(
        "div.row.foot",
        {},
        h("button.primary", { "aria-busy": this.#starting.isBusy }, "Start"),
        button("Cancel", close),
        h("small", {}, "The game that you leave stays in the Library."),
      ),
    );
  }

  /**
   * A player that is no longer offered gives way to the usual one.
   * @param {string[]} usual
   * @param {number} count
   * @param {Offer[]} offers
   */
  #seats(usual, count, offers) {
    const { seats } = this.state;
    for (let number = 0; number < count; number += 1) {
      if (!offers.some((offer) => offer.name === seats[number]?.player)) {
        seats[number] = { player: usual[number] ?? usual[1], settings: "" };
      }
    }
    return seats.slice(0, count);
  }

  /**
   * @param {Seat} seat
   * @param {number} number
   * @param {Offer[]} offers
   */
  #drawSeat(seat, number, offers) {
    const fields = new Fields(seat, this.#starting.error);
    const groups = [...new Set(offers.map((offer) => offer.group))].map((group) => {
      const members = options(offers.filter((offer) => offer.group === group).map(asOption));
      return group ? h("optgroup", { key: group, label: group }, members) : members;
    });
    const label = `Seat ${number + 1}`;
    const settings = fields.text("settings", `Settings of seat ${number + 1}`, { placeholder: "key=value" });
    const player = fields.control("select", "player", label, { field: `players ${number}` }, groups);
    return h("div.stack", {}, player, takesSettings(seat, offers) && settings);
  }

  /**
   * @param {OwnGame | undefined} own
   * @param {Seat[]} seats
   * @param {Offer[]} offers
   * @param {() => void} close
   */
  #start(own, seats, offers, close) {
    const players = seats.map((seat) => {
      const settings = takesSettings(seat, offers) && seat.settings.trim();
      return settings ? `${seat.player}:${settings}` : seat.player;
    });
    this.#starting.run(async () => {
      const others = { game: own?.game ?? `lasvegas:neutral=${this.state.neutral}` };
      const game = this.kind.name === "blackjack" ? await this.rules.whole() : others;
      await sitDown({ ...game, players, seed: this.#once.seed.trim() || null });
      close();
    });
  }
}

/**
 * @param {Offer} offer
 * @returns {Option}
 */
function asOption({ name, about }) {
  if (name === "human") return [name, about];
  return [name, about ? `${name}: ${about}` : name];
}

/**
 * @param {Seat} seat
 * @param {Offer[]} offers
 */
function takesSettings(seat, offers) {
  return offers.some((offer) => offer.name === seat.player && offer.has_settings);
}
