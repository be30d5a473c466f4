// A table of entities. Only one page is ever drawn, so the size of the plan does not slow it.

import { h } from "../dom.js";
import { badge, counted, heading, narrowId, ownType, priority, progressOf, standing } from "../parts.js";
import { href, itemHref } from "../route.js";
import { filters, find, marked, nothingFound, words } from "./filters.js";
import { pageOf, pager } from "./paging.js";

/** @import { ListInput, Page, Scene, Sort, Summary } from "../types.js" */
/** @typedef {Summary & { snippet?: string, depth?: number }} Row */

const [PAGE, DEEPEST] = [50, 3];
const COLUMNS = ["Id", "Title", "Status", "Priority", "Milestone", "Assignee", "Progress"];

/** @param {Scene} scene @returns {Promise<Page>} */
export async function list(scene) {
  const { query } = scene;
  // A search and what can start have orders of their own.
  const isRanked = words(scene).length > 0 || query.show === "ready";
  const sort = /** @type {Sort | undefined} */ (query.sort ?? (isRanked ? undefined : "id"));
  const descending = query.order === "desc";
  const canNest = scene.facets.parents.length > 0 && !isRanked && !query.sort;
  const { items, total, page } = await (canNest && !query.flat ? nestedRows : flatRows)(scene, { sort, descending });
  const columns = COLUMNS.filter((label) => label !== "Assignee" || items.some((item) => item.attributes.assignee));

  /** @param {string} label */
  function header(label) {
    const name = label.toLowerCase();
    const order = name === sort && !descending ? "desc" : undefined;
    return h(
      "th",
      { scope: "col", class: `col-${name}`, "aria-sort": name === sort && (descending ? "descending" : "ascending") },
      h("a", { id: `sort-${name}`, href: href("list", { ...query, sort: name, order, page: undefined }) }, label),
    );
  }
  /** @param {Row} item */
  function line(item) {
    const cells = cellsOf(scene, item);
    const attributes = { "data-depth": item.depth ? Math.min(item.depth, DEEPEST) : undefined, "data-key": item.id };
    return h("tr", attributes, columns.map((label) => h("td", { class: `col-${label.toLowerCase()}` }, cells[label])));
  }
  const toggle = () => (location.hash = href("list", { ...query, page: undefined, flat: query.flat ? undefined : 1 }));
  const nesting = canNest && h("label", { class: "field end" }, h("input", { id: "nest", type: "checkbox", checked: !query.flat, onchange: toggle }), "Children under parents");
  const title = words(scene).length ? "Search" : "List";
  const content = h(
    "div",
    { class: "page" },
    heading(title, h("p", { role: "status" }, counted(total, "item")), nesting),
    filters(scene),
    items.length
      ? h("table", { class: "table" }, h("thead", {}, h("tr", {}, columns.map(header))), h("tbody", {}, items.map(line)))
      : nothingFound(scene),
    pager(scene, page, total, PAGE),
  );
  return { title, content };
}

/** @param {Scene} scene @param {ListInput} order @returns {Promise<{ items: Row[], total: number, page: number }>} */
async function flatRows(scene, order) {
  const fetch = (/** @type {number} */ page) => find(scene, { ...order, limit: PAGE, offset: (page - 1) * PAGE });
  const asked = pageOf(scene, Infinity, PAGE);
  const found = await fetch(asked);
  const page = pageOf(scene, found.total, PAGE);
  return { ...(page === asked ? found : await fetch(page)), page };
}

/** Nesting takes every row, so they are kept for the next page. @type {{ asked: string, rows: Row[] } | undefined} */
let nested;

/** @param {Scene} scene @param {ListInput} order */
async function nestedRows(scene, order) {
  const asked = JSON.stringify([scene.project.version, { ...scene.query, page: undefined }]);
  if (nested?.asked !== asked) nested = { asked, rows: nest((await find(scene, order)).items) };
  const { rows } = nested;
  const page = pageOf(scene, rows.length, PAGE);
  return { items: rows.slice((page - 1) * PAGE, page * PAGE), total: rows.length, page };
}

/** Puts each item just after its parent, if that is among them. @param {Summary[]} items @returns {Row[]} */
function nest(items) {
  /** @type {Map<string | null, Summary[]>} */
  const children = new Map(items.map(({ id }) => [id, []]));
  items.forEach((item) => children.get(item.parent)?.push(item));
  /** @type {Map<Summary, number>} */
  const depths = new Map();
  // Items that are each other's parents have no root, and come last.
  const roots = [...items.filter(({ parent }) => !children.has(parent)), ...items];
  const todo = roots.reverse().map((item) => ({ item, depth: 0 }));
  for (let next = todo.pop(); next; next = todo.pop()) {
    const { item, depth } = next;
    if (depths.has(item)) continue;
    depths.set(item, depth);
    children.get(item.id)?.toReversed().forEach((child) => todo.push({ item: child, depth: depth + 1 }));
  }
  return [...depths].map(([item, depth]) => ({ ...item, depth }));
}

/**
 * @param {Scene} scene
 * @param {Row} item
 * @returns {Record<string, import("../dom.js").Child | import("../dom.js").Child[]>}
 */
function cellsOf(scene, item) {
  const { id, title, parent, attributes, snippet } = item;
  return {
    Id: id !== title && narrowId(id),
    Title: [
      h("a", { class: "title", href: itemHref(id) }, marked(scene, title)),
      ownType(scene.facets, item),
      parent && !item.depth && h("span", { class: "aside" }, `in ${parent}`),
      standing(item),
      snippet && h("p", { class: "snippet" }, marked(scene, snippet)),
    ],
    Status: badge(scene.facets, item),
    Priority: priority(attributes.severity ?? attributes.priority),
    Milestone: attributes.milestone,
    Assignee: attributes.assignee,
    Progress: progressOf(item),
  };
}
