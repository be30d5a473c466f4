// Draws a graph that has been laid out: cards for the nodes, over curves for the edges.

import { h, listen, styled, svg } from "../dom.js";
import { narrowId } from "../parts.js";
import { href, itemHref } from "../route.js";
import { statusLabel } from "../vocabulary.js";

/** @import { GraphNode, Layout, Point, Scene } from "../types.js" */

/**
 * What sets an item apart, by its id.
 * @typedef {object} Marks
 * @property {Map<string, number>} stepOf Its place on the critical path.
 * @property {Map<string, number>} cycleOf Which of the cycles it is in.
 * @property {Map<string, string>} holders Who has claimed it.
 */

/** @type {Point} */
export const NODE_SIZE = [208, 72];

/**
 * @param {Scene} scene
 * @param {GraphNode[]} nodes
 * @param {number[][]} pairs For each dependency, the indexes of the blocker and of what waits for it.
 * @param {Layout} layout
 * @param {Marks} marks
 */
export function drawing(scene, nodes, pairs, layout, marks) {
  const [width, height] = NODE_SIZE;
  const edgeMarks = pairs.map(([blocker, waiter]) => edgeMark(nodes[blocker], nodes[waiter], marks));
  const arrows = pairs.map(([tail, head], at) => {
    const { line, tip } = arrow(layout.nodes[tail], layout.edges[at], layout.nodes[head]);
    return svg("g", { class: `edge ${edgeMarks[at]}` }, svg("path", { d: line }), svg("path", { class: "tip", d: tip }));
  });

  /** @param {Element} link @param {number} [node] Picks out its edges, or with none, puts them all back. */
  function light(link, node = -1) {
    link.parentElement?.querySelectorAll(".edge").forEach((edge, at) => edge.classList.toggle("dim", node >= 0 && !pairs[at].includes(node)));
  }
  const links = nodes.map((node, index) => {
    const link = card(scene, node, marks);
    for (const type of ["pointerenter", "focus"]) listen(link, type, (event) => light(event.currentTarget, index));
    for (const type of ["pointerleave", "blur"]) listen(link, type, (event) => light(event.currentTarget));
    const [x, y] = layout.nodes[index];
    const box = { left: `${x - width / 2}px`, top: `${y - height / 2}px`, width: `${width}px`, height: `${height}px` };
    return { x, y, link: styled(link, box) };
  });
  // The tab key goes through the layers in order.
  links.sort((a, b) => a.x - b.x || a.y - b.y);
  const lines = svg("svg", { width: layout.size[0], height: layout.size[1], "aria-hidden": "true" }, arrows);
  return { element: h("div", { class: "drawing" }, lines, links.map(({ link }) => link)), edgeMarks: new Set(edgeMarks) };
}

/** @param {GraphNode} blocker @param {GraphNode} waiter @param {Marks} marks @returns {string} */
function edgeMark(blocker, waiter, { stepOf, cycleOf }) {
  if (blocker.type === "missing" || waiter.type === "missing") return "broken";
  if (cycleOf.has(waiter.id) && cycleOf.get(waiter.id) === cycleOf.get(blocker.id)) return "cycle";
  return stepOf.get(waiter.id) === (stepOf.get(blocker.id) ?? NaN) + 1 ? "critical" : "plain";
}

/**
 * An item as a link, in the drawing or below it.
 * @param {Scene} scene
 * @param {GraphNode} node
 * @param {Marks} marks
 * @param {string} [role] Why it is shown.
 */
export function card({ facets, query }, { id, type, title, status, stage, ready }, { stepOf, cycleOf, holders }, role) {
  const isMissing = type === "missing";
  const holder = holders.get(id);
  const isHeldBack = ["work", "bug"].includes(type) && stage === "ready" && !ready;
  let look = { stage, label: statusLabel(facets, { status, stage }) };
  if (isMissing) look = { stage: "blocked", label: status };
  else if (holder) look = { stage: "active", label: `claimed by ${holder}` };
  else if (isHeldBack) look = { stage: "upcoming", label: "waiting" };

  const mark = isMissing ? "broken" : cycleOf.has(id) ? "cycle" : stepOf.has(id) ? "critical" : "plain";
  const aside = { broken: "", plain: "", cycle: ", in a cycle", critical: ", on the critical path" }[mark];
  return h(
    "a",
    {
      class: `node ${mark}`,
      href: isMissing ? href("problems") : itemHref(id),
      title,
      draggable: "false",
      "data-key": id,
      "data-stage": look.stage,
      "aria-current": id === query.id && "true",
    },
    h("span", { class: "facts" }, narrowId(id), " ", h("span", { class: "dot" }, look.label), " "),
    h("span", { class: "label" }, isMissing ? "Nothing has this id" : title),
    role && h("span", { class: "role" }, ` ${role}`),
    aside && h("span", { class: "unseen" }, aside),
  );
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
