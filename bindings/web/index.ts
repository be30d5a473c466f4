import { toBytes } from "./bytes.js";
import { type FileContent, keep } from "./content.js";
import init, { Engine as WasmEngine, Files, initSync } from "./engine.js";
import { PlanError, rethrow, toPlanError } from "./error.js";
import type { ChangedFiles, Engine } from "./handle.js";
import { loader } from "./load.js";
import { Operations } from "./operations.js";
import { checkKeys, checkString, readFiles } from "./options.js";

export type { FileContent } from "./content.js";
export { PlanError, type ErrorJson } from "./error.js";
export type { ChangedFiles } from "./handle.js";
export type * from "./types.js";

/** What `Workspace.open` takes. */
export interface OpenOptions {
  /** Each file's text or bytes, by its path from the project root: `plan/work/a.md`. */
  files: { readonly [path: string]: FileContent } | ReadonlyMap<string, FileContent>;
  /** The date that edits record, as in `2026-01-31`. By default, the UTC date of each call. */
  today?: string;
  /**
   * Where to get `plan.wasm`, when it is not beside this module: a URL, a `Response`, its bytes or a
   * `WebAssembly.Module`. It is loaded once, by the first `open` that succeeds.
   */
  wasm?: string | object;
}

/** Plan files in memory, as a typed graph. Lines and columns start at 1; columns count code points by default. */
export class Workspace extends Operations<ChangedFiles> {
  #engine: Supervised;

  private constructor(engine: Supervised) {
    super(engine);
    this.#engine = engine;
  }

  /** Loads the wasm if that has not been done, and parses the files. */
  static async open(options: OpenOptions): Promise<Workspace> {
    checkKeys(options, ["files", "today", "wasm"]);
    const { today, wasm } = options;
    const [paths, contents] = readFiles(options, keep);
    const engine = await loadOnce(wasm).then(() => parse(paths, contents)).catch(rethrow);
    return new Workspace(supervise(engine, today));
  }

  /** Adds or replaces one file. No other file is parsed again. */
  async setFile(path: string, content: FileContent): Promise<void> {
    checkString(path, "`path`");
    const kept = keep(content, "`content`");
    await this.enqueue(() => this.#engine.setFile(path, toBytes(kept)));
  }

  /** The folders whose files are parsed, as the settings among the files have them. The plan folder is first. */
  async folders(): Promise<string[]> {
    return this.enqueue(this.#engine.folders);
  }

  /**
   * What the settings depend on, there or not. A host that loads files by need adds each of `files`, and any
   * one file from each of `folders`, and asks again until there is nothing to add. Then `folders()` is final.
   */
  async lookedFor(): Promise<{ files: string[]; folders: string[] }> {
    return this.enqueue(this.#engine.lookedFor);
  }
}

function parse(paths: string[], contents: FileContent[]): WasmEngine {
  const files = new Files();
  paths.forEach((path, at) => files.add(path, toBytes(contents[at])));
  return new WasmEngine(files);
}

interface Supervised extends Engine {
  folders(): string[];
  lookedFor(): { files: string[]; folders: string[] };
  setFile(path: string, bytes: Uint8Array): void;
}

/** Gives an engine the date, and retires it after a panic, which wasm cannot unwind from. */
function supervise(engine: WasmEngine, today: string | undefined): Supervised {
  let broken = false;
  function guard<T>(work: () => T): T {
    if (broken) throw new PlanError({ error: "an earlier call failed; open the files again", code: "INTERNAL" });
    try {
      return work();
    } catch (cause) {
      const error = toPlanError(cause);
      broken = error.code === "INTERNAL";
      throw error;
    }
  }
  return {
    call: (op, json) => guard(() => engine.call(op, json, today ?? new Date().toISOString().slice(0, 10))),
    folders: () => guard(() => engine.folders()),
    lookedFor: () => guard(() => ({ files: engine.filesLookedFor(), folders: engine.foldersLookedFor() })),
    setFile: (path, bytes) => guard(() => engine.setFile(path, bytes)),
    removeFile: (path) => guard(() => engine.removeFile(path)),
    free: () => broken || engine.free(),
  };
}

// Bundlers recognize this exact `new URL` form, and copy the file.
const loadOnce = loader("plan.wasm", () => new URL("./plan.wasm", import.meta.url), { init, initSync });
