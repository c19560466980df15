// A form's fields. Each shows one entry of a view's state, and changes it as the user types.

import { h } from "../core/draw.js";
import { problemOf } from "./answers.js";

/** @import { Content, Sketch } from "../core/draw.js" */
/** @import { Refusal } from "../core/requests.js" */

/**
 * @typedef {string | [value: string, text: string]} Option
 * @typedef {Sketch["props"] & {help?: string, field?: string}} Look `field` is the request's name for it, if another
 * @typedef {{target: HTMLInputElement}} Typed
 */

/** @template {Record<string, any>} State */
export class Fields {
  #isProblemShown = false;

  /**
   * @param {State} state
   * @param {Refusal} [refusal] it is shown beside the field that it names
   */
  constructor(state, refusal) {
    this.state = state;
    this.refusal = refusal;
  }

  /**
   * @param {keyof State & string} name
   * @param {string} label
   * @param {Look} [look]
   */
  text(name, label, look = {}) {
    const typing = { type: "text", spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
    return this.control("input", name, label, { ...typing, ...look });
  }

  /**
   * @param {keyof State & string} name
   * @param {string} label
   * @param {Option[]} choices
   * @param {Look} [look]
   */
  menu(name, label, choices, look = {}) {
    return this.control("select", name, label, look, options(choices));
  }

  /**
   * @param {keyof State & string} name
   * @param {string} label
   */
  checkbox(name, label) {
    /** @param {Typed} event */
    const onchange = ({ target }) => Object.assign(this.state, { [name]: target.checked });
    return h("label.inline", {}, h("input", { type: "checkbox", checked: this.state[name], onchange }), label);
  }

  /**
   * @param {string} tag
   * @param {keyof State & string} name
   * @param {string} label
   * @param {Look} look
   * @param {Content} [children]
   */
  control(tag, name, label, { help, field = name, ...props }, children) {
    const message = this.messageFor(field);
    const note = message || help ? `note-${encodeURIComponent(label)}` : null;
    /** @param {Typed} event */
    const oninput = ({ target }) => Object.assign(this.state, { [name]: target.value });
    const value = String(this.state[name] ?? "");
    const marks = { "aria-invalid": message ? true : null, "aria-describedby": note };
    return h(
      "div.field",
      { key: name },
      h("label", {}, h("span", {}, label), h(tag, { name, value, oninput, ...marks, ...props }, children)),
      message ? h("p.problem", { id: note, role: "alert" }, message) : help && h("small", { id: note }, help),
    );
  }

  /** @param {string} field */
  messageFor(field) {
    if (this.refusal?.field !== field) return null;
    this.#isProblemShown = true;
    return this.refusal.message;
  }

  /**
   * A refusal that no field has shown. It must be drawn after them.
   * @param {() => void} [retry]
   */
  otherProblem(retry) {
    return !this.#isProblemShown && problemOf({ error: this.refusal, retry });
  }
}

/** @param {Option[]} choices */
export function options(choices) {
  return choices.map((choice) => {
    const [value, text] = Array.isArray(choice) ? choice : [choice, choice];
    return h("option", { key: value, value }, text);
  });
}

/**
 * @param {() => void} submit
 * @param {Content[]} children
 */
export function form(submit, ...children) {
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    submit();
  }
  return h("form.stack", { onsubmit }, children);
}
