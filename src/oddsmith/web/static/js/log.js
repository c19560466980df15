// The moves of the current line, by round. Hovering previews one, and clicking goes to it.

import { fill, h } from "./dom.js";

const SHOWN = 150; // moves on either side of the current one

/** @param {Element} place @param {any} timeline @param {{jump: (node: number) => void, preview: (node: number | null) => void}} hands */
export function drawLog(place, timeline, { jump, preview }) {
  const { line, steps, at } = timeline;
  const here = line.indexOf(at);
  const items = line.slice(Math.max(here - SHOWN, 0), here + SHOWN).map((node) => {
    const step = steps[node];
    const opens = step.round > (steps[step.parent]?.round ?? 0);
    const entry = { "data-key": node, "aria-current": node === at && "step", onclick: () => jump(node), onmousemove: () => preview(node) };
    return h("li", {},
      opens && h("h2", {}, `Round ${step.round}`),
      h("button.entry", entry, step.lines.join("\n") || "Before the first deal."),
      timeline.alternatives(node).map((other) => h("button.side", { onclick: () => jump(other.number) }, `↳ or ${other.move}`)));
  });
  const top = place.querySelector(".log")?.scrollTop ?? 0;
  const list = h("ol.log", { "aria-label": "Log", onmouseleave: () => preview(null) }, items);
  fill(place, list);
  const current = list.querySelector("[aria-current]");
  list.scrollTop = Math.min(Math.max(top, current.offsetTop + current.offsetHeight + 8 - list.clientHeight), current.offsetTop - 28);
}
