// Dependencies in layers: each item stands to the right of what it waits for.

import { h } from "../dom.js";
import { counted, heading, idLink, select, sentence, state } from "../parts.js";
import { Refusal } from "../refusal.js";
import { href } from "../route.js";
import { camera } from "./camera.js";
import { drawing, NODE_SIZE } from "./drawing.js";

/** @import { GraphEdge, GraphOutput, Page, Scene } from "../types.js" */

const LEGEND = { plain: "Blocks", critical: "Critical path", cycle: "Cycle", broken: "Broken reference", mention: "Other reference" };

/** @param {Scene} scene @returns {Promise<Page>} */
export async function graph(scene) {
  const { id, milestone, open } = scene.query;
  const isScoped = Boolean(id || milestone);
  const found = await scene.call("graph", { id, milestone, open: !isScoped || Boolean(open) });
  const title = id ? `Around ${id}` : milestone ? `Graph of ${milestone}` : "Graph of open work";
  /** @param {...(HTMLElement | false)} parts */
  const page = (...parts) =>
    h("div", { class: "page fills" }, heading(title, h("p", {}, counted(found.nodes.length, "item")), toolbar(scene)), parts);
  if (!found.nodes.length) {
    return { title, content: page(state("empty", h("h2", {}, "Nothing to draw"), "There is no open work here. Choose a milestone.")) };
  }

  const edges = edgesToDraw(found, id);
  const indexes = new Map(found.nodes.map((node, index) => [node.id, index]));
  const pairs = edges.map(({ from, to }) => [indexes.get(to) ?? 0, indexes.get(from) ?? 0]);
  let layout;
  try {
    layout = await scene.call("layout", { nodes: found.nodes.length, size: NODE_SIZE, edges: pairs });
  } catch (cause) {
    const why = sentence(Refusal.from(cause).message);
    return { title, content: page(state("error", h("h2", {}, "This cannot be drawn"), why, "Choose a milestone, or open the graph from an item's page.")) };
  }

  const { element, marks } = drawing(scene, { ...found, edges }, pairs, layout);
  const focus = layout.nodes[indexes.get(id ?? found.criticalPath[0]) ?? 0];
  const { viewport, place } = camera(element, layout.size, focus);
  const keys = Object.entries(LEGEND).filter(([mark]) => marks.has(mark));
  const chain = (/** @type {string} */ label, /** @type {string[]} */ ids, /** @type {string} */ joint) =>
    h("p", { class: "facts" }, h("strong", {}, label), ids.flatMap((one, at) => [at > 0 && joint, idLink(one)]));
  const notes = h(
    "div",
    { class: "graph-notes" },
    found.criticalPath.length > 1 && chain("Critical path", found.criticalPath, "→"),
    found.cycles.map((cycle) => chain("Cycle", cycle, "⇄")),
    h("p", { class: "facts end" }, keys.map(([mark, label]) => h("span", { class: `key ${mark}` }, label))),
  );
  return { title, content: page(viewport, notes), shown: place };
}

/** @param {Scene} scene */
function toolbar({ query, facets }) {
  const { id, milestone = "", open } = query;
  const choices = [["", id ? "Any" : "All open work"], ...facets.milestones.map((name) => [name])];
  const toggle = () => (location.hash = href("graph", { ...query, open: open ? undefined : 1 }));
  return h(
    "div",
    { class: "toolbar end" },
    select("Milestone", milestone, choices, (milestone) => (location.hash = href("graph", { milestone, open }))),
    Boolean(id || milestone) &&
      h("label", { class: "field" }, h("input", { id: "only-open", type: "checkbox", checked: Boolean(open), onchange: toggle }), "Only open work"),
  );
}

/**
 * Dependencies and broken references; around an item, its other references too. All the mentions
 * of a real plan would hide the dependencies.
 * @param {GraphOutput} graph
 * @param {string | undefined} centre
 */
function edgesToDraw({ nodes, edges }, centre) {
  const missing = new Set(nodes.filter((node) => node.type === "missing").map((node) => node.id));
  const drawn = edges.filter((edge) => edge.kind === "blocked-by");
  const pair = (/** @type {GraphEdge} */ edge) => JSON.stringify([edge.from, edge.to].sort());
  const joined = new Set(drawn.map(pair));
  const sourcesFirst = edges.toSorted((a, b) => Number(b.kind === "source") - Number(a.kind === "source"));
  for (const edge of sourcesFirst) {
    const matters = missing.has(edge.to) || edge.from === centre || edge.to === centre;
    if (matters && edge.from !== edge.to && !joined.has(pair(edge))) {
      joined.add(pair(edge));
      drawn.push(edge);
    }
  }
  return drawn;
}
