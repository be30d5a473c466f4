// Brings the page up to date in place. What has not changed is not touched, so focus, selection, open lists,
// folds and typed text stay as the user left them. `types.d.ts` says what a view must know of this.

import { copyListeners } from "./dom.js";

/** What identifies an element among its siblings. @param {Node} node */
const keyOf = (node) => (node instanceof Element ? node.id || node.getAttribute("data-key") : null);

/** Nodes can stand for each other only if they are of one kind. @param {Node} node */
const kindOf = (node) => `${node.nodeName} ${keyOf(node) ?? ""} ${node instanceof Element ? (node.classList[0] ?? "") : ""}`;

/** What tells a control again once it has been made anew. @param {Element | null} control */
export const nameOf = (control) => (control?.id ? `#${CSS.escape(control.id)}` : linkName(control));

/** @param {Element | null} control */
function linkName(control) {
  const address = control?.getAttribute("href");
  const kind = control?.classList.length ? `.${CSS.escape(control.classList[0])}` : "";
  return address ? `a${kind}[href="${CSS.escape(address)}"]` : undefined;
}

/**
 * Makes `content` the only child of `parent`, using the elements that are there wherever it can.
 * @param {HTMLElement} parent
 * @param {Node} content
 */
export function morph(parent, content) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  morphChildren(parent, [content]);
  if (!focused || focused === document.activeElement) return;
  // An element loses the focus when it moves, as a card does to another column.
  const name = nameOf(focused);
  const heir = focused.isConnected ? focused : name && parent.querySelector(name);
  (heir instanceof HTMLElement ? heir : parent).focus({ preventScroll: true });
}

/** @param {Element} parent @param {Node[]} wanted */
function morphChildren(parent, wanted) {
  const present = [...parent.childNodes];
  const partners = pair(present, wanted);
  const staying = new Set(partners);
  for (const node of present) {
    if (!staying.has(node)) node.remove();
  }
  let next = parent.firstChild;
  wanted.forEach((fresh, at) => {
    const old = partners[at];
    if (old && old === next) next = next.nextSibling;
    else parent.insertBefore(old ?? fresh, next);
    if (old && old !== fresh) morphNode(old, fresh);
  });
}

/**
 * For each wanted node, the present one that can become it.
 * @param {ChildNode[]} present
 * @param {Node[]} wanted
 */
function pair(present, wanted) {
  // What follows an insertion or a removal must not shift by one, so an equal end is paired first.
  let equal = 0;
  const most = present.length === wanted.length ? 0 : Math.min(present.length, wanted.length);
  while (equal < most && present[present.length - 1 - equal].isEqualNode(wanted[wanted.length - 1 - equal])) equal += 1;

  /** @type {Map<string, ChildNode[]>} */
  const free = new Map();
  for (const node of present.slice(0, present.length - equal).reverse()) {
    if (!free.get(kindOf(node))?.push(node)) free.set(kindOf(node), [node]);
  }
  return wanted.map((fresh, at) => {
    const old = at < wanted.length - equal ? free.get(kindOf(fresh))?.pop() : present[at + present.length - wanted.length];
    const stamp = stampOf(fresh);
    return old && stampOf(old) === stamp && stamp !== "" ? old : undefined;
  });
}

/** @param {Node} node */
const stampOf = (node) => (node instanceof Element ? node.getAttribute("data-whole") : null);

/** @param {Node} old @param {Node} fresh */
function morphNode(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-whole")) return;
  // Both are read first, since a drop-down's value follows its options.
  const input = valueOf(isChangedInForm(old) ? old : fresh);
  copyListeners(fresh, old);
  copyAttributes(fresh, old);
  morphChildren(old, [...fresh.childNodes]);
  if (input !== valueOf(old)) setValue(old, input);
}

/** @param {Element} from @param {Element} to */
function copyAttributes(from, to) {
  // The user opens and closes folds and dialogs.
  const isOurs = (/** @type {string} */ name) => name !== "open";
  for (const name of to.getAttributeNames().filter(isOurs)) {
    if (!from.hasAttribute(name)) to.removeAttribute(name);
  }
  for (const name of from.getAttributeNames().filter(isOurs)) {
    const value = from.getAttribute(name) ?? "";
    if (to.getAttribute(name) === value) continue;
    // The content security policy forbids setting the attribute.
    if (name === "style" && to instanceof HTMLElement) to.style.cssText = value;
    else to.setAttribute(name, value);
  }
}

/** @param {Element} element */
const isControl = (element) => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement;

/** @param {Element} element */
function valueOf(element) {
  if (element instanceof HTMLInputElement && element.type === "checkbox") return element.checked;
  return isControl(element) ? element.value : undefined;
}

/** @param {Element} element @param {string | boolean | undefined} value */
function setValue(element, value) {
  Object.assign(element, typeof value === "boolean" ? { checked: value } : { value });
}

/** Whether it holds something that the user has entered and not yet sent. @param {Element} element */
function isChangedInForm(element) {
  if (!isControl(element) || !element.form) return false;
  if (element instanceof HTMLSelectElement) return [...element.options].some((option) => option.selected !== option.defaultSelected);
  if (element instanceof HTMLInputElement && element.type === "checkbox") return element.checked !== element.defaultChecked;
  return element.value !== element.defaultValue;
}
