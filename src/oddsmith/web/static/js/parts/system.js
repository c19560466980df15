// The fields that choose a count system.

/** @import { Catalogue } from "#api" */
/** @import { Fields } from "./fields.js" */

/** @typedef {{system: string, tags: string, indices: string}} System as it is typed */

export const OWN_TAGS = "your own tags";

/** @type {System} */
export const USUAL_SYSTEM = { system: "Hi-Lo", tags: "-1 1 1 1 1 1 0 0 0 -1", indices: "22" };

/**
 * @template {System} State
 * @param {Fields<State>} fields
 * @param {Catalogue} catalogue
 */
export function systemFields(fields, catalogue) {
  const systems = new Set([...catalogue.systems, OWN_TAGS, fields.state.system]); // a program may have spelt it otherwise
  return [
    fields.menu("system", "System", [...systems]),
    fields.text("indices", "Indices to learn", { inputmode: "numeric" }),
    fields.state.system === OWN_TAGS && fields.text("tags", "Tags", { help: "For A, 2 to 9, and T." }),
  ];
}

/** @param {System} typed */
export function systemRequest({ system, tags, indices }) {
  return system === OWN_TAGS ? { tags, indices } : { system, indices };
}
