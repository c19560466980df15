// A small line plot.

import { h } from "../core/draw.js";

/**
 * @typedef {{x: number, y: number, marked?: boolean, label?: string, onclick?: () => void}} Point
 * @typedef {{ticks: number[], place: (value: number) => number}} Axis
 */

const SHORT = new Intl.NumberFormat("en", { notation: "compact" });
const WIDTH = 380;
const MARGINS = { left: 62, right: 18, top: 26, bottom: 38 };

/**
 * About five round steps that cover the values.
 * @param {number[]} values
 * @param {[number, number]} ends where it is drawn
 * @param {number} leastStep
 * @returns {Axis}
 */
function evenAxis(values, [from, to], leastStep) {
  const span = Math.max(...values) - Math.min(...values) || Math.abs(values[0]) || 1;
  const power = 10 ** Math.floor(Math.log10(span / 4));
  const multiple = [1, 2, 5].find((times) => times * power >= span / 5) ?? 10;
  const step = Math.max(multiple * power, leastStep);
  const first = Math.floor(Math.min(...values) / step);
  const steps = Math.max(Math.ceil(Math.max(...values) / step) - first, 1);
  return {
    ticks: Array.from({ length: steps + 1 }, (_, tick) => (first + tick) * step),
    place: (value) => from + ((to - from) * (value / step - first)) / steps,
  };
}

/**
 * @param {number[]} values
 * @param {[number, number]} ends
 * @returns {Axis}
 */
function logAxis(values, ends) {
  const powers = evenAxis(values.map(Math.log10), ends, 1);
  return { ticks: powers.ticks.map((power) => 10 ** power), place: (value) => powers.place(Math.log10(value)) };
}

/**
 * A click on a point is only a short cut, so whatever it does must be offered by a list too.
 * @param {Point[]} points
 * @param {{x: string, y: string, format: (y: number) => string, logX?: boolean, logY?: boolean, height?: number}} look
 */
export function linePlot(points, { x, y, format, logX = false, logY = false, height = 240 }) {
  const right = WIDTH - MARGINS.right;
  const xs = points.map((point) => point.x);
  const ys = points.map((point) => point.y);
  const across = (logX ? logAxis : evenAxis)(xs, [MARGINS.left, right], 1);
  const up = (logY ? logAxis : evenAxis)(ys, [height - MARGINS.bottom, MARGINS.top], 0);

  /** @param {number} tick */
  function gridLine(tick) {
    const level = up.place(tick);
    const line = h("line.grid", { x1: MARGINS.left, x2: right, y1: level, y2: level });
    return [line, words(MARGINS.left - 7, level + 4, "end", format(tick))];
  }

  /** @param {Point} point */
  function mark({ label, marked, onclick, ...point }) {
    const place = { cx: across.place(point.x), cy: up.place(point.y), r: marked ? 5 : 3 };
    const title = h("title", {}, label ?? `${SHORT.format(point.x)}: ${format(point.y)}`);
    return h("circle", { ...place, classes: { marked, clickable: onclick }, onclick }, title);
  }

  return h(
    "svg.plot",
    { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": `${y} by ${x}` },
    up.ticks.map(gridLine),
    across.ticks.map((tick) => words(across.place(tick), height - 21, "middle", SHORT.format(tick))),
    words(2, 12, "start", y),
    words((MARGINS.left + right) / 2, height - 4, "middle", x),
    h("polyline", { points: points.map((point) => `${across.place(point.x)},${up.place(point.y)}`).join(" ") }),
    points.map(mark),
  );
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} anchor
 * @param {string} text
 */
function words(x, y, anchor, text) {
  return h("text", { x, y, "text-anchor": anchor }, text);
}
