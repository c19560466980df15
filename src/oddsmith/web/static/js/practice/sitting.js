// One run of questions. A right answer leads straight on, and a wrong one stays in view with its price.

import { h } from "../core/draw.js";
import { capitalised, counted, percent, plain } from "../core/format.js";
import { redraw } from "../core/frame.js";
import { remembered } from "../core/memory.js";
import { Query, send, Task } from "../core/requests.js";
import { goTo } from "../core/view.js";
import { problemOf } from "../parts/answers.js";
import { drawCard, drawFelt, keyFor, moveName } from "../parts/cards.js";
import { button, keyCap } from "../parts/controls.js";
import { Fields, form } from "../parts/fields.js";
import { dataTable, figures } from "../parts/figures.js";
import { costInWords } from "./progress.js";
import { drawTray } from "./tray.js";

/** @import { Shown, SittingOut } from "#api" */
/** @import { Typed } from "../parts/fields.js" */

const MOVES = new Set(["stand", "hit", "double", "split", "surrender", "insure", "decline"]);
const CARD_TABLES = ["The tags", "The ramp", "The indices"];

const preferences = remembered("sitting", { marks: false });

export class Sitting {
  /** @type {Shown | null} the question that has just been answered wrongly */
  missed = null;
  /** @type {number | null} how many cards of a run have gone by; null before it starts */
  cardsGone = null;
  typed = "";
  #timer = 0;
  /** @type {Query<SittingOut>} */
  #sitting = new Query();
  #answering = new Task();

  /** @param {string} id */
  constructor(id) {
    this.path = `practice/${id}`;
  }

  stop() {
    clearInterval(this.#timer);
  }

  draw() {
    const answer = this.#sitting.ask(this.path);
    const sitting = answer.value;
    const head = h(
      "div.head",
      {},
      h("h1", {}, sitting?.record.title ?? "Practice", h("small", {}, sitting?.record.subject)),
      h("a.button", { href: "#/practice" }, "All drills"),
    );
    const question = this.missed ?? sitting?.question;
    const body = sitting && (question ? this.#drawQuestion(sitting, question) : this.#drawEnd(sitting));
    const stage = h("div.stage", { tabindex: -1 }, head, problemOf(answer), body);
    return h("div.table.practice", { key: this.path }, stage, sitting && drawBeside(sitting));
  }

  /** @param {string} key */
  press(key) {
    const sitting = this.#sitting.ask(this.path).value;
    const question = sitting?.question;
    const isOnward = key === " " || key === "Enter" || key === "ArrowRight";
    if (this.missed) {
      if (isOnward) this.missed = null;
      return isOnward;
    }
    if (!sitting || !question) return false;
    if (question.run && this.cardsGone === null) {
      if (isOnward) this.#deal(sitting, question);
      return isOnward;
    }
    const choice = question.choices.find((one, place) => keyOf(one, place) === key.toLowerCase());
    if (choice) this.#answer(sitting, choice);
    return choice !== undefined;
  }

  /**
   * @param {SittingOut} sitting
   * @param {Shown} question
   */
  #drawQuestion(sitting, question) {
    const number = sitting.number + (this.missed ? 0 : 1);
    const place = sitting.length ? `${number} of ${sitting.length}. ` : "";
    const isCounting = question.run && !this.#hasRunEnded(question);
    const words = h("p", { role: "status" }, this.#drawVerdict(sitting));
    return [
      h("div.banner", { classes: { wrong: this.missed } }, problemOf(this.#answering) ?? words),
      h("div.board", { role: "group", "aria-label": "Board", tabindex: 0 }, this.#drawBoard(sitting, question)),
      h("p.prompt", { role: "status" }, h("span.soft", {}, place), isCounting ? "Keep the count." : question.prompt),
      h(
        "div.moves.answers",
        { role: "group", "aria-label": "Answers", tabindex: -1 },
        this.#drawAnswers(sitting, question),
      ),
    ];
  }

  /**
   * In a whole shoe, the reason for a right answer would give the count away.
   * @param {SittingOut} sitting
   */
  #drawVerdict({ last, request }) {
    if (!last) return h("span.soft", {}, "Each answer is checked here, and each error priced.");
    if (last.is_right) return [h("b.good", {}, "✓ Right. "), request.drill !== "shoe" && last.why];
    if (!this.missed)
      return h("span.soft", {}, `Your last answer, ${last.given}, was wrong. Here is the next question.`);
    const price = h("b", {}, ` Made every time, this error costs ${costInWords(last.cost)} an hour.`);
    return [h("b.bad", {}, `✗ Not ${last.given}. `), last.why, price];
  }

  /**
   * @param {SittingOut} sitting
   * @param {Shown} question
   */
  #drawBoard({ request }, { table, run, tray, facts }) {
    const told = Object.keys(facts).length > 0 && figures(facts);
    const drawnTray = tray && drawTray(tray, preferences.marks);
    if (table) {
      const own = table.hands.length - 1;
      /** @param {number} seat */
      const nameOf = (seat) => (seat === own && request.drill === "shoe" ? "You" : null);
      return drawFelt(table, { nameOf, focus: own, middle: [told, drawnTray] });
    }
    const gone = this.cardsGone;
    const card = run && gone !== null && gone < run.cards.length && drawCard(run.cards[gone], run.drawn_as[gone], gone);
    const missedRun = run && this.missed && run.cards.map((rank, place) => drawCard(rank, run.drawn_as[place], place));
    const cards = missedRun ? h("div.laid-out", {}, missedRun) : run && h("div.flash", {}, card);
    return h("div.felt.drill", {}, told, drawnTray, cards);
  }

  /**
   * @param {SittingOut} sitting
   * @param {Shown} question
   */
  #drawAnswers(sitting, question) {
    const onward = { isPrimary: true, once: true, "aria-keyshortcuts": "Space" };
    const space = keyCap("space");
    if (this.missed) {
      return button(["Next", space], () => Object.assign(this, { missed: null }), { key: "next", ...onward });
    }
    if (question.run && this.cardsGone === null) {
      const label = `Deal ${counted(question.run.cards.length, "card")}`;
      return button([label, space], () => this.#deal(sitting, question), { key: "deal", ...onward });
    }
    if (question.run && !this.#hasRunEnded(question)) return null;
    if (!question.choices.length) return this.#drawCountField(sitting);
    return question.choices.map((choice, place) => {
      const name = question.table && MOVES.has(choice) ? moveName(choice, question.table) : capitalised(choice);
      const key = keyOf(choice, place);
      const label = [name, MOVES.has(choice) && keyCap(key)];
      return button(label, () => this.#answer(sitting, choice), {
        key: choice,
        once: true,
        isOff: this.#answering.isBusy,
      });
    });
  }

  /**
   * A phone's number pad has no minus sign, so there are buttons too.
   * @param {SittingOut} sitting
   */
  #drawCountField(sitting) {
    /** @param {number} step */
    const add = (step) => Object.assign(this, { typed: String((Number(this.typed) || 0) + step) });
    /** @param {HTMLInputElement} input */
    function after(input) {
      const isNew = input.dataset.question !== String(sitting.number);
      input.dataset.question = String(sitting.number);
      if (isNew && matchMedia("(hover: hover)").matches) input.focus();
    }
    const oninput = (/** @type {Typed} */ event) => Object.assign(this, { typed: event.target.value });
    const typing = { type: "text", autocomplete: "off", placeholder: "0", "aria-label": "The count" };
    return form(
      () => this.#answer(sitting, this.typed || "0"),
      button("−", () => add(-1), { "aria-label": "One less" }),
      h("input", { ...typing, value: this.typed, oninput, after }),
      button("+", () => add(1), { "aria-label": "One more" }),
      h("button.primary", {}, "Answer"),
    );
  }

  /** @param {Shown} question */
  #hasRunEnded({ run }) {
    return this.missed !== null || this.cardsGone === run?.cards.length;
  }

  /**
   * @param {SittingOut} sitting
   * @param {Shown} question
   */
  #deal({ request }, question) {
    this.cardsGone = 0;
    this.#timer = setInterval(() => {
      this.cardsGone = (this.cardsGone ?? 0) + 1;
      if (this.#hasRunEnded(question)) this.stop();
      redraw();
    }, 60_000 / request.cards_a_minute);
  }

  /**
   * @param {SittingOut} sitting
   * @param {string} answer
   */
  #answer({ number, question }, answer) {
    this.#answering.run(async () => {
      /** @type {SittingOut} */
      const after = await send("POST", `${this.path}/answers`, { number, answer });
      this.#sitting.put(this.path, after);
      const isAboutThis = after.last?.number === number; // another tab may be further on
      this.missed = isAboutThis && !after.last?.is_right ? question : null;
      this.cardsGone = null;
      this.typed = "";
    });
  }

  /** @param {SittingOut} sitting */
  #drawEnd({ record, request }) {
    const again = () => {
      this.#answering.run(async () => goTo(`practice/${(await send("POST", "practice", request)).record.id}`));
    };
    const whose = new URLSearchParams({ drill: record.drill, subject: record.subject });
    const perfect = record.right === record.answered;
    return h(
      "div.panel",
      { role: "status" },
      h("h2.title", {}, perfect ? "Not one error." : "That is the end."),
      figures({
        Right: `${record.right} of ${record.answered} (${percent(record.right / record.answered, 0)})`,
        "Your errors cost, an hour": plain(record.cost, 2),
      }),
      h("p.soft", {}, "That is what it would cost to go on answering these questions as you did here."),
      problemOf(this.#answering),
      h(
        "div.row",
        {},
        button("Again", again, { isPrimary: true }),
        h("a.button", { href: `#/practice?${whose}` }, "See your progress"),
      ),
    );
  }
}

/**
 * A move has its letter, and a bet its place among the buttons.
 * @param {string} choice
 * @param {number} place
 */
function keyOf(choice, place) {
  return MOVES.has(choice) ? keyFor(choice) : String(place + 1);
}

/** @param {SittingOut} sitting */
function drawBeside({ record, slips, card, how_to_count: howToCount, request }) {
  const rows = slips.map(({ item, given, cost }) => [[item, h("small", {}, `you said ${given}`)], costInWords(cost)]);
  const tables = card.map((table, place) => dataTable(CARD_TABLES[place], table));
  const hasTray = request.drill === "true" || request.drill === "shoe";
  return h(
    "div.beside.panel.scrolls",
    { role: "group", "aria-label": "Your record", tabindex: 0 },
    figures({ Right: `${record.right} of ${record.answered}`, "Errors cost, an hour": plain(record.cost, 2) }),
    record.cost > 0 && h("small", {}, "In that total, each error counts by how often you made it when it was asked."),
    hasTray && new Fields(preferences).checkbox("marks", "Mark each deck on the tray"),
    howToCount && h("details", {}, h("summary", {}, "Your card"), h("div.stack", {}, h("p", {}, howToCount), tables)),
    rows.length > 0 && dataTable("Your errors", { columns: ["Error", "Cost an hour"], rows, words: 1 }),
  );
}
