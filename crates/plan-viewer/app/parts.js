// The small pieces that several views share.

import { h } from "./dom.js";
import { Refusal } from "./refusal.js";
import { href, itemHref } from "./route.js";
import { hasSeveralNames, statusLabel } from "./vocabulary.js";

/** @import { Child } from "./dom.js" */
/** @import { Facets, Page, Progress, Stage, Summary } from "./types.js" */

/** @param {number} count */
export const number = (count) => count.toLocaleString("en");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The engine's messages start in lower case and end without a stop. @param {string} text */
export const sentence = (text) => text && text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

/** Shows what the engine puts in backticks as code. @param {string} text */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", {}, part) : part));

/** @param {Facets} facets @param {{ status: string, stage: Stage }} item */
export function badge(facets, item) {
  return h("span", { class: "badge", "data-stage": item.stage }, statusLabel(facets, item));
}

/**
 * The name of a type that is not built in, if it has to be told from another that is like it.
 * @param {Facets} facets
 * @param {{ type: string, typeName: string }} item
 */
export function ownType(facets, { type, typeName }) {
  return typeName !== type && hasSeveralNames(facets, type) && h("span", { class: "own-type" }, typeName);
}

/** @param {string | undefined} level */
export function priority(level) {
  return level && h("span", { class: "priority", "data-level": level.toLowerCase() }, level);
}

/** The stylesheet puts an `@` before it. @param {string | undefined} name */
export function person(name) {
  return name && h("span", { class: "person" }, name.replace(/^@/, ""));
}

/** @param {Progress} progress @param {string} what */
export function meter({ done, total, unit }, what = unit) {
  const bar = h("progress", { value: done, max: total, "aria-label": `${done} of ${total} ${what} done` });
  const text = unit === "items" ? `${done}/${total}` : `${done}/${total} ${unit}`;
  return total > 0 && h("span", { class: "meter" }, bar, h("span", { "aria-hidden": "true" }, text));
}

/** How far along the items under it are, or else its steps or its criteria. @param {Summary} item */
export function progressOf({ progress, childProgress, stepProgress }) {
  return childProgress ? meter(childProgress, "items under it") : meter(stepProgress ?? progress);
}

/** An id where room may lack. One such as `007-sign-in/T012` loses its middle, and keeps its number. @param {string} id */
export function narrowId(id) {
  const slash = id.lastIndexOf("/");
  if (slash < 0) return h("span", { class: "id" }, id);
  return h("span", { class: "id split", title: id }, h("span", {}, id.slice(0, slash)), id.slice(slash));
}

/** @param {string} id */
export function idLink(id) {
  return h("a", { class: "id chip", href: itemHref(id) }, id);
}

/**
 * An entity in a panel: its title, and under that its id and whatever else matters there.
 * @param {{ id: string, title: string }} item
 * @param {...(Child | Child[])} facts
 */
export function row({ id, title }, ...facts) {
  return h(
    "li",
    { class: "row", "data-key": id },
    h("a", { class: "title", href: itemHref(id) }, title),
    h("div", { class: "facts" }, h("span", { class: "id" }, id), ...facts),
  );
}

/**
 * A titled list.
 * @param {string} title
 * @param {HTMLElement[]} rows
 * @param {{ empty?: string, total?: number, shown?: number, footer?: Child }} options
 */
export function panel(title, rows, { empty, total = rows.length, shown = 6, footer } = {}) {
  return h(
    "section",
    { class: "panel" },
    h("h2", {}, title, " ", total > 0 && h("span", { class: "count" }, number(total))),
    rows.length ? folded(title, rows, shown) : h("p", { class: "none" }, empty),
    footer,
  );
}

/** A list whose rows past `shown` are folded away. @param {string} name @param {HTMLElement[]} rows @param {number} shown */
export function folded(name, rows, shown) {
  if (rows.length <= shown + 1) return [h("ul", {}, rows)];
  const rest = [h("summary", {}, `${rows.length - shown} more`), h("ul", {}, rows.slice(shown))];
  return [h("ul", {}, rows.slice(0, shown)), h("details", { id: `more-${name.replaceAll(" ", "-")}`, class: "more" }, rest)];
}

/** @param {string} title @param {...Child} beside */
export function heading(title, ...beside) {
  return h("div", { class: "heading" }, h("h1", {}, title), ...beside);
}

/**
 * What stands in for content that is not there.
 * @param {"empty" | "good" | "error"} tone
 * @param {HTMLElement} headline
 * @param {...string | HTMLElement | false | undefined} rest
 */
export function state(tone, headline, ...rest) {
  const mark = h("div", { class: "mark", "aria-hidden": "true" }, { empty: "∅", good: "✓", error: "!" }[tone]);
  const parts = rest.map((part) => (typeof part === "string" ? h("p", {}, prose(part)) : part));
  return h("div", { class: `state ${tone}` }, mark, headline, parts);
}

const MOST_CANDIDATES = 12;

/** @param {unknown} cause @returns {Page} */
export function errorPage(cause) {
  const { code, message, hint, details } = Refusal.from(cause);
  const title = code === "NOT_FOUND" ? "Not found" : "This cannot be shown";
  /** @type {string[]} */
  const candidates = details?.candidates ?? [];
  // An id that several files have gives their paths, and a short id gives the full ones.
  const isPath = (/** @type {string} */ to) => code === "AMBIGUOUS_ID" && /\.md$/i.test(to);
  const link = (/** @type {string} */ to) => h("a", { class: "button", href: isPath(to) ? href("source", {}, to) : itemHref(to) }, to);
  const ways = [...candidates.slice(0, MOST_CANDIDATES).map(link), h("a", { class: "button", href: href("overview") }, "Go to the overview")];
  const advice = hint && sentence(hint);
  return {
    title,
    content: state("error", h("h1", {}, title), sentence(message), advice, h("div", { class: "actions" }, ways)),
  };
}

/** A longer list is filled in when it is reached for. Drawing hundreds with each page would slow typing. */
const MOST_OPTIONS = 30;

/**
 * A labelled drop-down. A current value that is not among the choices is added to them.
 * @param {string} label
 * @param {string} value
 * @param {string[][]} choices Each a value, and its label if that differs.
 * @param {(value: string) => void} choose
 */
export function select(label, value, choices, choose) {
  const all = choices.some(([known]) => known === value) ? choices : [...choices, [value]];
  const option = (/** @type {string[]} */ [one, text = one]) => h("option", { value: one, selected: one === value }, text);
  const id = `select-${label.toLowerCase()}`;
  const first = all.length > MOST_OPTIONS && document.activeElement?.id !== id ? all.filter(([one]) => one === value) : all;
  const fill = (/** @type {{ currentTarget: HTMLSelectElement }} */ { currentTarget: list }) => list.length < all.length && list.replaceChildren(...all.map(option));
  const control = h("select", { id, onchange: ({ target }) => choose(target.value), onfocus: fill, onpointerdown: fill }, first.map(option));
  return h("div", { class: value ? "field set" : "field" }, h("label", { for: id }, label), control);
}
