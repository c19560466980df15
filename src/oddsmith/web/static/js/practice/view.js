// Practice: choosing a drill, and seeing one's progress in it.

import { h } from "../core/draw.js";
import { remembered } from "../core/memory.js";
import { Query, send, Task } from "../core/requests.js";
import { goTo, View } from "../core/view.js";
import { whenKnown } from "../parts/answers.js";
import { Fields, form } from "../parts/fields.js";
import { GameFields, gameOf } from "../parts/rules.js";
import { systemFields, systemRequest, USUAL_SYSTEM } from "../parts/system.js";
import { drawProgress } from "./progress.js";
import { Sitting } from "./sitting.js";

/** @import { Catalogue, Library, SittingOut } from "#api" */
/** @import { Option } from "../parts/fields.js" */
/** @import { Game } from "../parts/rules.js" */

/** @type {Record<string, [title: string, about: string]>} */
const DRILLS = {
  strategy: ["Strategy flash cards", "Twenty hands. Your costliest mistakes come back until you get them right twice."],
  running: ["Running count", "Five runs of cards, at the speed that you choose."],
  true: ["True count", "Ten discard trays, each with a running count to divide."],
  indices: ["Index quiz", "Twenty hands, each at a count close to its index."],
  shoe: ["A whole shoe", "Every bet and play is checked, and the running count every fifth round."],
};
/** @type {Option[]} */
const OTHERS = [["0", "none"], "1", "2", "3", "4", "5", "6"];

const state = remembered("practice", {
  drill: "strategy",
  game: gameOf("6D H17 DAS LS"),
  ...USUAL_SYSTEM,
  bet: "25",
  bets: "10-150",
  ramp: "",
  rounds_per_hour: "100",
  cards: "26",
  cards_a_minute: "60",
  others: "1",
  subject: "", // whose progress is shown
});

/**
 * Fill in the form from another view.
 * @param {Game} game
 * @param {Partial<typeof state>} settings
 */
export function handOver(game, settings) {
  Object.assign(state.game, game);
  Object.assign(state, settings);
}

export class PracticeView extends View {
  rules = new GameFields(state.game);
  /** @type {Sitting | null} */
  sitting = null;
  /** @type {Query<Library>} */
  #library = new Query();
  #starting = new Task();

  /**
   * @param {string} id
   * @param {URLSearchParams} options may say whose progress to show
   */
  enter(id, options) {
    const drill = options.get("drill") ?? "";
    if (Object.hasOwn(DRILLS, drill)) Object.assign(state, { drill, subject: options.get("subject") ?? "" });
    this.sitting?.stop();
    this.sitting = id ? new Sitting(id) : null;
    this.#library.forget();
    scrollTo({ top: 0 });
  }

  leave() {
    this.sitting?.stop();
  }

  /** @param {string} key @param {boolean} isHeld */
  press(key, isHeld) {
    return !isHeld && Boolean(this.sitting?.press(key));
  }

  /** @param {Catalogue} catalogue */
  draw(catalogue) {
    if (this.sitting) return this.sitting.draw();
    const [title] = DRILLS[state.drill];
    const progress = whenKnown(this.#library.ask("library"), ({ sittings }) => drawProgress(sittings, state));
    return h(
      "div.split",
      { key: "choosing" },
      h("div.panel.form", {}, this.#drawForm(catalogue)),
      h("div.panel.result", {}, h("h1", {}, "Your progress", h("small", {}, title)), progress),
    );
  }

  /** @param {Catalogue} catalogue */
  #drawForm(catalogue) {
    const { drill } = state;
    const fields = new Fields(state, this.#starting.error);
    /** @type {Option[]} */
    const drills = Object.entries(DRILLS).map(([name, [title]]) => [name, title]);
    const counting = drill !== "strategy" && [
      systemFields(fields, catalogue),
      fields.text("bets", "Table limits"),
      fields.text("ramp", "Your ramp", { placeholder: "the best" }),
    ];
    const settings = h(
      "div.fields",
      {},
      drill === "running" && fields.text("cards", "Cards in a run", { inputmode: "numeric" }),
      drill === "running" && fields.text("cards_a_minute", "Cards a minute", { inputmode: "numeric" }),
      drill === "shoe" && fields.menu("others", "Other players", OTHERS),
      counting || fields.text("bet", "Your bet", { inputmode: "decimal" }),
      fields.text("rounds_per_hour", "Rounds an hour", { inputmode: "numeric" }),
    );
    return form(
      () => this.#start(),
      h("h2", {}, "Practice"),
      fields.menu("drill", "Drill", drills, { help: DRILLS[drill][1] }),
      h("button.primary", { "aria-busy": this.#starting.isBusy }, "Start"),
      !this.rules.answer.error && fields.otherProblem(),
      this.rules.draw(catalogue),
      settings,
    );
  }

  #start() {
    const { drill, bet, bets, ramp, rounds_per_hour, cards, cards_a_minute, others } = state;
    const counting = { ...systemRequest(state), bets, ramp: ramp.trim() || null };
    /** @type {Record<string, object>} */
    const settings = {
      strategy: { bet },
      running: { ...counting, cards, cards_a_minute },
      shoe: { ...counting, others },
    };
    this.#starting.run(async () => {
      const request = { ...(await this.rules.whole()), drill, rounds_per_hour, ...(settings[drill] ?? counting) };
      /** @type {SittingOut} */
      const { record } = await send("POST", "practice", request);
      state.subject = record.subject;
      goTo(`practice/${record.id}`);
    });
  }
}
