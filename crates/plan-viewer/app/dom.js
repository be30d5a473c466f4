// Building elements. Text only ever becomes a text node or an attribute's value, never markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes A function listens: `onclick` to `click`.
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") listen(element, name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat()) {
    if (child || child === 0) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/**
 * Sets styles one by one, which the content security policy allows where it forbids the attribute.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {Partial<CSSStyleDeclaration>} styles
 */
export function styled(element, styles) {
  Object.assign(element.style, styles);
  return element;
}

/** Each element's listeners by event, so that an element that stays on the page can be given newer ones. */
const listeners = /** @type {WeakMap<EventTarget, Map<string, (event: any) => unknown>>} */ (new WeakMap());

/** @this {EventTarget} @param {Event} event */
function dispatch(event) {
  listeners.get(this)?.get(event.type)?.(event);
}

/** Gives an element its one listener to an event, as `h` does. @param {Element} element @param {string} type @param {(event: any) => unknown} listener */
export function listen(element, type, listener) {
  listeners.set(element, (listeners.get(element) ?? new Map()).set(type, listener));
  element.addEventListener(type, dispatch);
}

/** @param {Element} from @param {Element} to It loses those that it had. */
export function copyListeners(from, to) {
  listeners.delete(to);
  listeners.get(from)?.forEach((listener, type) => listen(to, type, listener));
}
