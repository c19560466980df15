// Drawing in place. A view describes what it wants with `h`, and `draw` changes only what differs, so a control keeps
// its focus and its place under the pointer. Text only ever goes in as text nodes.

import { redraw } from "./frame.js";

/**
 * @typedef {object} Props Any other name is an attribute, which false, null or undefined leaves out.
 * @property {string | number} [key] tells it from its siblings, if their order may change
 * @property {Record<string, unknown>} [classes] each is set if its value is truthy
 * @property {(element: any) => void} [after] called with the element once the page is drawn
 *
 * @typedef {{tag: string, classes: string[], props: Props & Record<string, any>, children: Content[]}} Sketch
 * @typedef {{[index: number]: Content} & unknown[]} Contents a list of them, as JSDoc lets a type name itself
 * @typedef {Sketch | string | number | false | null | undefined | Contents} Content
 * @typedef {Map<string, Element | Text>} ByPlace
 */

const SVG = "http://www.w3.org/2000/svg";
const SVG_TAGS = new Set(["svg", "g", "rect", "circle", "line", "path", "polyline", "text", "title"]);
const NOT_ATTRIBUTES = new Set(["key", "classes", "after", "value", "checked"]);

/** @type {WeakMap<Element, ByPlace>} */
const childrenOf = new WeakMap();
/** @type {WeakMap<Element, Sketch["props"]>} */
const propsOf = new WeakMap();

/**
 * @param {string} selector a tag and its classes, such as "button.primary"
 * @param {Sketch["props"]} [props] those named `on…` are listeners, after which the page is drawn again
 * @param {Content[]} children
 * @returns {Sketch}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return { tag, classes, props, children };
}

/**
 * If the control that has the focus goes, the focus passes to the nearest group that can hold it.
 * @param {Element} root
 * @param {Content} content
 */
export function draw(root, content) {
  const group = document.activeElement?.closest("[tabindex='-1']");
  /** @type {(() => void)[]} */
  const afterwards = [];
  drawChildren(root, [content], afterwards);
  if (document.activeElement === document.body && group instanceof HTMLElement) {
    group.focus({ preventScroll: true });
  }
  for (const call of afterwards) call();
}

/**
 * A child that is left out still takes up its place, so that those after it keep theirs.
 * @param {Content[]} contents
 * @param {string} path
 * @returns {Generator<[string, Sketch | string]>}
 */
function* withPlaces(contents, path) {
  for (const [index, content] of contents.entries()) {
    if (Array.isArray(content)) {
      yield* withPlaces(/** @type {Content[]} */ (content), `${path}/${index}`);
    } else if (typeof content === "string" || typeof content === "number") {
      yield [`${path}/${index}`, String(content)];
    } else if (content) {
      yield [`${path}/${content.props.key ?? index} ${content.tag}`, content];
    }
  }
}

/**
 * @param {Element} parent
 * @param {Content[]} contents
 * @param {(() => void)[]} afterwards
 */
function drawChildren(parent, contents, afterwards) {
  const wanted = new Map(withPlaces(contents, ""));
  /** @type {ByPlace} */
  const drawn = childrenOf.get(parent) ?? new Map();
  childrenOf.set(parent, drawn);
  for (const [place, node] of drawn) {
    if (!wanted.has(place)) {
      drawn.delete(place);
      node.remove();
    }
  }

  let next = parent.firstChild;
  for (const [place, content] of wanted) {
    const node = drawn.get(place) ?? create(content);
    drawn.set(place, node);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);

    if (typeof content !== "string") drawElement(/** @type {Element} */ (node), content, afterwards);
    else if (node.nodeValue !== content) node.nodeValue = content;
  }
}

/** @param {Sketch | string} content */
function create(content) {
  if (typeof content === "string") return document.createTextNode(content);
  if (SVG_TAGS.has(content.tag)) return document.createElementNS(SVG, content.tag);
  return document.createElement(content.tag);
}

/**
 * @param {Element} element
 * @param {Sketch} sketch
 * @param {(() => void)[]} afterwards
 */
function drawElement(element, sketch, afterwards) {
  const { classes = {}, after } = sketch.props;
  const switchedOn = Object.keys(classes).filter((name) => classes[name]);
  /** @type {Sketch["props"]} */
  const props = { ...sketch.props, class: [...sketch.classes, ...switchedOn].join(" ") || null };
  const before = propsOf.get(element) ?? {};
  propsOf.set(element, props);

  for (const name of Object.keys({ ...before, ...props })) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), handle);
    else if (props[name] !== before[name] && !NOT_ATTRIBUTES.has(name)) setAttribute(element, name, props[name]);
  }
  drawChildren(element, sketch.children, afterwards);

  // The user changes these two as well, so they are held against the control itself. A menu needs its options first.
  for (const name of ["value", "checked"]) {
    if (props[name] !== undefined && (!(name in before) || Reflect.get(element, name) !== props[name])) {
      Reflect.set(element, name, props[name]);
    }
  }
  if (after) afterwards.push(() => after(element));
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {unknown} value
 */
function setAttribute(element, name, value) {
  const isAria = name.startsWith("aria-");
  if (value === null || value === undefined || (value === false && !isAria)) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !isAria ? "" : String(value));
}

/**
 * The one listener of every element. It calls the handler of the latest drawing.
 * @param {Event} event
 */
function handle(event) {
  const props = propsOf.get(/** @type {Element} */ (event.currentTarget));
  props?.[`on${event.type}`]?.(event);
  redraw();
}
