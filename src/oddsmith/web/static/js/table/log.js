// The moves of the current line, by round. Hovering previews one, and clicking goes to it.

import { h } from "../core/draw.js";
import { button } from "../parts/controls.js";

/** @import { Play } from "./play.js" */

const SHOWN = 150; // moves on either side of the current one

export class Log {
  /** The position that was last scrolled to, so that the reader may scroll away from it. */
  #scrolledTo = "";

  /** @param {Play} play */
  draw(play) {
    const { game } = play;
    const { line } = game;
    const here = line.indexOf(game.at);
    const onMainLine = new Set(game.mainLine);
    const children = game.children();

    /** @param {number} node */
    function drawOther(node) {
      const move = play.kind.nameOf(game.table.steps[node].move ?? "");
      const label = onMainLine.has(node) ? `↩ in the game: ${move}` : `↳ side line: ${move}`;
      return button(label, () => play.go(node), { key: node, classes: { other: true } });
    }

    /** @param {number} node */
    function drawEntry(node) {
      const { parent, round, lines } = game.table.steps[node];
      const opensRound = round > (parent === null ? 0 : game.table.steps[parent].round);
      const others = (children.get(parent) ?? []).filter((other) => other !== node);
      const isCurrent = node === game.at;
      const look = {
        classes: { entry: true },
        "aria-current": isCurrent ? "step" : null,
        tabindex: isCurrent ? 0 : -1, // the arrow keys reach the others
        onpointermove: (/** @type {PointerEvent} */ event) => preview(play, event, node),
      };
      return h(
        "li",
        { key: node, classes: { side: !onMainLine.has(node) } },
        opensRound && h("h2", {}, `Round ${round}`),
        button(lines.join("\n") || "The start.", () => play.go(node), look),
        others.map(drawOther),
      );
    }

    const look = {
      "aria-label": "Log",
      after: (/** @type {HTMLElement} */ list) => this.#follow(list, `${game.path} ${game.at} ${list.clientHeight}`),
      onpointerleave: () => Object.assign(play, { previewed: null }),
    };
    return h("ol.log", look, line.slice(Math.max(here - SHOWN, 0), here + SHOWN).map(drawEntry));
  }

  /** For when it is drawn afresh. */
  forgetScrolling() {
    this.#scrolledTo = "";
  }

  /**
   * Only the list is scrolled, and never the page.
   * @param {HTMLElement} list
   * @param {string} position
   */
  #follow(list, position) {
    const entry = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
    if (!entry || position === this.#scrolledTo) return;
    this.#scrolledTo = position;
    const least = entry.offsetTop + entry.offsetHeight + 48 - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), entry.offsetTop - 28);
  }
}

/**
 * A finger on the log is scrolling it.
 * @param {Play} play
 * @param {PointerEvent} event
 * @param {number} node
 */
function preview(play, event, node) {
  if (event.pointerType === "mouse") play.previewed = node === play.game.at ? null : node;
}
