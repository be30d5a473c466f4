// How the plan stands: milestones, and what is ready, in progress and blocked.

import { h, styled } from "../dom.js";
import { counted, heading, idLink, meter, number, ownType, panel, person, priority, progressOf, prose, row, sentence, state } from "../parts.js";
import { href, itemHref } from "../route.js";
import { statusesOf, statusLabel, TASKS, typeChoices } from "../vocabulary.js";
import { finishedHere } from "./actions.js";

/** @import { DoneItem, Facets, MilestoneProgress, Page, Scene, SharedStatus } from "../types.js" */

const [MOST_ROWS, MOST_DONE] = [50, 5];

/** @param {Scene} scene @returns {Promise<Page>} */
export async function overview(scene) {
  const { call, facets } = scene;
  const title = "Overview";
  if (!facets.types.length) return { title, content: await noItems(scene) };
  const [status, next, milestones, active] = await Promise.all([
    call("status", {}),
    call("next", { count: MOST_ROWS }),
    call("list", { type: "milestone" }),
    call("list", { type: ["work", "bug", "plan"], stage: "active" }),
  ]);
  const titles = new Map(milestones.items.map(({ id, title }) => [id, title]));
  const ready = next.items.map((item) => row(item, ownType(facets, item), priority(item.attributes.severity ?? item.priority), item.attributes.milestone));
  const branches = new Map(status.claims.map(({ id, branch }) => [id, branch && `on ${branch}`]));
  // `status` counts only criteria. The progress is that of the board and the list.
  const summaries = await Promise.all(status.inProgress.map(({ id }) => active.items.find((item) => item.id === id) ?? call("show", { id }).catch(() => undefined)));
  const started = status.inProgress.map((item, at) => {
    const progress = summaries[at] ? progressOf(summaries[at]) : meter(item.progress);
    return row(item, ownType(facets, item), person(item.holder ?? item.assignee), branches.get(item.id), progress);
  });
  const elsewhere = new Set([...status.inProgress, ...status.finished].map(({ id }) => id));
  const handedIn = [
    ...active.items.filter(({ id }) => !elsewhere.has(id)).map((item) => row(item, ownType(facets, item), person(item.attributes.assignee), progressOf(item))),
    ...status.finished.map((item) => row(item, `${item.status} on ${item.branch}, not merged`)),
  ];
  const blocked = status.blocked
    .slice(0, MOST_ROWS)
    .map((item) => row(item, item.blockedBy.length ? "waits for" : "marked as blocked", item.blockedBy.map(idLink)));
  const done = (await finishedLately(scene, status.done)).map((item) => row(item, item.date));
  const parents = status.parents.slice(0, MOST_ROWS).map((item) => row(item, meter(item.childProgress, "items under it")));
  /** @param {number} total @param {string} show */
  const beyond = (total, show) => ({
    total,
    footer: total > 0 && h("a", { class: "onward", href: href("list", { show }) }, "Open the list"),
  });
  const total = facets.types.reduce((sum, type) => sum + type.count, 0);
  const content = h(
    "div",
    { class: "page" },
    heading(title, h("p", {}, counted(total, "item"))),
    status.shared && otherClones(status.shared),
    status.milestones.length > 0 &&
      h(
        "section",
        { class: "milestones", "aria-label": "Active milestones" },
        status.milestones.map((milestone) => milestoneCard(milestone, titles.get(milestone.name))),
      ),
    h(
      "div",
      { class: "panels" },
      panel("Ready", ready, { empty: whyNothingIsReady(scene), ...beyond(next.total, "ready") }),
      panel("In progress", started, { empty: "Nobody is working on anything." }),
      panel("Blocked", blocked, { empty: "Nothing is held up.", ...beyond(status.blocked.length, "blocked") }),
      handedIn.length > 0 && panel("To review", handedIn),
    ),
    h(
      "div",
      { class: "panels" },
      panel("By type", typeChoices(facets).map((choice) => typeRow(facets, choice)), { total: 0 }),
      parents.length > 0 && panel("Parents", parents, { total: status.parents.length }),
      panel("Finished lately", done, { total: 0, empty: "Work shows here once it is finished with a date." }),
    ),
  );
  return { title, content };
}

/** How old the claims of other clones are, and what has gone wrong with them. @param {SharedStatus} shared */
function otherClones({ remote, fetched, warnings = [] }) {
  const when = fetched ? new Date(fetched).toLocaleString() : "never";
  const age = `Claims last fetched from ${remote}: ${when}. \`plan sync\` fetches them.`;
  return h("p", { class: warnings.length ? "notice warning" : "notice info" }, prose([age, ...warnings.map(sentence)].join(" ")));
}

/** The fault if there is one, or else the first step. @param {Scene} scene */
async function noItems({ call, blank }) {
  const { unrecognisedCount, otherSources, unreadable = [] } = await call("status", {});
  const problems = (/** @type {string} */ label) => h("a", { class: "button", href: href("problems") }, label);
  if (unreadable.length) {
    const [{ path, reason }] = unreadable;
    const ways = h("div", { class: "actions" }, h("a", { class: "button", href: href("source", {}, path) }, "View the file"), problems("See the problems"));
    return state("error", h("h1", {}, "No item could be read"), `\`${path}\`: ${sentence(reason)}`, ways);
  }
  const ways = h(
    "div",
    { class: "actions" },
    blank && h("a", { class: "button primary", href: href("new", { status: "ready" }) }, "Create the first item"),
    Boolean(unrecognisedCount || otherSources) && problems("See what was not read"),
  );
  const advice = `If this is the right folder, add the first item ${blank ? "here, or " : ""}with \`plan create work --status ready --title "…"\`.`;
  return state("empty", h("h1", {}, "There is no plan here yet"), advice, ways);
}

/** With the step that would change that. @param {Scene} scene */
function whyNothingIsReady({ facets, blank }) {
  const statuses = statusesOf(facets, TASKS);
  const upcoming = statuses.filter(({ stage }) => stage === "upcoming").reduce((sum, { count }) => sum + count, 0);
  const ready = statuses.find(({ stage }) => stage === "ready")?.status;
  if (upcoming && ready) {
    const link = h("a", { href: href("list", { type: TASKS, stage: "upcoming" }) }, counted(upcoming, "upcoming item"));
    return ["Nothing is ready yet. Choose from ", link, ...prose(`, and set its status to \`${ready}\`.`)];
  }
  return ["Nothing can be started now. ", blank && h("a", { href: href("new", { status: "ready" }) }, "Add some work")];
}

/** What was finished on this page comes first, as long as it still is. @param {Scene} scene @param {DoneItem[]} recorded */
async function finishedLately({ call }, recorded) {
  const ids = [...new Set(finishedHere)].slice(0, MOST_DONE);
  const shown = await Promise.all(ids.map((id) => call("show", { id }).catch(() => undefined)));
  const here = shown.flatMap((item) => (item?.stage === "achieved" ? [{ id: item.id, title: item.title, date: "just now" }] : []));
  return [...here, ...recorded.filter(({ id }) => !ids.includes(id))].slice(0, MOST_DONE);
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
