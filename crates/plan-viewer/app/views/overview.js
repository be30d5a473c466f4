// How the plan stands: milestones, and what is ready, in progress and blocked.

import { h, styled } from "../dom.js";
import { counted, heading, idLink, meter, number, panel, person, priority, row, state, typeName } from "../parts.js";
import { href, itemHref } from "../route.js";

/** @import { MilestoneProgress, Page, Scene, TypeFacet } from "../types.js" */

const MOST_ROWS = 50;

/** @param {Scene} scene @returns {Promise<Page>} */
export async function overview({ call, facets }) {
  const title = "Overview";
  if (!facets.types.length) {
    const advice = "Add the first item with `plan create work --title \"…\"`, or check that this is the right folder.";
    return { title, content: state("empty", h("h1", {}, "There is no plan here yet"), advice) };
  }
  const [status, next, milestones] = await Promise.all([
    call("status", {}),
    call("next", { count: MOST_ROWS }),
    call("list", { type: "milestone" }),
  ]);
  const titles = new Map(milestones.items.map(({ id, title }) => [id, title]));
  const ready = next.items.map((item) => row(item, priority(item.priority), item.attributes.milestone));
  const branches = new Map(status.claims.map(({ id, branch }) => [id, branch && `on ${branch}`]));
  const started = [
    ...status.inProgress.map((item) => row(item, person(item.holder ?? item.assignee), branches.get(item.id), meter(item.progress))),
    ...status.finished.map((item) => row(item, `${item.status} on ${item.branch}, not merged`)),
  ];
  const blocked = status.blocked
    .slice(0, MOST_ROWS)
    .map((item) => row(item, item.blockedBy.length ? "waits for" : "marked as blocked", item.blockedBy.map(idLink)));
  const done = status.done.slice(0, 5).map((item) => row(item, item.date));
  /** @param {number} total @param {string} status */
  const beyond = (total, status) => ({
    total,
    footer: total > MOST_ROWS && h("a", { class: "onward", href: href("list", { status }) }, "Open the list"),
  });
  const total = facets.types.reduce((sum, type) => sum + type.count, 0);
  const content = h(
    "div",
    { class: "page" },
    heading(title, h("p", {}, counted(total, "item"))),
    status.milestones.length > 0 &&
      h(
        "section",
        { class: "milestones", "aria-label": "Active milestones" },
        status.milestones.map((milestone) => milestoneCard(milestone, titles.get(milestone.name))),
      ),
    h(
      "div",
      { class: "panels" },
      panel("Ready", ready, { empty: "Nothing can be started now.", ...beyond(next.total, "ready,confirmed") }),
      panel("In progress", started, { empty: "Nobody is working on anything." }),
      panel("Blocked", blocked, { empty: "Nothing is held up.", ...beyond(status.blocked.length, "blocked,ready,confirmed") }),
    ),
    h(
      "div",
      { class: "panels" },
      panel("By type", facets.types.map(typeRow), { total: 0 }),
      panel("Finished lately", done, { total: 0, empty: "No finished item has a resolution yet." }),
    ),
  );
  return { title, content };
}

/** @param {MilestoneProgress} progress @param {string | undefined} title */
function milestoneCard({ name, done, total, target }, title = name) {
  const link = (/** @type {string} */ view) =>
    h("a", { href: href(view.toLowerCase(), { milestone: name }), "aria-label": `${view} of ${name}` }, view);
  return h(
    "div",
    { class: "milestone" },
    h("h2", {}, h("a", { class: "title", href: itemHref(name) }, title.includes(name) ? title : `${name}: ${title}`)),
    h("progress", { value: done, max: total || 1, "aria-label": `Progress of ${name}` }),
    h("div", { class: "facts" }, h("span", { class: "grow" }, `${done} of ${total} done`, target && `, due ${target}`), link("Board"), link("Graph")),
  );
}

/** @param {TypeFacet} facet */
function typeRow({ type, count, statuses }) {
  const used = statuses.filter((status) => status.count);
  return h(
    "li",
    { class: "row" },
    h("a", { class: "title", href: href("list", { type }) }, typeName(type), " ", h("span", { class: "count" }, number(count))),
    h(
      "div",
      { class: "stack" },
      used.map(({ stage, count }) => styled(h("span", { "data-stage": stage }), { flexGrow: String(count) })),
    ),
    h(
      "div",
      { class: "facts" },
      used.map(({ status, stage, count }) => h("span", { class: "dot", "data-stage": stage }, `${number(count)} ${status}`)),
    ),
  );
}
