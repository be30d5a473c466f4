import { invalidInput, rethrow } from "./error.js";
import { checkString } from "./options.js";

/** The Rust side of a workspace: the native addon's, or the wasm module's. */
export interface Engine {
  call(op: string, json: string): string | Promise<string>;
  removeFile(path: string): boolean | Promise<boolean>;
  free(): void;
}

/** What an edit to files in memory adds to its output. */
export interface ChangedFiles {
  /** The files for you to save: each path with its new text, or `null` if it was removed. A dry run applies none. */
  changedFiles: { [path: string]: string | null };
}

/** The part of a workspace that is the same for every operation. Calls run in the order they are made. */
export class Handle {
  #engine: Engine | undefined;
  #last: Promise<unknown> = Promise.resolve();

  protected constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Runs an operation by its name, such as `bulk_update`. Each also has a typed method. */
  async call<Output = unknown>(op: string, input: object = {}): Promise<Output> {
    checkString(op, "the operation's name");
    const json = toJson(input);
    return JSON.parse(await this.enqueue((engine) => engine.call(op, json)));
  }

  /** Removes one file from memory, and says whether it was there. */
  async removeFile(path: string): Promise<boolean> {
    checkString(path, "`path`");
    return this.enqueue((engine) => engine.removeFile(path));
  }

  /** Frees the memory once the calls already made have finished. Otherwise garbage collection does. */
  async close(): Promise<void> {
    const freed = this.#engine && this.enqueue((engine) => engine.free());
    this.#engine = undefined;
    await freed;
  }

  // Besides keeping order, a queue stops one workspace from filling Node's thread pool with waiters.
  protected enqueue<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
    const engine = this.#engine;
    if (!engine) throw invalidInput("the workspace is closed");
    const result = this.#last.then(() => work(engine)).catch(rethrow);
    this.#last = result.then(forget, forget);
    return result;
  }
}

function forget(): void {}

function toJson(input: unknown): string {
  if (typeof input !== "object" || input === null || Array.isArray(input)) {
    throw invalidInput('the input must be an object, such as { id: "WORK-001" }');
  }
  try {
    return JSON.stringify(input);
  } catch (cause) {
    throw invalidInput(`the input is not JSON: ${cause}`);
  }
}
