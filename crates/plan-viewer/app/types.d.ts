// The one seam between the app and whatever runs the engine.

import type * as Plan from "../../../bindings/shared/types.js";

export type * from "../../../bindings/shared/types.js";

export type Point = [x: number, y: number];

export interface Layout {
  size: Point;
  nodes: Point[];
  edges: Point[][];
}

export interface Project {
  name: string;
  /** Changes whenever an answer might. */
  version: string;
  writable: boolean;
}

/** Each call's input and output. The last three are the host's; the others are the engine's. */
export interface Calls {
  status: [Plan.StatusInput, Plan.StatusOutput];
  next: [Plan.NextInput, Plan.NextOutput];
  list: [Plan.ListInput, Plan.ListOutput];
  search: [Plan.SearchInput, Plan.SearchOutput];
  show: [Plan.ShowInput, Plan.ShowOutput];
  render: [Plan.RenderInput, Plan.RenderOutput];
  context: [Plan.ContextInput, Plan.ContextOutput];
  graph: [Plan.GraphInput, Plan.GraphOutput];
  validate: [Plan.ValidateInput, Plan.ValidateOutput];
  update: [Plan.UpdateInput, Plan.UpdateOutput & { unsaved?: boolean }];
  project: [object, Project];
  source: [{ path: string }, { text: string }];
  layout: [{ nodes: number; size: Point; edges: number[][] }, Layout];
}

/** Rejects with a `Refusal`. */
export type Call = <Name extends keyof Calls>(name: Name, input: Calls[Name][0]) => Promise<Calls[Name][1]>;

export interface Route {
  view: string;
  /** The id or path that the view is about. */
  subject: string;
  query: Record<string, string | undefined>;
}

/** What a view is given. */
export interface Scene extends Route {
  call: Call;
  project: Project;
  facets: Plan.Facets;
  /** Runs a write after those before it, and draws the view again once all are over. */
  edit(write: () => Promise<void>): void;
}

/** What a view gives back. */
export interface Page {
  title: string;
  content: HTMLElement;
  /** Runs once the content is in the document. `arrived` is false when the same address is drawn again. */
  shown?(arrived: boolean): void;
}
