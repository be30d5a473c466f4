// Keeps a workspace of @plangraph/web in step with a folder, and knows what is not yet saved there.

import { Refusal } from "../refusal.js";
import { mounted } from "./folder.js";
import { decode, encodeLike } from "./text.js";

/** @import { Workspace } from "../../../../bindings/web/index.js" */
/** @import { UpdateInput } from "../types.js" */
/** @import { Folder } from "./folder.js" */

/** @typedef {{ path: string, bytes: Uint8Array<ArrayBuffer>, why: string }} Unsaved */

/** @param {File} file */
const stampOf = (file) => `${file.lastModified}:${file.size}`;

/** @param {File} file */
const read = async (file) => new Uint8Array(await file.arrayBuffer());

/** @param {Uint8Array | undefined} one @param {Uint8Array | undefined} other */
const same = (one, other) => (one && other ? one.length === other.length && one.every((byte, at) => byte === other[at]) : one === other);

/** Each read is a round trip to another process of the browser, so many files are read as one. */
const BATCH = 100;
/** Looking through a large folder slows the whole browser, so it waits this long after the user's last action. */
const CALM_MS = 1000;

/**
 * @param {typeof Workspace} Engine
 * @param {Folder} folder
 */
export async function openSession(Engine, folder) {
  /** Each file as the folder last had it. @type {Map<string, { stamp: string, bytes: Uint8Array }>} */
  const stored = new Map();
  /** @type {Map<string, Unsaved>} */
  const unsaved = new Map();
  const plan = await Engine.open({ files: {} });
  let version = 0;

  /** The files that the settings depend on. One file stands for a folder that only has to be there. @returns {Promise<[string, File][]>} */
  async function listSettings() {
    const { files, folders } = await plan.lookedFor();
    const found = await Promise.all(files.map(folder.get));
    const lists = await Promise.all(folders.map(listOnce));
    const present = found.flatMap((file, at) => (file ? [/** @type {[string, File]} */ ([files[at], file])] : []));
    // Source code with a data file in it must not pass for a plan folder.
    const shows = (/** @type {[string, File]} */ [path]) => path.startsWith(".") || /\.(md|jsonl)$/i.test(path);
    return [...present, ...lists.flatMap((list) => list.filter(shows).slice(0, 1))];
  }
  async function listAll() {
    const lists = await Promise.all([listSettings(), ...(await plan.folders()).map(listOnce)]);
    return new Map(lists.flat());
  }

  /** What one look at the folder has listed. @type {Map<string, Promise<[string, File][]>>} */
  const listed = new Map();
  /** @param {string} path */
  function listOnce(path) {
    const list = listed.get(path) ?? folder.list(path);
    listed.set(path, list);
    return list;
  }

  /** Makes the engine's copy of a file the folder's. @param {string} path @param {File | undefined} file @param {Uint8Array} [bytes] Its content, if read already. */
  async function take(path, file, bytes) {
    const now = file && { stamp: stampOf(file), bytes: bytes ?? (await read(file)) };
    if (unsaved.has(path)) return;
    if (!same(now?.bytes, stored.get(path)?.bytes)) {
      await (now ? plan.setFile(path, now.bytes) : plan.removeFile(path));
      version += 1;
    }
    if (now) stored.set(path, now);
    else stored.delete(path);
  }

  /** @param {[string, File][]} batch */
  async function takeAll(batch) {
    const joined = await new Blob(batch.map(([, file]) => file)).arrayBuffer();
    let end = 0;
    for (const [path, file] of batch) {
      await take(path, file, new Uint8Array(joined, end, file.size));
      end += file.size;
    }
  }

  /** @param {string} path */
  const reread = async (path) => folder.write && take(path, await folder.get(path));

  /** The settings come first, since they name the folders. One of their files can lead to another. */
  async function takeSettings() {
    for (;;) {
      const fresh = (await listSettings()).filter(([path]) => !stored.has(path));
      if (!fresh.length) return;
      for (const [path, file] of fresh) await take(path, file);
    }
  }

  await takeSettings();
  let found = await listAll();
  if (!found.size) {
    // A plan folder that was chosen by itself keeps its name, if the engine looks for one of that name.
    const { files, folders } = await plan.lookedFor();
    const isKnown = [...files, ...folders].some((path) => `${path}/`.startsWith(`${folder.name}/`));
    const [planFolder] = await plan.folders();
    const usualPlace = folders.find((path) => path.endsWith(`/${folder.name}`));
    folder = mounted(folder, isKnown ? folder.name : (usualPlace ?? planFolder));
    listed.clear();
    await takeSettings();
    found = await listAll();
  }
  const waiting = [...found];
  const reader = async () => {
    while (waiting.length) await takeAll(waiting.splice(0, BATCH));
  };
  // While one batch is parsed, the next are on their way.
  await Promise.all([reader(), reader(), reader()]);

  // One change at a time, whether it comes from the page or from the folder.
  let last = Promise.resolve();
  /** @template T @param {() => Promise<T>} work */
  function alone(work) {
    const result = last.then(work);
    last = result.then(() => {}, () => {});
    return result;
  }

  let nextScan = performance.now() + CALM_MS;
  /** @type {unknown} */
  let scanFailure;
  /** Browsers have no common way to watch a folder. Looking is kept to a fifth of the time. */
  async function scan() {
    const began = performance.now();
    nextScan = Infinity;
    try {
      listed.clear();
      const files = await listAll();
      for (const path of new Set([...files.keys(), ...stored.keys()])) {
        const file = files.get(path);
        if (file && stampOf(file) === stored.get(path)?.stamp) continue;
        await alone(async () => take(path, file && (await folder.get(path))));
      }
      scanFailure = undefined;
    } catch (cause) {
      // A file that changed while it was being read is simply read again next time.
      if (!(cause instanceof DOMException && cause.name === "NotReadableError")) scanFailure = cause;
    }
    nextScan = began + 5 * (performance.now() - began);
  }

  /** Writes what it can, and never over a file that has changed since it was read. */
  async function save() {
    for (const change of unsaved.values()) {
      if (!folder.write) continue;
      try {
        const file = await folder.get(change.path);
        if (!file || !same(await read(file), stored.get(change.path)?.bytes)) {
          change.why = "The folder's copy has changed meanwhile.";
          continue;
        }
        await folder.write(change.path, change.bytes);
      } catch (cause) {
        change.why = cause instanceof DOMException && ["NotAllowedError", "SecurityError"].includes(cause.name)
          ? "The browser was not allowed to write to the folder."
          : `Writing failed: ${Refusal.from(cause).message}`;
        continue;
      }
      unsaved.delete(change.path);
      // Without a stamp, the next scan reads the file again.
      stored.set(change.path, { stamp: "", bytes: change.bytes });
    }
    version += 1;
  }

  /** @param {UpdateInput} input */
  async function update(input) {
    await reread((await plan.show({ id: input.id })).path);
    const { changedFiles, ...output } = await plan.update({ ...input, dryRun: true });
    const changes = Object.entries(changedFiles).map(([path, text]) => {
      const old = stored.get(path);
      if (!old || text === null) throw new Refusal({ error: `${path} cannot be added or removed here`, code: "INVALID_INPUT" });
      return { path, bytes: encodeLike(old.bytes, text), why: "Changes here stay in this tab." };
    });
    for (const change of changes) {
      await plan.setFile(change.path, change.bytes);
      if (same(change.bytes, stored.get(change.path)?.bytes)) unsaved.delete(change.path);
      else unsaved.set(change.path, change);
    }
    await save();
    return { ...output, dryRun: false, unsaved: unsaved.has(output.path) };
  }

  async function discard() {
    for (const path of unsaved.keys()) {
      await plan.setFile(path, stored.get(path)?.bytes ?? "");
      unsaved.delete(path);
    }
    version += 1;
  }

  /** @type {Record<string, ((input: any) => unknown) | undefined>} */
  const own = {
    project() {
      if (folder.write && performance.now() > nextScan) void scan();
      if (scanFailure) throw scanFailure;
      return { name: folder.name, version: String(version), writable: true };
    },
    source({ path }) {
      const file = unsaved.get(path) ?? stored.get(path);
      if (!file) throw new Refusal({ error: `the plan has no file \`${path}\``, code: "NOT_FOUND" });
      return { text: decode(file.bytes) };
    },
    update: (input) => alone(() => update(input)),
    save: () => alone(save),
    discard: () => alone(discard),
    unsaved: () => [...unsaved.values()],
  };
  /** @param {string} name @param {object} input */
  return async (name, input) => {
    if (name !== "project") nextScan = Math.max(nextScan, performance.now() + CALM_MS);
    return own[name] ? own[name](input) : plan.call(name, input);
  };
}
