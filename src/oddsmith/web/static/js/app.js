// Which view is shown.

import { api, attempt } from "./api.js";
import { countingView } from "./counting.js";
import { fill, h } from "./dom.js";
import { strategyView } from "./strategy.js";
import { tableView } from "./table.js";
import { trainingView } from "./training.js";

const VIEWS = { blackjack: tableView, lasvegas: tableView, strategy: strategyView, counting: countingView, training: trainingView };
let leaving = new AbortController();

async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const wanted = location.hash.slice(2);
  const name = Object.hasOwn(VIEWS, wanted) ? wanted : "blackjack";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Oddsmith`;
  }
  const root = h("div");
  fill(document.querySelector("main"), root);
  await VIEWS[name](root, { name, signal, catalogue: await api("catalogue") });
}

addEventListener("hashchange", () => attempt(route));
attempt(route);
