// A discard tray, seen from the side. Its full height is the whole shoe.

import { h } from "../core/draw.js";
import { plain } from "../core/format.js";

/** @import { Tray } from "#api" */

const HEIGHT = 240;
const TOP = 10;
const CARDS_A_LINE = 4;
const MOST_LINES = 120;
const MOST_MARKS = 12;

/**
 * @param {Tray} tray
 * @param {boolean} isMarked whether each deck has its mark
 */
export function drawTray({ discarded, shoe, deck }, isMarked) {
  /** @param {number} cards */
  const levelOf = (cards) => TOP + HEIGHT * (1 - cards / shoe);
  const lines = Math.floor(Math.min(discarded / CARDS_A_LINE, MOST_LINES));
  const edges = Array.from({ length: lines }, (_, line) => `M22 ${levelOf((discarded * line) / lines).toFixed(1)}h76`);

  const decksAMark = Math.ceil(shoe / deck / MOST_MARKS);
  const marks = Array.from({ length: Math.floor(shoe / deck / decksAMark) }, (_, mark) => {
    const decks = (mark + 1) * decksAMark;
    const y = levelOf(decks * deck);
    return [h("line", { x1: 98, x2: 110, y1: y, y2: y }), h("text", { x: 114, y: y + 5 }, decks)];
  });
  // Those who cannot see it are told what others judge by eye.
  const label = `A tray for ${plain(shoe / deck)} decks, holding about ${plain(Math.round((4 * discarded) / deck) / 4)}`;
  return h(
    "svg.tray",
    { viewBox: `0 0 136 ${HEIGHT + 44}`, role: "img", "aria-label": label },
    h("rect.glass", { x: 16, y: TOP, width: 88, height: HEIGHT + 6, rx: 3 }),
    h("rect.pile", { x: 22, y: levelOf(discarded), width: 76, height: TOP + HEIGHT - levelOf(discarded) }),
    h("path", { d: edges.join("") }),
    isMarked && marks,
    h("text", { x: 64, y: HEIGHT + 36, "text-anchor": "middle" }, `${plain(shoe / deck)}-deck tray`),
  );
}
