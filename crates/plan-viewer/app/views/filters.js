// What the board and the list share: the filters in the address, and the call that they make.

import { h } from "../dom.js";
import { select, state } from "../parts.js";
import { href } from "../route.js";
import { statusesOf, typeChoices } from "../vocabulary.js";

/** @import { ListInput, Scene, Stage, Summary } from "../types.js" */

const FILTERS = ["q", "type", "status", "stage", "parent", "milestone", "assignee", "tag"];

/** The words to search for. A quote that was only just opened is none. @param {Scene} scene */
export const words = ({ query }) => query.q?.match(/[^\s"]+/g) ?? [];

/**
 * Lists what the address asks for, or searches if it has words.
 * @param {Scene} scene
 * @param {ListInput} more
 * @returns {Promise<{ total: number, items: (Summary & { snippet?: string })[] }>}
 */
export function find(scene, more) {
  const { q: text = "", type, status, stage, parent, milestone, assignee, tag } = scene.query;
  const stages = /** @type {Stage[] | undefined} */ (stage?.split(","));
  const input = { type, status: status?.split(","), stage: stages, parent, milestone, assignee, tag, ...more };
  return words(scene).length ? scene.call("search", { ...input, text }) : scene.call("list", input);
}

/**
 * @param {Scene} scene
 * @param {string} [boardType] A board shows one type, and all of its statuses.
 */
export function filters({ view, query, facets }, boardType) {
  /** @param {string} label @param {string[][]} choices */
  function filter(label, choices) {
    const name = label.toLowerCase();
    const fixed = name === "type" ? boardType : undefined;
    const choose = (/** @type {string} */ value) => {
      const status = name === "type" ? undefined : query.status;
      location.hash = href(view, { ...query, page: undefined, status, [name]: value });
    };
    const value = fixed ?? query[name] ?? "";
    return Boolean(choices.length || value) && select(label, value, fixed ? choices : [["", "Any"], ...choices], choose);
  }
  const inUse = statusesOf(facets, query.type).filter(({ count }) => count);
  const statuses = new Map(inUse.map(({ status }) => [status.toLowerCase(), status])).values();
  const stages = new Set(inUse.map(({ stage }) => stage));
  const plain = (/** @type {Iterable<string>} */ values) => [...values].map((value) => [value]);
  const kept = Object.fromEntries(FILTERS.map((name) => [name, ["status", "stage"].includes(name) ? undefined : query[name]]));
  return h(
    "div",
    { class: "toolbar" },
    filter("Type", typeChoices(facets)),
    !boardType && filter("Status", plain(statuses)),
    !boardType && filter("Stage", plain(stages)),
    filter("Parent", []),
    filter("Milestone", plain(facets.milestones)),
    filter("Assignee", plain(facets.assignees)),
    filter("Tag", plain(facets.tags)),
    FILTERS.some((name) => query[name]) && h("a", { href: href(view) }, "Clear"),
    h("a", { class: "end", href: href(boardType ? "list" : "board", { ...kept, type: boardType ?? query.type }) }, boardType ? "As a list" : "As a board"),
  );
}

/** @param {Scene} scene */
export function nothingFound({ view, query }) {
  return FILTERS.some((name) => query[name])
    ? state("empty", h("h2", {}, "Nothing matches"), "Try fewer words or filters.", h("a", { class: "button", href: href(view) }, "Show everything"))
    : state("empty", h("h2", {}, "There are no items yet"), "Add one with `plan create`.");
}

/** Marks where the words searched for appear. @param {Scene} scene @param {string} text */
export function marked(scene, text) {
  const escaped = words(scene).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!escaped.length) return [text];
  return text.split(new RegExp(`(${escaped.join("|")})`, "i")).map((part, at) => (at % 2 ? h("mark", {}, part) : part));
}
