// Dependencies in layers: each item stands to the right of what it waits for. What has no dependency is listed below.

import { h } from "../dom.js";
import { counted, folded, heading, idLink, number, sentence, state } from "../parts.js";
import { Refusal } from "../refusal.js";
import { href } from "../route.js";
import { select } from "../select.js";
import { camera } from "./camera.js";
import { card, drawing, NODE_SIZE } from "./drawing.js";

/** @import { GraphEdge, GraphNode, GraphOutput, Page, Scene } from "../types.js" */
/** @import { Marks } from "./drawing.js" */

const LEGEND = { plain: "Blocks", critical: "Critical path", cycle: "Cycle", broken: "Broken reference" };
const CARDS_SHOWN = 48;
const IDS_SHOWN = 12;

/** For each kind of reference, what the item that is referred to is to the other, and what that one is to it. */
const ROLES = new Map(
  Object.entries({
    parent: ["Its parent", "Its child"],
    source: ["Its source", "Comes from it"],
    milestone: ["Its milestone", "In it"],
    covers: ["It cites this", "Cites it"],
    requirement: ["Its requirement", "Holds it"],
    supersedes: ["It supersedes this", "Supersedes it"],
    amends: ["It amends this", "Amends it"],
    research: ["Its research", "Researched by it"],
    ref: ["It mentions this", "Mentions it"],
  }),
);

/** @param {Scene} scene @returns {Promise<Page>} */
export async function graph(scene) {
  const { id, milestone, open } = scene.query;
  const isScoped = Boolean(id || milestone);
  const [found, { claims }] = await Promise.all([scene.call("graph", { id, milestone, open: !isScoped || Boolean(open) }), scene.call("status", {})]);
  const title = id ? `Around ${id}` : milestone ? `Graph of ${milestone}` : "Graph of open work";
  /** @param {...(HTMLElement | false)} parts */
  const page = (...parts) =>
    h("div", { class: "page graph" }, heading(title, h("p", {}, counted(found.nodes.length, "item")), toolbar(scene)), parts);
  if (!found.nodes.length) {
    return { title, content: page(state("empty", h("h2", {}, "Nothing to draw"), "There is no open work here. Choose a milestone.")) };
  }

  // Only dependencies are laid out, since any other reference would put an item on the wrong side of its blockers.
  const edges = found.edges.filter((edge) => edge.kind === "blocked-by");
  const ends = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const nodes = found.nodes.filter((node) => ends.has(node.id));
  const marks = marksOf(found, new Map(claims.map((claim) => [claim.id, claim.holder])));
  const rest = unconnected(scene, found.nodes.filter((node) => !ends.has(node.id)), found.edges, marks);
  if (!edges.length) return { title, content: page(rest) };

  const indexes = new Map(nodes.map((node, index) => [node.id, index]));
  const pairs = edges.map(({ from, to }) => [indexes.get(to) ?? 0, indexes.get(from) ?? 0]);
  let layout;
  try {
    layout = await scene.call("layout", { nodes: nodes.length, size: NODE_SIZE, edges: pairs });
  } catch (cause) {
    const { code, message, hint } = Refusal.from(cause);
    const advice = code === "IO" && hint ? sentence(hint) : "Choose a milestone, or open the graph from an item's page.";
    return { title, content: page(state("error", h("h2", {}, "This cannot be drawn"), sentence(message), advice)) };
  }

  const { element, edgeMarks } = drawing(scene, nodes, pairs, layout, marks);
  const focus = layout.nodes[indexes.get(id ?? found.criticalPath[0]) ?? 0];
  const { viewport, place } = camera(element, layout.size, focus, scene.kept);
  return { title, content: page(viewport, notes(found, edgeMarks), rest), shown: place };
}

/** @param {GraphOutput} graph @param {Map<string, string>} holders @returns {Marks} */
function marksOf({ criticalPath, cycles }, holders) {
  return {
    stepOf: new Map(criticalPath.length > 1 ? criticalPath.map((id, step) => [id, step]) : []),
    cycleOf: new Map(cycles.flatMap((cycle, at) => cycle.map((id) => [id, at]))),
    holders,
  };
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

/** The critical path, the cycles and the legend. @param {GraphOutput} graph @param {Set<string>} edgeMarks */
function notes({ criticalPath, cycles, unscheduled = [] }, edgeMarks) {
  const keys = Object.entries(LEGEND).filter(([mark]) => edgeMarks.has(mark));
  /** @param {string} label @param {...(string | HTMLElement | (string | HTMLElement | false)[])} words */
  const note = (label, ...words) => h("p", { class: "facts" }, h("strong", {}, label), ...words);
  /** @param {string[]} ids */
  const some = (ids) => [...ids.slice(0, IDS_SHOWN).map(idLink), ids.length > IDS_SHOWN && `and ${number(ids.length - IDS_SHOWN)} more`];
  return h(
    "div",
    { class: "graph-notes" },
    criticalPath.length > 1 && note("Critical path", criticalPath.flatMap((id, at) => [at > 0 && "→", idLink(id)])),
    h("p", { class: "facts end" }, keys.map(([mark, label]) => h("span", { class: `key ${mark}` }, label))),
    cycles.length > 0 &&
      h(
        "div",
        { class: "cycles" },
        // A cycle comes as a group. Its order is not that of the dependencies, so no arrow may join its ids.
        cycles.map((cycle) => note("Cycle", some(cycle), h("span", {}, cycle.length > 1 ? "wait for each other." : "waits for itself."))),
        unscheduled.length > 0 &&
          note("The critical path may be longer.", h("span", {}, "It leaves out what is in or behind a cycle:"), some(unscheduled)),
      ),
  );
}

/**
 * The items that have no place in the drawing, as cards that keep their size.
 * @param {Scene} scene
 * @param {GraphNode[]} nodes
 * @param {GraphEdge[]} edges
 * @param {Marks} marks
 */
function unconnected(scene, nodes, edges, marks) {
  if (!nodes.length) return false;
  const centre = scene.query.id;
  const roles = rolesOf(edges, centre, new Set(nodes.filter((node) => node.type === "missing").map((node) => node.id)));
  // The item that the page is about comes first, then what is broken, and then what can be started.
  const rank = (/** @type {GraphNode} */ node) => [node.id === centre, node.type === "missing", node.ready, true].indexOf(true);
  const cards = nodes.toSorted((one, other) => rank(one) - rank(other)).map((node) => h("li", { "data-key": node.id }, card(scene, node, marks, roles.get(node.id))));
  return h(
    "section",
    { class: "unconnected" },
    h("h2", {}, centre ? "Linked, but not by a dependency" : "Without a dependency in this graph", " ", h("span", { class: "count" }, number(nodes.length))),
    folded("unconnected", cards, CARDS_SHOWN),
  );
}

/**
 * Why each item is shown: what it is to the item in the centre, or who names a missing id.
 * @param {GraphEdge[]} edges
 * @param {string | undefined} centre
 * @param {Set<string>} missing
 */
function rolesOf(edges, centre, missing) {
  /** @type {Map<string, string | undefined>} */
  const roles = new Map();
  // A mention says least, so any other reference replaces it.
  for (const { from, to, kind } of edges.toSorted((one, other) => Number(other.kind === "ref") - Number(one.kind === "ref"))) {
    if (missing.has(to)) roles.set(to, `Named by ${from}`);
    else if (from === centre) roles.set(to, ROLES.get(kind)?.[0]);
    else if (to === centre) roles.set(from, ROLES.get(kind)?.[1]);
  }
  return roles;
}
