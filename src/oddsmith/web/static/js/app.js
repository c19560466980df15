// Which view is shown. An address is #/VIEW, or #/VIEW/ID for one game, run or sitting.

import { draw, h } from "./core/draw.js";
import { drawWith, redraw } from "./core/frame.js";
import { isShortcut, useUp } from "./core/keys.js";
import { Query } from "./core/requests.js";
import { CountingView } from "./counting/view.js";
import { LibraryView } from "./library.js";
import { problemOf } from "./parts/answers.js";
import { PracticeView } from "./practice/view.js";
import { StrategyView } from "./strategy.js";
import { BLACKJACK } from "./table/blackjack.js";
import { LAS_VEGAS } from "./table/lasvegas.js";
import { PLAIN } from "./table/plain.js";
import { TableView } from "./table/view.js";
import { TrainingView } from "./training.js";

/** @import { Catalogue } from "#api" */
/** @import { View } from "./core/view.js" */

/** @type {Record<string, {title: string, make: () => View}>} */
const VIEWS = {
  blackjack: { title: "Blackjack", make: () => new TableView(BLACKJACK) },
  lasvegas: { title: "Las Vegas", make: () => new TableView(LAS_VEGAS) },
  plain: { title: "Your games", make: () => new TableView(PLAIN) },
  strategy: { title: "Strategy", make: () => new StrategyView() },
  counting: { title: "Counting", make: () => new CountingView() },
  practice: { title: "Practice", make: () => new PracticeView() },
  training: { title: "Training", make: () => new TrainingView() },
  library: { title: "Library", make: () => new LibraryView() },
};

const nav = /** @type {HTMLElement} */ (document.querySelector("nav"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {Query<Catalogue>} */
const catalogue = new Query();
/** @type {Map<string, {name: string, view: View, root: HTMLElement}>} */
const visited = new Map();
/** @type {{name: string, view: View, root: HTMLElement}} */
let shown;

function route() {
  const [path, options] = location.hash.slice(2).split("?");
  const [wanted, id = ""] = path.split("/");
  const name = Object.hasOwn(VIEWS, wanted) ? wanted : "blackjack";

  if (shown?.name !== name) shown?.view.leave();
  shown = visited.get(name) ?? { name, view: VIEWS[name].make(), root: document.createElement("div") };
  visited.set(name, shown);
  if (!shown.root.isConnected) main.replaceChildren(shown.root);
  document.title = `${VIEWS[name].title} · Oddsmith`;
  catalogue.forget(); // a player may have been trained
  shown.view.enter(encodeURIComponent(id), new URLSearchParams(options));
  redraw();
}

function drawPage() {
  const answer = catalogue.ask("catalogue");
  const known = answer.value ?? answer.earlier;
  const names = Object.keys(VIEWS).filter((name) => name !== "plain" || known?.own_games.length);
  draw(nav, names.map(drawLink));
  draw(shown.root, known ? shown.view.draw(known) : problemOf(answer));
}

/** @param {string} name */
function drawLink(name) {
  const current = name === shown.name ? "page" : null;
  return h("a", { key: name, href: `#/${name}`, "aria-current": current }, VIEWS[name].title);
}

addEventListener("keydown", (event) => {
  if (isShortcut(event) && shown.view.press(event.key, event.repeat)) {
    useUp(event);
    redraw();
  }
});
addEventListener("hashchange", route);
drawWith(drawPage);
route();
