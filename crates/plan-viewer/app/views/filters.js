// What the board and the list share: the filters in the address, and the call that they make.

import { h } from "../dom.js";
import { state } from "../parts.js";
import { href } from "../route.js";
import { select } from "../select.js";
import { hasWorkAndBugs, statusesOf, TASKS, typeChoices } from "../vocabulary.js";

/** @import { ListInput, Scene, Stage, Summary } from "../types.js" */

const FILTERS = ["q", "type", "status", "stage", "show", "parent", "milestone", "assignee", "tag"];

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
  const { show } = scene.query;
  const readiness = { ready: show === "ready", blocked: show === "blocked" };
  const input = { status: status?.split(","), stage: stages, parent, milestone, assignee, tag, ...readiness, ...more };
  input.type = String(more.type ?? type ?? "").split(",").filter(Boolean);
  return words(scene).length ? scene.call("search", { ...input, text }) : scene.call("list", input);
}

/**
 * @param {Scene} scene
 * @param {string} [boardType] A board shows one type, or work and bugs, with all their statuses.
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
    filter("Type", [...(hasWorkAndBugs(facets) ? [[TASKS, "Work and bugs"]] : []), ...typeChoices(facets)]),
    !boardType && filter("Status", plain(statuses)),
    !boardType && filter("Stage", plain(stages)),
    filter("Show", [["ready", "What can start"], ["blocked", "What is held up"]]),
    filter("Parent", plain(facets.parents)),
    filter("Milestone", plain(facets.milestones)),
    filter("Assignee", plain(facets.assignees)),
    filter("Tag", plain(facets.tags)),
    FILTERS.some((name) => query[name]) && h("a", { href: href(view) }, "Clear"),
    h("a", { class: "end", href: href(boardType ? "list" : "board", { ...kept, type: boardType ?? query.type }) }, boardType ? "As a list" : "As a board"),
  );
}

/** @param {Scene} scene */
export function nothingFound({ view, query, blank }) {
  const button = (/** @type {string} */ label, /** @type {string} */ to) => h("a", { class: "button", href: to }, label);
  if (!FILTERS.some((name) => query[name])) {
    return state("empty", h("h2", {}, "There are no items yet"), blank ? button("Create the first item", href("new", { status: "ready" })) : "Add one with `plan create`.");
  }
  const wider = view === "board" && query.q && button("Search every type", href("list", { q: query.q }));
  return state("empty", h("h2", {}, "Nothing matches"), "Try fewer words or filters.", h("div", { class: "actions" }, wider, button("Show everything", href(view))));
}

/** Marks where the words searched for appear. @param {Scene} scene @param {string} text */
export function marked(scene, text) {
  const escaped = words(scene).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!escaped.length) return [text];
  return text.split(new RegExp(`(${escaped.join("|")})`, "i")).map((part, at) => (at % 2 ? h("mark", {}, part) : part));
}
