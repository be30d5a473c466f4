// Draws a graph that has been laid out: links for the nodes, over curves for the edges.

import { h, styled, svg } from "../dom.js";
import { narrowId } from "../parts.js";
import { href, itemHref } from "../route.js";
import { statusLabel } from "../vocabulary.js";

/** @import { GraphOutput, Layout, Point, Scene } from "../types.js" */

/** @type {Point} */
export const NODE_SIZE = [208, 72];

/**
 * @param {Scene} scene
 * @param {GraphOutput} graph
 * @param {number[][]} pairs The indexes of the nodes at the tail and the head of each edge.
 * @param {Layout} layout
 */
export function drawing({ facets, query }, { nodes, edges, criticalPath, cycles }, pairs, layout) {
  const [width, height] = NODE_SIZE;
  const stepOf = new Map(criticalPath.length > 1 ? criticalPath.map((id, step) => [id, step]) : []);
  const cycleOf = new Map(cycles.flatMap((cycle) => cycle.map((id) => [id, cycle])));

  const marks = edges.map(({ from, to, kind }, at) => {
    if (pairs[at].some((end) => nodes[end].type === "missing")) return "broken";
    if (kind !== "blocked-by") return "mention";
    if (cycleOf.has(from) && cycleOf.get(from) === cycleOf.get(to)) return "cycle";
    return stepOf.get(from) === (stepOf.get(to) ?? NaN) + 1 ? "critical" : "plain";
  });
  const arrows = pairs.map(([tail, head], at) => {
    const { line, tip } = arrow(layout.nodes[tail], layout.edges[at], layout.nodes[head]);
    return svg("g", { class: `edge ${marks[at]}` }, svg("path", { d: line }), svg("path", { class: "tip", d: tip }));
  });

  /** @param {number} [node] Picks out its edges, or with none, puts them all back. */
  function light(node = -1) {
    arrows.forEach((edge, at) => edge.classList.toggle("dim", node >= 0 && !pairs[at].includes(node)));
  }
  const links = nodes.map(({ id, type, title, status, stage, ready }, index) => {
    const isHeldBack = stage === "ready" && !ready;
    const isMissing = type === "missing";
    const mark = isMissing ? "broken" : cycleOf.has(id) ? "cycle" : stepOf.has(id) ? "critical" : "plain";
    const aside = { broken: "", plain: "", cycle: ", in a cycle", critical: ", on the critical path" }[mark];
    const link = h(
      "a",
      {
        class: `node ${mark}`,
        href: isMissing ? href("problems") : itemHref(id),
        title,
        draggable: "false",
        "data-stage": isMissing ? "blocked" : isHeldBack ? "upcoming" : stage,
        "aria-current": id === query.id && "true",
        onpointerenter: () => light(index),
        onpointerleave: () => light(),
        onfocus: () => light(index),
        onblur: () => light(),
      },
      h("span", { class: "facts" }, narrowId(id), " ", h("span", { class: "dot" }, isHeldBack ? "waiting" : statusLabel(facets, { status, stage })), " "),
      h("span", { class: "label" }, isMissing ? "Nothing has this id" : title),
      aside && h("span", { class: "unseen" }, aside),
    );
    const [x, y] = layout.nodes[index];
    const box = { left: `${x - width / 2}px`, top: `${y - height / 2}px`, width: `${width}px`, height: `${height}px` };
    return { x, y, link: styled(link, box) };
  });
  // The tab key goes through the layers in order.
  links.sort((a, b) => a.x - b.x || a.y - b.y);
  const lines = svg("svg", { width: layout.size[0], height: layout.size[1], "aria-hidden": "true" }, arrows);
  return { element: h("div", { class: "drawing" }, lines, links.map(({ link }) => link)), marks: new Set(/** @type {string[]} */ (marks)) };
}

/**
 * From the side of one node to the side of another, level at each point between.
 * @param {Point} tail
 * @param {Point[]} between
 * @param {Point} head
 */
function arrow(tail, between, head) {
  const [half, tip] = [NODE_SIZE[0] / 2, 7];
  const way = Math.sign(head[0] - tail[0]) || -1;
  // An edge that runs back, as one in every cycle must, keeps clear of those that run forward.
  const drop = way < 0 ? 18 : 0;
  const [endX, endY] = [head[0] + (tail === head ? half : -way * half), head[1] + drop];
  const tipPath = `M${endX},${endY}l${-way * tip},-4v8z`;
  if (tail === head) return { line: `M${endX},${endY - 2 * drop}c30,0 30,${2 * drop} ${tip},${2 * drop}`, tip: tipPath };

  // Every second point is in a layer of nodes, which the edge must cross level to miss them.
  const crossings = between.filter((_, at) => at % 2).flatMap(([x, y]) => [[x - way * half, y], [x + way * half, y]]);
  const points = [[tail[0] + way * half, tail[1] + drop], ...crossings, [endX - way * tip, endY]];
  const curves = points.slice(1).map(([x, y], at) => {
    const [lastX, lastY] = points[at];
    return `C${(lastX + x) / 2},${lastY} ${(lastX + x) / 2},${y} ${x},${y}`;
  });
  return { line: `M${points[0]}${curves.join("")}`, tip: tipPath };
}
