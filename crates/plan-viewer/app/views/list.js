// A table of entities. Only one page is ever drawn, so the size of the plan does not slow it.

import { h } from "../dom.js";
import { badge, counted, heading, narrowId, number, ownType, priority, progressOf } from "../parts.js";
import { href, itemHref } from "../route.js";
import { filters, find, marked, nothingFound, words } from "./filters.js";

/** @import { Page, Scene, Sort, Summary } from "../types.js" */

const PAGE = 50;
const COLUMNS = ["Id", "Title", "Status", "Priority", "Milestone", "Assignee", "Progress"];

/** @param {Scene} scene @returns {Promise<Page>} */
export async function list(scene) {
  const { query } = scene;
  const page = /^[1-9]\d{0,5}$/.test(query.page ?? "") ? Number(query.page) : 1;
  const sort = /** @type {Sort | undefined} */ (query.sort ?? (words(scene).length ? undefined : "id"));
  const descending = query.order === "desc";
  const { items, total } = await find(scene, { sort, descending, limit: PAGE, offset: (page - 1) * PAGE });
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
  /** @param {Summary & { snippet?: string }} item */
  function line(item) {
    const cells = cellsOf(scene, item);
    return h("tr", {}, columns.map((label) => h("td", { class: `col-${label.toLowerCase()}` }, cells[label])));
  }
  /** @param {string} label @param {number} to */
  const turn = (label, to) => h("a", { class: "button", href: href("list", { ...query, page: to }) }, label);
  const pages = Math.ceil(total / PAGE);
  const title = words(scene).length ? "Search" : "List";
  const content = h(
    "div",
    { class: "page" },
    heading(title, h("p", { role: "status" }, counted(total, "item"))),
    filters(scene),
    items.length
      ? h("table", { class: "table" }, h("thead", {}, h("tr", {}, columns.map(header))), h("tbody", {}, items.map(line)))
      : nothingFound(scene),
    pages > 1 &&
      h(
        "nav",
        { class: "pager", "aria-label": "Pages" },
        page > 1 && turn("Previous", Math.min(page - 1, pages)),
        h("span", {}, `Page ${number(page)} of ${number(pages)}`),
        page < pages && turn("Next", page + 1),
      ),
  );
  return { title, content };
}

/**
 * @param {Scene} scene
 * @param {Summary & { snippet?: string }} item
 * @returns {Record<string, import("../dom.js").Child | import("../dom.js").Child[]>}
 */
function cellsOf(scene, item) {
  const { id, title, parent, attributes, snippet } = item;
  return {
    Id: narrowId(id),
    Title: [
      h("a", { class: "title", href: itemHref(id) }, marked(scene, title)),
      ownType(scene.facets, item),
      parent && h("span", { class: "aside" }, `in ${parent}`),
      snippet && h("p", { class: "snippet" }, marked(scene, snippet)),
    ],
    Status: badge(scene.facets, item),
    Priority: priority(attributes.severity ?? attributes.priority),
    Milestone: attributes.milestone,
    Assignee: attributes.assignee,
    Progress: progressOf(item),
  };
}
