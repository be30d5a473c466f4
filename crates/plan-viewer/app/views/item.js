// One entity: its article, what it is linked with, and the ways to change it.

import { h } from "../dom.js";
import { badge, heading, idLink, meter, panel, prose, row, sentence } from "../parts.js";
import { href } from "../route.js";
import { select } from "../select.js";
import { isSameWord, settableStatuses } from "../vocabulary.js";
import { actionsOn, isWork } from "./actions.js";
import { article, copy, scrollToHeading } from "./article.js";
import { reviewEdits } from "./review.js";
import { sourceLines } from "./source.js";

/** @import { FormOutput, Link, Page, Scene, ShowOutput, UnreadableFile } from "../types.js" */

/** For each kind of edge, the titles of the entity's links and of its backlinks. */
const RELATIONS = {
  parent: ["Parent", "Children"],
  "blocked-by": ["Waits for", "Blocks"],
  source: ["Source", "Source of"],
  covers: ["Cites", "Cited by"],
  requirement: ["Requirements", "Part of"],
  milestone: ["Milestone", "Items"],
  supersedes: ["Supersedes", "Superseded by"],
  amends: ["Amends", "Amended by"],
  research: ["Research", "Research for"],
  related: ["Related", "Related to"],
  ref: ["Mentions", "Mentioned in"],
};

/** @param {Scene} scene @returns {Promise<Page>} */
export async function item(scene) {
  const { call, project, facets } = scene;
  // In this order: if the file changes in between, the revision is the older, and an edit is refused.
  const entity = await call("show", { id: scene.subject });
  const title = `${entity.id} ${entity.title}`;
  const paths = [entity, ...(entity.attachments ?? [])].map(({ path }) => path);
  const broken = entity.unreadable?.find(({ path }) => paths.includes(path));
  if (broken) return { title, content: await brokenItem(scene, entity, broken) };

  const actions = actionsOn(scene, entity);
  const [text, form, ready] = await Promise.all([
    article(scene, entity, project.writable ? actions.tick : undefined),
    project.writable ? call("form", { id: entity.id }) : undefined,
    // A link gives a status, but not whether the item can really start.
    [...entity.links, ...entity.backlinks].some(({ stage }) => stage === "ready") ? call("list", { stage: "ready" }) : undefined,
  ]);
  // A review that cannot be read back is still in the article.
  const review = text.querySelector(".pg-review") ? await reviewEdits(scene, entity.id).catch(() => undefined) : undefined;
  const readyById = new Map(ready?.items.map((other) => [other.id, other]));

  /** @param {string} name @param {Link[]} links @param {string} kind */
  function related(name, links, kind) {
    const rows = links.filter((link) => link.kind === kind).map((link) => row(link, badge(facets, readyById.get(link.id) ?? link)));
    return rows.length > 0 && panel(name, rows);
  }
  const relations = Object.entries(RELATIONS).flatMap(([kind, [outgoing, incoming]]) => [
    related(outgoing, entity.links, kind),
    related(incoming, entity.backlinks, kind),
  ]);
  const content = h(
    "div",
    { class: "page item" },
    form && changes(scene, entity, form, actions),
    h("div", { class: "text" }, await obstacles(scene, entity), review?.notice, text, review?.panel),
    h("div", { class: "side" }, tools(scene, entity, form), rollup(entity), relations),
  );
  return {
    title,
    content,
    shown(arrived, returned) {
      if (arrived && !returned && scene.query.at) scrollToHeading(scene.query.at);
    },
  };
}

/**
 * What the engine makes of such a file, such as both sides of a conflict in one list, would mislead.
 * @param {Scene} scene @param {ShowOutput} entity @param {UnreadableFile} file
 */
async function brokenItem(scene, { id, title }, { path, reason }) {
  return h(
    "div",
    { class: "page narrow" },
    heading(title, h("span", { class: "id" }, id)),
    h("p", { class: "notice error" }, h("strong", {}, "Mend this file in your editor. "), prose(`${sentence(reason)} Until then \`${path}\` is shown as it is.`)),
    (await sourceLines(scene, path)).element,
  );
}

/** Why it cannot be started, whatever its status says. @param {Scene} scene @param {ShowOutput} entity */
async function obstacles({ call }, { id, readiness, holder, blockers = [] }) {
  const status = holder || readiness === "unmerged" ? await call("status", {}).catch(() => undefined) : undefined;
  const branch = [...(status?.claims ?? []), ...(status?.finished ?? [])].find((one) => one.id === id)?.branch;
  const where = branch ? ` on ${branch}` : "";
  const notes = [
    holder && h("p", {}, h("strong", {}, `Claimed by ${holder}`), `${where}.`),
    readiness === "unmerged" && h("p", {}, h("strong", {}, `Finished${where}`), ", and not merged here."),
    readiness === "unknown" && h("p", {}, "The claims could not be read, so someone may be working on this."),
    blockers.length > 0 &&
      h(
        "p",
        {},
        h("strong", {}, readiness === "later" ? "Comes after" : "Waits for"),
        blockers.flatMap((blocker) => [" ", idLink(blocker.id), blocker.state !== "open" && ` (${blocker.state})`]),
      ),
  ].filter(Boolean);
  return notes.length > 0 && h("div", { class: "notice warning", "data-key": "obstacles" }, notes);
}

/** How far along the items under it are, at any depth. @param {ShowOutput} entity */
function rollup({ id, childProgress }) {
  if (!childProgress?.total) return false;
  const children = h("a", { href: href("list", { parent: id }) }, "List its children");
  return h("section", { class: "panel rollup" }, h("h2", {}, "Finished under it"), meter(childProgress, "items under it"), children);
}

/**
 * The changes that its format can store.
 * @param {Scene} scene @param {ShowOutput} entity @param {FormOutput} form @param {ReturnType<typeof actionsOn>} actions
 */
function changes({ facets, redraw }, entity, { takes, fields, sections }, { setStatus, remove }) {
  const statuses = fields.some(({ name }) => name === "status") ? settableStatuses(facets, entity) : [];
  const current = statuses.find(({ status }) => isSameWord(status, entity.status))?.status ?? entity.status;
  const finished = isWork(entity) && !["achieved", "retired"].includes(entity.stage) && statuses.find(({ stage }) => stage === "achieved");
  /** @param {string} chosen */
  function choose(chosen) {
    const target = statuses.find(({ status }) => status === chosen);
    if (target) void setStatus(target, takes.includes("resolve"));
    // While a question is open, and if the answer is no, the drop-down shows the status that the item has.
    redraw();
  }
  const isEditable = sections.length > 0 || takes.includes("title");
  const controls = [
    statuses.length > 0 && select("Status", current, statuses.map(({ status }) => [status]), choose),
    isEditable && h("a", { id: "edit", class: "button", href: href("edit", {}, entity.id) }, "Edit"),
    finished && h("button", { id: "finish", class: "button", onclick: () => choose(finished.status) }, "Finish"),
    takes.includes("delete") && h("button", { id: "delete", class: "button end", onclick: remove }, "Delete"),
  ].filter(Boolean);
  return controls.length > 0 && h("div", { class: "toolbar changes" }, controls);
}

/** @param {Scene} scene @param {ShowOutput} entity @param {FormOutput | undefined} form */
function tools({ call, project, blank }, { id, type, path, startLine }, form) {
  const context = async () => (await call("context", { id, markdown: true })).markdown ?? "";
  const link = (/** @type {string} */ label, /** @type {string} */ to) => h("a", { class: "button", href: to }, label);
  const place = type === "milestone" ? "milestone" : "parent";
  const canHold = form?.takes.includes("delete") && type !== "research" && blank?.fields.some(({ kind }) => kind === place);
  return h(
    "div",
    { class: "panel tools" },
    h("button", { class: "button primary", onclick: () => copy(`the context of ${id}`, context) }, "Copy context for an agent"),
    h(
      "div",
      { class: "actions" },
      link("Show in the graph", href("graph", type === "milestone" ? { milestone: id } : { id })),
      link("View the file", href("source", { line: startLine }, path)),
      canHold && link("Add an item under it", href("new", { [place]: id })),
    ),
    !project.writable && h("p", { class: "hint" }, "To make changes, open the link that ", h("code", {}, "plan serve"), " printed."),
  );
}
