// How an answer is shown while it is late, and when it fails.

import { h } from "../core/draw.js";
import { button } from "./controls.js";

/** @import { Content } from "../core/draw.js" */
/** @import { Answer, Refusal } from "../core/requests.js" */

/**
 * @param {{error?: Refusal, retry?: () => void}} attempt an answer or a task
 * @returns {Content}
 */
export function problemOf({ error, retry }) {
  if (!error) return null;
  const mayPass = error.status !== 422;
  const again = retry && mayPass && button("Try again", retry);
  return h("div.problem", { role: "alert" }, h("span", {}, error.message), again);
}

/**
 * While the next value is awaited the last one stays, faded, so that nothing jumps. After a failure it goes.
 * @template T
 * @param {Answer<T>} answer
 * @param {(value: T) => Content} drawValue
 * @returns {Content}
 */
export function whenKnown(answer, drawValue) {
  if (answer.error) return problemOf(answer);
  const value = answer.value ?? answer.earlier;
  const content = value === undefined ? h("p.soft", {}, "Working…") : drawValue(value);
  return h("div.stack", { "aria-busy": answer.value === undefined }, content);
}
