// What every view is. One is made when it is first visited, and keeps its state from then on.

/** @import { Catalogue } from "#api" */
/** @import { Content } from "./draw.js" */

export class View {
  /**
   * @param {string} _id what follows the view's name in the address
   * @param {URLSearchParams} _options likewise, after a question mark
   */
  enter(_id, _options) {}

  /** For another view. A move within this one only enters it again. */
  leave() {}

  /**
   * @param {Catalogue} _catalogue
   * @returns {Content}
   */
  draw(_catalogue) {
    return null;
  }

  /**
   * @param {string} _key
   * @param {boolean} _isHeld whether it repeats because it is held down
   * @returns {boolean} whether it is one of this view's shortcuts
   */
  press(_key, _isHeld) {
    return false;
  }
}

/** @param {string} address such as "training/1a2b3c" */
export function goTo(address) {
  location.hash = `#/${address}`;
}
