import { DiskOperations } from "./disk-operations.js";
import { rethrow } from "./error.js";
import type { ChangedFiles, Engine } from "./handle.js";
import { checkKeys, checkString, type FilesOptions, readFiles } from "./options.js";

export { PlanError, type ErrorJson } from "./error.js";
export type { ChangedFiles } from "./handle.js";
export type { FilesOptions } from "./options.js";
export type * from "./types.js";

/** A plan folder to open as a workspace. */
export interface DirOptions {
  /** The folder, absolute or from the working directory: `plan`. */
  dir: string;
}

/** What `Workspace.open` takes. */
export type OpenOptions = DirOptions | FilesOptions;

interface NativeEngine extends Engine {
  setFile(path: string, text: string): Promise<void>;
}

/** What src/lib.rs exports. */
interface Addon {
  openDir(dir: string): Promise<NativeEngine>;
  openFiles(paths: string[], texts: string[], today?: string): Promise<NativeEngine>;
}

// eslint-disable-next-line @typescript-eslint/no-require-imports -- an addon cannot be imported
const addon: Addon = require("./plan.node");

/**
 * A plan folder, or plan files in memory, as a typed graph. The work happens off the event loop.
 * Lines and columns start at 1; columns count code points.
 *
 * `Edit` is what an edit adds to its output: `ChangedFiles` for files in memory.
 */
export class Workspace<Edit = unknown> extends DiskOperations<Edit> {
  #engine: NativeEngine;

  private constructor(engine: NativeEngine) {
    super(engine);
    this.#engine = engine;
  }

  /** Parses files in memory. An edit applies there, and returns the changed files for you to save. */
  static open(options: FilesOptions): Promise<Workspace<ChangedFiles>>;
  /** Opens a plan folder. Each call sees the files as they are then, and an edit writes them. */
  static open(options: OpenOptions): Promise<Workspace>;
  static async open(options: OpenOptions): Promise<Workspace> {
    return new Workspace(await openEngine(options).catch(rethrow));
  }

  /** Adds or replaces one file in memory. No other file is parsed again. */
  async setFile(path: string, text: string): Promise<void> {
    checkString(path, "`path`");
    checkString(text, "`text`");
    await this.enqueue(() => this.#engine.setFile(path, text));
  }
}

function openEngine(options: OpenOptions): Promise<NativeEngine> {
  checkKeys(options, ["dir", "files", "today"]);
  if ("files" in options && options.files !== undefined) {
    checkKeys(options, ["files", "today"]);
    return addon.openFiles(...readFiles(options, checkString), options.today);
  }
  checkKeys(options, ["dir"]);
  return addon.openDir(checkString((options as DirOptions).dir, "`dir`, when there are no `files`,"));
}
