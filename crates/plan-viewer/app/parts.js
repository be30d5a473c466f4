// The small pieces that several views share.

import { h } from "./dom.js";
import { Refusal } from "./refusal.js";
import { href, itemHref } from "./route.js";
import { hasSeveralNames, statusLabel } from "./vocabulary.js";

/** @import { Child } from "./dom.js" */
/** @import { Facets, Page, Progress, Readiness, Stage, Summary } from "./types.js" */

/** @param {number} count */
export const number = (count) => count.toLocaleString("en");

/** @param {number} count @param {string} noun */
export const counted = (count, noun, plural = `${noun}s`) => `${number(count)} ${count === 1 ? noun : plural}`;

/** A message that starts with one of these words starts with no name, whatever follows. */
const OPENERS = /^(it|that|this|there|nothing|none|one|each|either|neither|nobody|someone|drift)\b/;

/**
 * The engine's messages start in lower case and end without a stop. A path or an id at the start keeps its case.
 * @param {string} text
 */
export function sentence(text) {
  const startsWithWord = /^[a-z]+([,;:]? |$)/.test(text) && (OPENERS.test(text) || !/^\S+ (is|has|was|does|waits) /.test(text));
  const start = startsWithWord ? text.charAt(0).toUpperCase() : text.charAt(0);
  return text && start + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
}

/** Shows what the engine puts in backticks as code. @param {string} text */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", {}, part) : part));

/** Why an item whose status lets it start cannot be started, in a word. @type {Partial<Record<Readiness, string>>} */
const HELD_BACK = { waiting: "waiting", later: "later", claimed: "claimed", unmerged: "not merged" };

/** @param {{ stage: Stage, readiness?: Readiness }} item */
export const heldBack = ({ stage, readiness }) => (stage === "ready" && readiness ? HELD_BACK[readiness] : undefined);

/** Its status, unless that says that it is ready and it is not. @param {Facets} facets @param {{ status: string, stage: Stage, readiness?: Readiness }} item */
export function badge(facets, item) {
  const why = heldBack(item);
  if (!why) return h("span", { class: "badge", "data-stage": item.stage }, statusLabel(facets, item));
  const stage = item.readiness === "claimed" || item.readiness === "unmerged" ? "active" : "upcoming";
  return h("span", { class: "badge", "data-stage": stage, title: `Its status is ${item.status}` }, why);
}

const MOST_BLOCKERS = 3;

/** Who holds it, and what it waits for. @param {Summary} item */
export function standing({ readiness, holder, blockers = [] }) {
  const more = blockers.length - MOST_BLOCKERS;
  const ids = blockers.slice(0, MOST_BLOCKERS).flatMap(({ id }) => [" ", idLink(id)]);
  const notes = [
    holder && h("span", {}, "claimed by ", person(holder)),
    readiness === "unmerged" && h("span", {}, "finished on another branch"),
    blockers.length > 0 && h("span", {}, readiness === "later" ? "after" : "waits for", ids, more > 0 && ` and ${more} more`),
  ].filter(Boolean);
  return notes.length > 0 && h("span", { class: "standing" }, notes);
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
    h("div", { class: "facts" }, id !== title && h("span", { class: "id" }, id), ...facts),
  );
}

/**
 * A titled list.
 * @param {string} title
 * @param {HTMLElement[]} rows
 * @param {{ empty?: Child | Child[], total?: number, shown?: number, footer?: Child }} options
 */
export function panel(title, rows, { empty, total = rows.length, shown = 6, footer } = {}) {
  return h(
    "section",
    { class: "panel", "data-key": title },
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
  const file = details?.file && h("a", { class: "button", href: href("source", {}, details.file) }, "View the file");
  const ways = [...candidates.slice(0, MOST_CANDIDATES).map(link), file, h("a", { class: "button", href: href("overview") }, "Go to the overview")];
  const advice = hint && sentence(hint);
  return {
    title,
    content: state("error", h("h1", {}, title), sentence(message), advice, h("div", { class: "actions" }, ways)),
  };
}
