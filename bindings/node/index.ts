import { type FileContent, keep } from "./content.js";
import { DiskOperations } from "./disk-operations.js";
import { rethrow } from "./error.js";
import { Events, type NativeEvents } from "./events.js";
import type { ChangedFiles, Engine } from "./handle.js";
import { checkKeys, checkString, type FilesOptions, readFiles } from "./options.js";
import { nativeFile } from "./platform.js";
import type { PlanEvent } from "./types.js";

export type { FileContent } from "./content.js";
export { PlanError, type ErrorJson } from "./error.js";
export type { ChangedFiles } from "./handle.js";
export type { FilesOptions } from "./options.js";
export type * from "./types.js";

/** A plan folder to open as a workspace. */
export interface DirOptions {
  /** The folder, absolute or from the working directory: `plan`. */
  dir: string;
}

/** Files in memory, each as its text or its bytes. */
export interface BytesOptions extends Omit<FilesOptions, "files"> {
  files: { readonly [path: string]: FileContent } | ReadonlyMap<string, FileContent>;
}

/** What `Workspace.open` takes. */
export type OpenOptions = DirOptions | FilesOptions;

interface NativeEngine extends Engine {
  setFile(path: string, content: FileContent): Promise<void>;
  root(): string | null;
  folders(): Promise<string[]>;
  watch(): Promise<NativeEvents>;
}

/** What src/lib.rs exports. */
interface Addon {
  openDir(dir: string): Promise<NativeEngine>;
  discover(start: string): Promise<NativeEngine>;
  openFiles(paths: string[], contents: FileContent[], today?: string): Promise<NativeEngine>;
}

// eslint-disable-next-line @typescript-eslint/no-require-imports -- an addon cannot be imported
const addon: Addon = require(nativeFile("plan.node"));

/**
 * A plan folder, or plan files in memory, as a typed graph. The work happens off the event loop.
 * Lines and columns start at 1; columns count code points unless an input has `columnUnit`.
 *
 * `Edit` is what an edit adds to its output: `ChangedFiles` for files in memory.
 */
export class Workspace<Edit = unknown> extends DiskOperations<Edit> {
  /** The folder that every `path` is relative to. Files in memory have none. */
  readonly root: string | undefined;
  #engine: NativeEngine;
  #watches = new Set<Events>();

  private constructor(engine: NativeEngine) {
    super(engine);
    this.#engine = engine;
    this.root = engine.root() ?? undefined;
  }

  /** Parses files in memory. An edit applies there, and returns the changed files for you to save. */
  static open(options: FilesOptions): Promise<Workspace<ChangedFiles>>;
  /** Opens a plan folder. Each call sees the files as they are then, and an edit writes them. */
  static open(options: OpenOptions): Promise<Workspace>;
  /** Parses files in memory that may be bytes, as they are on disk. */
  // eslint-disable-next-line @typescript-eslint/unified-signatures -- the first is kept as it was released
  static open(options: BytesOptions): Promise<Workspace<ChangedFiles>>;
  static async open(options: OpenOptions | BytesOptions): Promise<Workspace> {
    return new Workspace(await openEngine(options).catch(rethrow));
  }

  /** Opens the project that a file or folder lies in, as the `plan` command does from its working directory. */
  static async discover(start: string = "."): Promise<Workspace & { root: string }> {
    const workspace = new Workspace(await addon.discover(checkString(start, "`start`")).catch(rethrow));
    return workspace as Workspace & { root: string };
  }

  /**
   * Adds or replaces one file in memory. No other file is parsed again.
   *
   * On a folder the content lies over the file until `removeFile`, and is never saved. `path` may then be
   * absolute, and an edit that would change the file fails with `UNSAVED_TEXT`.
   */
  setFile(path: string, text: string): Promise<void>;
  /** The same for a file's bytes: UTF-8, or UTF-16 with a byte order mark. */
  // eslint-disable-next-line @typescript-eslint/unified-signatures -- the first is kept as it was released
  setFile(path: string, content: FileContent): Promise<void>;
  async setFile(path: string, content: FileContent): Promise<void> {
    checkString(path, "`path`");
    const kept = keep(content, "`content`");
    await this.enqueue(() => this.#engine.setFile(path, kept));
  }

  /** The folders whose files are parsed, from the root. The plan folder is first. */
  async folders(): Promise<string[]> {
    return this.enqueue(() => this.#engine.folders());
  }

  /**
   * The changes to a folder, for `for await`. It starts in order with the other calls, and ends with the loop
   * or with `close`. Changes that come while you are busy are joined into the next event.
   */
  watch(): AsyncIterableIterator<PlanEvent> {
    const events: Events = new Events(this.enqueue(() => this.#engine.watch()), () => this.#watches.delete(events));
    this.#watches.add(events);
    return events;
  }

  /** Ends each `watch`, and frees the memory once the calls already made have finished. */
  override async close(): Promise<void> {
    await Promise.all([...[...this.#watches].map((events) => events.return()), super.close()]);
  }
}

function openEngine(options: OpenOptions | BytesOptions): Promise<NativeEngine> {
  checkKeys(options, ["dir", "files", "today"]);
  if ("files" in options && options.files !== undefined) {
    checkKeys(options, ["files", "today"]);
    return addon.openFiles(...readFiles(options, keep), options.today);
  }
  checkKeys(options, ["dir"]);
  return addon.openDir(checkString((options as DirOptions).dir, "`dir`, when there are no `files`,"));
}
