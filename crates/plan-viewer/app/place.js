// The user's place in each entry of the history, kept over Back, Forward and a reload.
//
// Browsers limit how often an entry may be written, and do not say in time that it is being left. So an entry holds
// only a key, and what belongs to it is in memory, and in the tab's storage while the page is away.

import { nameOf } from "./morph.js";

const STORAGE = "plangraph-places";
const MOST_ENTRIES = 100;

/**
 * @typedef {object} Place
 * @property {number} top
 * @property {Record<string, boolean>} folds
 * @property {Record<string, number[]>} scrolls
 * @property {string} [focus]
 */

/** @type {Map<string, Record<string, any>>} */
const entries = new Map(stored());

/** A browser may refuse storage. The place then lasts until a reload. */
function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE) ?? "[]");
  } catch {
    return [];
  }
}

/** Whether a key is one of `keptUnder`. What was typed is never dropped for its age. @param {string} key */
const isName = (key) => key.startsWith("[");

export function storeEntries() {
  const latest = [...entries].filter(([key], at) => isName(key) || at >= entries.size - MOST_ENTRIES);
  try {
    sessionStorage.setItem(STORAGE, JSON.stringify(latest));
  } catch {
    // See `stored`.
  }
}

/** What is kept for the current entry of the history. */
export function currentEntry() {
  if (!history.state?.key) history.replaceState({ key: String(Math.random()) }, "");
  const entry = entries.get(history.state.key) ?? {};
  entries.set(history.state.key, entry);
  return entry;
}

/** What is kept under a name for the whole tab, such as a draft. @param {string[]} name */
export function keptUnder(...name) {
  const key = JSON.stringify(name);
  const entry = entries.get(key) ?? {};
  entries.set(key, entry);
  return entry;
}

/** Each fold with a name that outlasts it. @param {HTMLElement} main @returns {[string, HTMLDetailsElement][]} */
function foldsOf(main) {
  return [...main.querySelectorAll("details")].map((fold, at) => [fold.id || `${at} ${fold.firstElementChild?.textContent}`, fold]);
}

/** @param {HTMLElement} main @returns {Place} */
export function placeIn(main) {
  return {
    top: scrollY,
    folds: Object.fromEntries(foldsOf(main).map(([name, fold]) => [name, fold.open])),
    scrolls: Object.fromEntries([...main.querySelectorAll(".scrolls[id]")].map((box) => [box.id, [box.scrollLeft, box.scrollTop]])),
    focus: main.contains(document.activeElement) ? nameOf(document.activeElement) : undefined,
  };
}

/** @param {HTMLElement} main @param {Place} place */
export function returnTo(main, { top, folds, scrolls, focus }) {
  for (const [name, fold] of foldsOf(main)) fold.open = folds[name] ?? fold.open;
  for (const [id, [left, down]] of Object.entries(scrolls)) document.getElementById(id)?.scrollTo(left, down);
  const control = focus && main.querySelector(focus);
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  scrollTo(0, top);
}
