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
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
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

/**
 * Swaps an element's content. What was focused, unfolded or scrolled in it stays so.
 * @param {HTMLElement} parent
 * @param {Node} content
 */
export function replaceInPlace(parent, content) {
  const controls = () => [...parent.querySelectorAll("a, button, input, select, summary, [tabindex]")];
  /** @param {Element} control */
  const keyOf = (control) => control.id || (control.getAttribute("href") ?? control.textContent);
  const focused = controls().find((control) => control === document.activeElement);
  const twins = () => (focused ? controls().filter((control) => keyOf(control) === keyOf(focused)) : []);
  const place = focused ? twins().indexOf(focused) : -1;
  const before = [...parent.querySelectorAll("details[id], .scrolls[id]")].map((element) => ({
    element,
    left: element.scrollLeft,
    top: element.scrollTop,
  }));

  parent.replaceChildren(content);
  for (const { element, left, top } of before) {
    const heir = document.getElementById(element.id);
    heir?.toggleAttribute("open", element.hasAttribute("open"));
    heir?.scrollTo(left, top);
  }
  const heir = twins()[place];
  if (focused) (heir instanceof HTMLElement ? heir : parent).focus({ preventScroll: true });
}
