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

/** What a host adds to the output of a write. */
export interface Written {
  /** What `undo` takes, if any file has changed. */
  change?: string;
  /** Whether the change is only in this tab. */
  unsaved?: boolean;
}

/** The input of `form`, which only this app calls. `crates/plan-core/src/ops/form` explains each key. */
export interface FormInput {
  id?: string;
  type?: string;
}

export interface FormOutput {
  types: string[];
  takes: string[];
  fields: FormField[];
  sections: { name: string; text: string; needsReplace: boolean }[];
  repeatedSections: string[];
  heading?: FormHeading;
  unreadable?: Plan.UnreadableFile[];
}

export interface FormField {
  name: string;
  kind: string;
  choices: string[];
  value: string;
}

export interface FormHeading {
  prefix: string;
  text: string;
}

/** Each call's input and output. The last four are the host's; the others are the engine's. */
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
  form: [FormInput, FormOutput];
  trace: [Plan.TraceInput, Plan.TraceOutput];
  /** Only a host with git has it. */
  drift: [Plan.DriftInput, Plan.DriftOutput];
  review_show: [Plan.ReviewShowInput, Plan.ReviewShowOutput];
  review_apply: [Plan.ReviewApplyInput, Plan.ReviewApplyOutput & Written];
  create: [Plan.CreateInput, Plan.CreateOutput & Written];
  update: [Plan.UpdateInput, Plan.UpdateOutput & Written];
  batch: [Plan.BatchInput, Plan.BatchOutput & Written];
  delete: [Plan.DeleteInput, Plan.DeleteOutput & Written];
  undo: [{ change: string }, Written];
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
  /**
   * The view's own state in this entry of the history, such as a zoom. Set any key but `place` to anything that JSON
   * can hold, as often as you like; it is there again after Back or a reload. Scrolling, folds and focus are kept unasked.
   */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- Each view knows what it has put there.
  kept: Record<string, any>;
  /** The form of a new item of the usual type, if one can be made here. */
  blank?: FormOutput;
  /** The address that was on the screen when the view was asked for. */
  from?: string;
  /** Runs a write after those before it, and draws the view again once all are over. It fails if the write does. */
  edit(write: () => Promise<void>): Promise<void>;
  /** Draws the view again, as after a change to `kept`. */
  redraw(): void;
}

/**
 * What a view gives back. If the same view of the same subject is on the screen, the elements there are changed to
 * match `content`, which is then thrown away. So:
 *
 * - Add listeners with `h` or `listen`, and let them reach elements through the event, never through a variable.
 * - Give each row of a list an `id` or a `data-key`. Other elements are paired by tag, first class and order.
 * - A fold stays as the user left it, and so does a control in a `form` once they have changed it.
 * - An element with `data-whole` is never changed in place, so its listeners may hold on to its parts. It stays as it
 *   is while that attribute keeps its value, and is otherwise replaced. With no value it is replaced each time.
 */
export interface Page {
  title: string;
  content: HTMLElement;
  /**
   * Runs once the page is up to date. `arrived` is false when the same address is drawn again, and `returned` is true
   * when Back, Forward or a reload has put the user's place back.
   */
  shown?(arrived: boolean, returned: boolean): void;
}
