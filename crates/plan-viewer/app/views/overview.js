// How the plan stands: milestones, and what is ready, in progress and blocked.

import { h, styled } from "../dom.js";
import { counted, heading, idLink, meter, number, ownType, panel, person, priority, row, state } from "../parts.js";
import { href, itemHref } from "../route.js";
import { statusesOf, statusLabel, typeChoices } from "../vocabulary.js";

/** @import { Facets, MilestoneProgress, Page, Scene } from "../types.js" */

const MOST_ROWS = 50;

/** @param {Scene} scene @returns {Promise<Page>} */
export async function overview({ call, facets }) {
  const title = "Overview";
  if (!facets.types.length) {
    const advice = "Add the first item with `plan create work --title \"…\"`, or check that this is the right folder.";
    const { unrecognisedCount, otherSources } = await call("status", {});
    const unread = Boolean(unrecognisedCount || otherSources) && h("a", { class: "button", href: href("problems") }, "See what was not read");
    return { title, content: state("empty", h("h1", {}, "There is no plan here yet"), advice, unread) };
  }
  const [status, next, milestones] = await Promise.all([
    call("status", {}),
    call("next", { count: MOST_ROWS }),
    call("list", { type: "milestone" }),
  ]);
  const titles = new Map(milestones.items.map(({ id, title }) => [id, title]));
  const ready = next.items.map((item) => row(item, ownType(facets, item), priority(item.priority), item.attributes.milestone));
  const branches = new Map(status.claims.map(({ id, branch }) => [id, branch && `on ${branch}`]));
  const started = [
    ...status.inProgress.map((item) => row(item, ownType(facets, item), person(item.holder ?? item.assignee), branches.get(item.id), meter(item.progress))),
    ...status.finished.map((item) => row(item, `${item.status} on ${item.branch}, not merged`)),
  ];
  const blocked = status.blocked
    .slice(0, MOST_ROWS)
    .map((item) => row(item, item.blockedBy.length ? "waits for" : "marked as blocked", item.blockedBy.map(idLink)));
  const done = status.done.slice(0, 5).map((item) => row(item, item.date));
  const parents = status.parents.slice(0, MOST_ROWS).map((item) => row(item, meter(item.childProgress, "items under it")));
  /** @param {number} total @param {string} stage */
  const beyond = (total, stage) => ({
    total,
    footer: total > MOST_ROWS && h("a", { class: "onward", href: href("list", { stage }) }, "Open the list"),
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
      panel("Ready", ready, { empty: "Nothing can be started now.", ...beyond(next.total, "ready") }),
      panel("In progress", started, { empty: "Nobody is working on anything." }),
      panel("Blocked", blocked, { empty: "Nothing is held up.", ...beyond(status.blocked.length, "blocked,ready") }),
    ),
    h(
      "div",
      { class: "panels" },
      panel("By type", typeChoices(facets).map((choice) => typeRow(facets, choice)), { total: 0 }),
      parents.length > 0 && panel("Parents", parents, { total: status.parents.length }),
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

/** @param {Facets} facets @param {string[]} choice A type's name and its label. */
function typeRow(facets, [type, label]) {
  const used = statusesOf(facets, type).filter((status) => status.count);
  const count = used.reduce((sum, status) => sum + status.count, 0);
  return h(
    "li",
    { class: "row" },
    h("a", { class: "title", href: href("list", { type }) }, label, " ", h("span", { class: "count" }, number(count))),
    h(
      "div",
      { class: "stack" },
      used.map(({ stage, count }) => styled(h("span", { "data-stage": stage }), { flexGrow: String(count) })),
    ),
    h(
      "div",
      { class: "facts" },
      used.map((one) => h("span", { class: "dot", "data-stage": one.stage }, `${number(one.count)} ${statusLabel(facets, one)}`)),
    ),
  );
}
