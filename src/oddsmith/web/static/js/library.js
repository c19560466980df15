// All that the data folder holds, to be opened again or deleted.

import { h } from "./core/draw.js";
import { counted, plain, when } from "./core/format.js";
import { Query, send, Task } from "./core/requests.js";
import { View } from "./core/view.js";
import { problemOf, whenKnown } from "./parts/answers.js";
import { button, Deletion, dialog } from "./parts/controls.js";
import { Fields, form } from "./parts/fields.js";

/** @import { Library, ListedGame, ListedRun, ListedSitting } from "#api" */
/** @import { Content } from "./core/draw.js" */

const PAGE = 20;
/** @type {Record<string, string>} */
const GAME_NAMES = { blackjack: "Blackjack", lasvegas: "Las Vegas" };
/** @type {Record<string, string>} */
const RUN_VIEWS = { train: "training", count: "counting" };

export class LibraryView extends View {
  /** @type {Record<string, number>} how many are shown, by shelf */
  shown = {};
  /** @type {{id: string, title: string} | null} */
  naming = null;
  /** @type {Query<Library>} */
  #library = new Query({ changes: ({ runs }) => runs.some((run) => run.status === "running") });
  #changing = new Task();
  #deletion = new Deletion();

  enter() {
    this.#library.forget();
    this.#changing.error = undefined;
  }

  draw() {
    const shelves = whenKnown(this.#library.ask("library"), (library) => this.#drawShelves(library));
    const problem = !this.naming && problemOf(this.#changing);
    return h(
      "div.stack",
      { tabindex: -1 },
      h("h1", {}, "Library"),
      problem,
      shelves,
      this.#drawNaming(),
      this.#deletion.draw(),
    );
  }

  /** @param {Library} library */
  #drawShelves({ games, runs, sittings, bytes_used: used, max_bytes: most }) {
    return [
      h(
        "p.soft",
        {},
        `Everything here survives a restart. It takes up ${plain(used / 1e6, 1)} MB of ${plain(most / 1e6)} MB.`,
      ),
      h(
        "div.shelves",
        {},
        this.#drawShelf("Games", games, (game) => this.#drawGame(game)),
        this.#drawShelf("Runs", runs, (run) => this.#drawRun(run)),
        this.#drawShelf("Practice", sittings, (sitting) => this.#drawSitting(sitting)),
      ),
    ];
  }

  /**
   * @template T
   * @param {string} title
   * @param {T[]} items
   * @param {(item: T) => Content} drawItem
   */
  #drawShelf(title, items, drawItem) {
    const shown = this.shown[title] ?? PAGE;
    const showMore = () => Object.assign(this.shown, { [title]: shown + PAGE });
    return h(
      "section.panel",
      { "aria-label": title },
      h("h2", {}, title),
      items.length ? h("ul.shelf", {}, items.slice(0, shown).map(drawItem)) : h("p.soft", {}, "None yet."),
      items.length > shown && button(`Show more of the ${plain(items.length)}`, showMore),
    );
  }

  /** @param {ListedGame} game */
  #drawGame({ id, kind, name, title, players, moves, played }) {
    const about = `${players.join(", ")} · ${counted(moves, "move")} · ${when(played)}`;
    const rename = button("Name", () => Object.assign(this, { naming: { id, title } }));
    const rules = kind === "blackjack" || title ? `${name}\n` : "";
    return this.#drawItem(`${kind}/${id}`, `tables/${id}`, title || GAME_NAMES[kind] || name, rules + about, rename);
  }

  /** @param {ListedRun} run */
  #drawRun({ id, kind, title, status, started }) {
    const stop = status === "running" && button("Stop", () => this.#change("POST", `jobs/${id}/stop`));
    return this.#drawItem(`${RUN_VIEWS[kind]}/${id}`, `jobs/${id}`, title, `${status} · ${when(started)}`, stop);
  }

  /** @param {ListedSitting} sitting */
  #drawSitting({ id, title, subject, right, answered, is_over: isOver, started }) {
    const about = `${subject}\n${right} of ${answered} right${isOver ? "" : " so far"} · ${when(started)}`;
    return this.#drawItem(`practice/${id}`, `practice/${id}`, title, about, null);
  }

  /**
   * @param {string} address of its view
   * @param {string} path of its route
   * @param {string} title
   * @param {string} about
   * @param {Content} action
   */
  #drawItem(address, path, title, about, action) {
    const remove = () => this.#deletion.ask(`“${title}”`, () => this.#change("DELETE", path));
    const link = h("a", { href: `#/${address}` }, h("b", {}, title), h("small", {}, about));
    return h("li", { key: address }, link, action, button("Delete", remove));
  }

  #drawNaming() {
    const { naming } = this;
    const close = () => Object.assign(this, { naming: null });
    if (!naming) return dialog("Name this game", false, close);
    const fields = new Fields(naming, this.#changing.error);
    const rename = () => this.#change("PATCH", `tables/${naming.id}`, { title: naming.title.trim() });
    const buttons = h("div.row", {}, h("button.primary", {}, "Keep the name"), button("Cancel", close));
    return dialog(
      "Name this game",
      form(rename, fields.text("title", "Its name"), fields.otherProblem(), buttons),
      close,
    );
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {object} [body]
   */
  #change(method, path, body) {
    this.#changing.runInTurn(async () => {
      await send(method, path, body);
      this.naming = null;
      this.#library.forget();
    });
  }
}
