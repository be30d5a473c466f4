// Each file has two copies, the folder's and the engine's. They differ only by changes that are not yet saved.

import { Refusal } from "../refusal.js";

/** @import { Workspace } from "../../../../bindings/web/index.js" */
/** @import { Folder } from "./folder.js" */

/** A file's content, or `undefined` where there is no such file. @typedef {Uint8Array<ArrayBuffer> | undefined} Content */

/**
 * @typedef {object} Change
 * @property {Content} bytes
 * @property {Content[]} earlier What this tab has had of the file before. Only those may be written over.
 * @property {string} why Why it is not saved.
 */

const CHANGED_MEANWHILE = "The folder's copy has changed meanwhile.";

/** @param {File} file */
export const stampOf = (file) => `${file.lastModified}:${file.size}`;

/** @param {File | undefined} file */
const read = async (file) => file && new Uint8Array(await file.arrayBuffer());

/** @param {Content} one @param {Content} other */
export function isSame(one, other) {
  if (!one || !other) return one === other;
  return one.length === other.length && one.every((byte, at) => byte === other[at]);
}

export class Copies {
  /** Each file as the folder last had it. @type {Map<string, { stamp: string, bytes: Uint8Array<ArrayBuffer> }>} */
  stored = new Map();
  /** @type {Map<string, Change>} */
  unsaved = new Map();
  /** Goes up whenever the engine's files or the unsaved changes do. */
  version = 0;

  /** @param {Workspace} plan */
  constructor(plan) {
    this.plan = plan;
  }

  /** The engine's copy. @param {string} path */
  current(path) {
    return (this.unsaved.get(path) ?? this.stored.get(path))?.bytes;
  }

  /**
   * Notes what the folder has now. The engine gets it too, unless that would lose a change.
   * @param {string} path
   * @param {File | undefined} file
   * @param {Content} [content] The file's, if it has been read already.
   */
  async take(path, file, content) {
    const bytes = content ?? (await read(file));
    const change = this.unsaved.get(path);
    if (!change && !isSame(bytes, this.current(path))) await this.#giveToEngine(path, bytes);
    this.#store(path, bytes, file && stampOf(file));
    if (!change) return;
    if (isSame(bytes, change.bytes)) {
      // The user has put the downloaded file in place.
      this.unsaved.delete(path);
      this.version += 1;
    } else if (this.#conflicts(path, change) && change.why !== CHANGED_MEANWHILE) {
      change.why = CHANGED_MEANWHILE;
      this.version += 1;
    }
  }

  /** Changes the engine's copy alone. @param {string} path @param {Content} bytes */
  async change(path, bytes) {
    const { earlier = [], why = "Changes here stay in this tab." } = this.unsaved.get(path) ?? {};
    const change = { bytes, earlier: [...earlier, this.current(path)], why };
    await this.#giveToEngine(path, bytes);
    if (isSame(bytes, this.stored.get(path)?.bytes)) this.unsaved.delete(path);
    else this.unsaved.set(path, change);
  }

  /**
   * Writes what it can, and never over a file that someone else has changed. A file that was renamed is a new one
   * and a removed one, so nothing is removed until all else is written.
   * @param {Folder} folder
   */
  async save(folder) {
    const changes = [...this.unsaved];
    const written = changes.filter(([, change]) => change.bytes);
    for (const [path, change] of written) await this.#saveOne(folder, path, change);
    const failure = written.find(([path]) => this.unsaved.has(path))?.[1];
    for (const [path, change] of changes.filter(([, change]) => !change.bytes)) {
      if (failure) change.why = failure.why;
      else await this.#saveOne(folder, path, change);
    }
    this.version += 1;
  }

  /** Gives the engine the folder's copies again. */
  async discard() {
    for (const path of this.unsaved.keys()) {
      await this.#giveToEngine(path, this.stored.get(path)?.bytes);
      this.unsaved.delete(path);
    }
  }

  /** @param {Folder} folder @param {string} path @param {Change} change */
  async #saveOne(folder, path, change) {
    if (!folder.write) return;
    try {
      await this.take(path, await folder.get(path));
      if (!this.unsaved.has(path) || this.#conflicts(path, change)) return;
      await folder.write(path, change.bytes);
    } catch (cause) {
      const isDenied = cause instanceof DOMException && ["NotAllowedError", "SecurityError"].includes(cause.name);
      change.why = isDenied ? "The browser was not allowed to write to the folder." : `Writing failed: ${Refusal.from(cause).message}`;
      return;
    }
    this.unsaved.delete(path);
    this.#store(path, change.bytes);
  }

  /** @param {string} path @param {Change} change */
  #conflicts(path, change) {
    return !change.earlier.some((bytes) => isSame(bytes, this.stored.get(path)?.bytes));
  }

  /** Without a stamp, the next look at the folder reads the file again. @param {string} path @param {Content} bytes */
  #store(path, bytes, stamp = "") {
    if (bytes) this.stored.set(path, { stamp, bytes });
    else this.stored.delete(path);
  }

  /** @param {string} path @param {Content} bytes */
  async #giveToEngine(path, bytes) {
    await (bytes ? this.plan.setFile(path, bytes) : this.plan.removeFile(path));
    this.version += 1;
  }
}
