// A small line plot.

import { h } from "./dom.js";

const short = new Intl.NumberFormat("en", { notation: "compact" });

/** @param {number[]} values @param {boolean} log @param {number} from @param {number} to @param {number} [least] step */
function axis(values, log, from, to, least = 0) {
  const scaled = values.map((value) => (log ? Math.log10(value) : value));
  const span = Math.max(...scaled) - Math.min(...scaled) || 1;
  const power = 10 ** Math.floor(Math.log10(span / 4));
  const step = Math.max([1, 2, 5, 10].find((times) => times * power >= span / 5) * power, log ? 1 : least);
  const low = Math.floor(Math.min(...scaled) / step);
  const high = Math.max(Math.ceil(Math.max(...scaled) / step), low + 1);
  return {
    ticks: Array.from({ length: high - low + 1 }, (_, at) => (log ? 10 ** ((low + at) * step) : (low + at) * step)),
    place: (value) => from + ((to - from) * ((log ? Math.log10(value) : value) / step - low)) / (high - low),
  };
}

/**
 * @param {{x: number, y: number, marked?: boolean, label?: string, onclick?: () => void}[]} points
 * @param {{x: string, y: string, format: (y: number) => string, logX?: boolean, logY?: boolean, width?: number, height?: number}} look
 */
export function linePlot(points, { x, y, format, logX = false, logY = false, width = 380, height = 250 }) {
  const left = logY ? 66 : 46;
  const across = axis(points.map((point) => point.x), logX, left, width - 18, 1);
  const up = axis(points.map((point) => point.y), logY, height - 38, 26);
  const text = (tx, ty, anchor, words) => h("text", { x: tx, y: ty, "text-anchor": anchor }, words);

  function mark(point) {
    const [cx, cy] = [across.place(point.x), up.place(point.y)];
    const control = point.onclick && { role: "button", tabindex: 0, onclick: point.onclick, onkeydown: (event) => event.key === "Enter" && point.onclick() };
    const title = h("title", {}, point.label ?? `${short.format(point.x)}: ${format(point.y)}`);
    return point.marked ? h("rect.marked", { x: cx - 4, y: cy - 4, width: 8, height: 8, ...control }, title) : h("circle", { cx, cy, r: 3.5, ...control }, title);
  }

  return h("svg.plot", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": `${y} by ${x}` },
    up.ticks.map((tick) => [h("line.grid", { x1: left, x2: width - 18, y1: up.place(tick), y2: up.place(tick) }), text(left - 7, up.place(tick) + 4, "end", format(tick))]),
    across.ticks.map((tick) => text(across.place(tick), height - 21, "middle", short.format(tick))),
    text(2, 12, "start", y),
    text((left + width) / 2, height - 4, "middle", x),
    h("polyline", { points: points.map((point) => `${across.place(point.x)},${up.place(point.y)}`).join(" ") }),
    points.map(mark));
}
