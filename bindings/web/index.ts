import init, { Engine as WasmEngine, initSync } from "./engine.js";
import { PlanError, rethrow, toPlanError } from "./error.js";
import type { ChangedFiles, Engine } from "./handle.js";
import { Operations } from "./operations.js";
import { checkKeys, type FilesOptions, readFiles } from "./options.js";

export { PlanError, type ErrorJson } from "./error.js";
export type { ChangedFiles } from "./handle.js";
export type * from "./types.js";

/** What `Workspace.open` takes. */
export interface OpenOptions extends FilesOptions {
  /**
   * Where to get `plan.wasm`, when it is not beside this module: a URL, a `Response`, its bytes or a
   * `WebAssembly.Module`. It is loaded once, by the first `open` that succeeds.
   */
  wasm?: string | object;
}

/** Plan files in memory, as a typed graph. Lines and columns start at 1; columns count code points. */
export class Workspace extends Operations<ChangedFiles> {
  #folders: () => string[];

  private constructor(engine: WasmEngine, today: string | undefined) {
    super(supervise(engine, today));
    this.#folders = () => engine.folders();
  }

  /** Loads the wasm if that has not been done, and parses the files. */
  static async open(options: OpenOptions): Promise<Workspace> {
    checkKeys(options, ["files", "today", "wasm"]);
    const { today, wasm } = options;
    const files = readFiles(options);
    const engine = await loadOnce(wasm).then(() => new WasmEngine(...files)).catch(rethrow);
    return new Workspace(engine, today);
  }

  /** The folders whose files are parsed, as the settings among the files have them. The plan folder is first. */
  async folders(): Promise<string[]> {
    return this.enqueue(this.#folders);
  }
}

/** Gives an engine the date, and retires it after a panic, which wasm cannot unwind from. */
function supervise(engine: WasmEngine, today: string | undefined): Engine {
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
    setFile: (path, text) => guard(() => engine.setFile(path, text)),
    removeFile: (path) => guard(() => engine.removeFile(path)),
    free: () => broken || engine.free(),
  };
}

let loading: Promise<unknown> | undefined;

function loadOnce(wasm: OpenOptions["wasm"]): Promise<unknown> {
  return (loading ??= load(wasm).catch((cause) => {
    loading = undefined;
    const error = `could not load plan.wasm: ${cause instanceof Error ? cause.message : cause}`;
    const hint = "Serve @plangraph/web/plan.wasm, and pass its URL as the `wasm` option.";
    throw new PlanError({ error, code: "IO", hint }, { cause });
  }));
}

// Bundlers recognize this exact `new URL` form, and copy the file.
async function load(wasm: OpenOptions["wasm"] = new URL("./plan.wasm", import.meta.url)) {
  // Node cannot fetch a file. An import of its fs module would trouble bundlers.
  const fs = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (fs && wasm instanceof URL && wasm.protocol === "file:") {
    // `init` would mention `Request`, and Node then loads its whole HTTP client.
    return initSync({ module: await WebAssembly.compile(await fs.readFile(wasm)) });
  }
  return init({ module_or_path: wasm });
}
