// Buttons and dialogs.

import { h } from "../core/draw.js";

/** @import { Content, Sketch } from "../core/draw.js" */

/**
 * One that is off can still hold the focus, so that the keyboard does not lose its place.
 * @param {Content} label
 * @param {() => void} act
 * @param {Sketch["props"] & {isOff?: boolean, isPrimary?: boolean, once?: boolean}} [look] `once` is for a button
 *   that another may replace at once, which the second half of a double click must not press
 */
export function button(label, act, { isOff = false, isPrimary = false, once = false, classes, ...props } = {}) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    const isSecondClick = event.detail > 1;
    if (!isOff && !(once && isSecondClick)) act();
  }
  const look = { "aria-disabled": isOff || null, classes: { primary: isPrimary, ...classes } };
  return h("button", { type: "button", ...look, ...props, onclick }, label);
}

/** @param {string} key a button's shortcut, which a screen reader is told of in another way */
export function keyCap(key) {
  return h("kbd", { "aria-hidden": true }, key);
}

/**
 * @param {string} label
 * @param {(files: File[]) => void} take
 * @param {{accept?: string, multiple?: boolean}} [kinds]
 */
export function fileButton(label, take, kinds = {}) {
  /** @param {{target: HTMLInputElement}} event */
  function onchange({ target }) {
    const files = [...(target.files ?? [])];
    target.value = ""; // so that the same file can be chosen again
    if (files.length) take(files);
  }
  return h("label.button", {}, label, h("input.unseen", { type: "file", ...kinds, onchange }));
}

/**
 * @param {string} title
 * @param {Content} content false while it is closed
 * @param {() => void} close
 */
export function dialog(title, content, close) {
  /** @param {HTMLDialogElement} element */
  function after(element) {
    if (content && !element.open) element.showModal();
    if (!content && element.open) element.close();
  }
  const body = content && h("div.stack", {}, h("h2.title", {}, title), content);
  return h("dialog", { "aria-label": title, after, oncancel: close }, body);
}

/** A question before something is deleted for good. */
export class Deletion {
  /** @type {{what: string, act: () => void} | null} */
  asked = null;

  /**
   * @param {string} what
   * @param {() => void} act
   */
  ask(what, act) {
    this.asked = { what, act };
  }

  draw() {
    const { asked } = this;
    const keep = () => {
      this.asked = null;
    };
    const remove = () => {
      keep();
      asked?.act();
    };
    const choices = h("div.row", {}, button("Keep it", keep), button("Delete it", remove, { isPrimary: true }));
    return dialog("Delete this?", asked && [h("p", {}, `${asked.what} will be gone for good.`), choices], keep);
  }
}
