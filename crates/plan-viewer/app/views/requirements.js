// Each requirement with the work that covers it, as `trace` gives them.

import { h } from "../dom.js";
import { counted, heading, number, state } from "../parts.js";
import { href, itemHref } from "../route.js";
import { select } from "../select.js";
import { pageOf, pager } from "./paging.js";

/** @import { Page, RequirementState, Scene, Stage, TracedRequirement } from "../types.js" */

const PAGE = 100;

/** How each state is called, and the stage whose colour it has. @type {Record<RequirementState, [string, Stage]>} */
const STATES = { uncovered: ["no work", "blocked"], planned: ["planned", "ready"], "in-progress": ["in progress", "active"], done: ["done", "achieved"] };

/** @param {Scene} scene @returns {Promise<Page>} */
export async function requirements(scene) {
  const { call, query, facets, blank } = scene;
  const title = "Requirements";
  const [traced, specs] = await Promise.all([call("trace", {}), call("list", { type: "spec" })]);
  if (!traced.requirements.length) {
    const advice = "In a spec, start a list item with a label such as `**R1:**`. Work then names what it meets in its field `covers`.";
    const onward = facets.types.some(({ type }) => type === "spec") && h("a", { class: "button", href: href("list", { type: "spec" }) }, "List the specs");
    return { title, content: state("empty", h("h1", {}, "No spec has requirements yet"), advice, onward) };
  }
  const specAt = new Map(specs.items.map((spec) => [spec.path, spec]));
  const items = new Map(traced.items.map((item) => [item.id, item]));
  const specOf = (/** @type {TracedRequirement} */ { path }) => specAt.get(path)?.id ?? path;
  const inScope = traced.requirements.filter((one) => !query.spec || specOf(one) === query.spec);
  const found = inScope.filter((one) => !query.state || one.state === query.state);
  const page = pageOf(scene, found.length, PAGE);
  const canCover = blank?.fields.some(({ kind }) => kind === "requirements");

  /** @param {string} id */
  function work(id) {
    const item = items.get(id);
    return h("a", { class: "id chip dot", href: itemHref(id), "data-stage": item?.stage ?? "upcoming", title: item && `${item.title} (${item.status})` }, id);
  }
  /** @param {TracedRequirement} requirement */
  function line({ id, title, state, coveredBy }) {
    const [word, stage] = STATES[state];
    const add = canCover && state === "uncovered" && h("a", { href: href("new", { requirements: id }), "aria-label": `Add work for ${id}` }, "Add work");
    return h(
      "li",
      { class: "row", "data-key": id },
      h("a", { class: "title", href: itemHref(id) }, title),
      h("div", { class: "facts" }, h("span", { class: "badge", "data-stage": stage }, word), h("span", { class: "id" }, id), coveredBy.map(work), add),
    );
  }
  const onPage = found.slice((page - 1) * PAGE, page * PAGE);
  const groups = [...new Set(onPage.map(({ path }) => path))].map((path) => {
    const spec = specAt.get(path);
    const all = traced.requirements.filter((one) => one.path === path);
    const done = all.filter((one) => one.state === "done").length;
    return h(
      "details",
      { id: `spec-${encodeURIComponent(path)}`, class: "panel rule", open: true },
      h("summary", {}, h("h2", {}, spec?.title ?? path), h("span", { class: "count" }, `${number(done)} of ${number(all.length)} done`)),
      h("ul", {}, onPage.filter((one) => one.path === path).map(line)),
    );
  });

  /** @param {string} label @param {string[][]} choices */
  function filter(label, choices) {
    const name = label.toLowerCase();
    return select(label, query[name] ?? "", [["", "Any"], ...choices], (value) => (location.hash = href("requirements", { ...query, page: undefined, [name]: value })));
  }
  const states = Object.entries(STATES).map(([name, [word]]) => [name, `${word} (${number(inScope.filter((one) => one.state === name).length)})`]);
  const content = h(
    "div",
    { class: "page narrow" },
    heading(title, h("p", { role: "status" }, counted(found.length, "requirement"))),
    h("div", { class: "toolbar" }, filter("State", states), filter("Spec", [...new Set(traced.requirements.map(specOf))].map((id) => [id]))),
    found.length ? groups : state("empty", h("h2", {}, "Nothing matches"), h("a", { class: "button", href: href("requirements") }, "Show everything")),
    pager(scene, page, found.length, PAGE),
  );
  return { title, content };
}
