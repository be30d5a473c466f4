// @plangraph/web/layout: where to draw a graph. It has a small wasm module of its own.

import { invalidInput, PlanError } from "./error.js";
import init, { initSync, layout as layOut } from "./layout-engine.js";
import { loader } from "./load.js";
import { checkKeys } from "./options.js";

/** A graph to lay out. The output of the `graph` operation is one. */
export interface LayoutGraph<Node, Edge> {
  nodes: readonly Node[];
  edges: readonly Edge[];
}

/** What `layout` takes beside the graph. */
export interface LayoutOptions {
  /** The width of each node, as a whole number. By default, 200. */
  width?: number;
  /** Its height. By default, 60. */
  height?: number;
  /** Where to get `layout.wasm`, as the `wasm` option of `Workspace.open` says it for `plan.wasm`. */
  wasm?: string | object;
}

/** A place in a drawing, from its top left corner. */
export interface Point {
  x: number;
  y: number;
}

/** The nodes and the edges that were given, in their order and with their places. */
export interface Drawing<Node, Edge> {
  width: number;
  height: number;
  /** Each with its centre. */
  nodes: (Node & Point)[];
  /** Each with the points that it passes between its ends, starting at its `from`. */
  edges: (Edge & { points: Point[] })[];
}

type Pair = [number, number];

const loadOnce = loader("layout.wasm", () => new URL("./layout.wasm", import.meta.url), { init, initSync });

/**
 * Places a graph in layers. An edge's `to` stands left of its `from`, so a blocker is left of what waits for it.
 * An edge whose `kind` is another than `blocked-by`, such as a mention, moves no node and has no points.
 * It takes 1,000 nodes, and 400 edges among connected ones.
 */
export async function layout<Node extends { id: string }, Edge extends { from: string; to: string; kind?: string }>(
  { nodes, edges }: LayoutGraph<Node, Edge>,
  options: LayoutOptions = {},
): Promise<Drawing<Node, Edge>> {
  checkKeys(options, ["width", "height", "wasm"]);
  const { width = 200, height = 60, wasm } = options;
  if (!Array.isArray(nodes) || !Array.isArray(edges)) throw invalidInput("`nodes` and `edges` must be arrays");
  if (![width, height].every((length) => Number.isInteger(length) && length > 0 && length < 2 ** 16)) {
    throw invalidInput("`width` and `height` must be whole numbers from 1 to 65535");
  }
  const indexes = new Map(nodes.map(({ id }, index) => [id, index]));
  function indexOf(id: string): number {
    const index = indexes.get(id);
    if (index === undefined) throw invalidInput(`an edge names ${id}, which is not among the nodes`);
    return index;
  }
  const ends = edges.map(({ from, to }) => [indexOf(to), indexOf(from)]);
  const dependencies = [...edges.keys()].filter((index) => (edges[index].kind ?? "blocked-by") === "blocked-by");
  const pairs = dependencies.map((index) => ends[index]);

  await loadOnce(wasm);
  let drawn: { size: Pair; nodes: Pair[]; edges: Pair[][] };
  try {
    drawn = JSON.parse(layOut(JSON.stringify({ nodes: nodes.length, size: [width, height], edges: pairs })));
  } catch (cause) {
    const code = cause instanceof WebAssembly.RuntimeError ? "INTERNAL" : "LIMIT_EXCEEDED";
    throw new PlanError({ error: (cause as Error).message, code }, { cause });
  }
  const point = ([x, y]: Pair): Point => ({ x, y });
  const routes = new Map(dependencies.map((index, place) => [index, drawn.edges[place]]));
  return {
    width: drawn.size[0],
    height: drawn.size[1],
    nodes: nodes.map((node, index) => ({ ...node, ...point(drawn.nodes[index]) })),
    edges: edges.map((edge, index) => ({ ...edge, points: (routes.get(index) ?? []).map(point).reverse() })),
  };
}
