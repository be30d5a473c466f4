// Answers the app's calls from a workspace of @plangraph/web, which it keeps in step with a folder.

import { Refusal } from "../refusal.js";
import { Calm } from "./calm.js";
import { isSame } from "./copies.js";
import { mounted, openFolder } from "./folder.js";
import { findOutdated, readPlan } from "./reading.js";
import { decode, encodeLike } from "./text.js";
import { WRITES } from "./writes.js";

/** @import { Workspace } from "../../../../bindings/web/index.js" */
/** @import { Content } from "./copies.js" */
/** @import { Choice, Folder } from "./folder.js" */

/** A change that the folder lacks. Its path is from the folder that the user chose. @typedef {{ path: string, bytes: Content, why: string }} Unsaved */
/** @typedef {{ path: string, before: Content, after: Content }} FileChange */

/**
 * @param {typeof Workspace} Engine
 * @param {Folder} chosen
 */
export async function openSession(Engine, chosen) {
  const { copies, folder: first } = await readPlan(Engine, chosen);
  const { plan } = copies;
  let folder = first;
  /** What the last write did, and the name by which it can be undone. @type {{ name: string, changes: FileChange[] } | undefined} */
  let lastWrite;

  // One change at a time, whether it comes from the page or from the folder.
  let queue = Promise.resolve();
  /** @template T @param {() => Promise<T>} work */
  function alone(work) {
    const result = queue.then(work);
    queue = result.then(() => {}, () => {});
    return result;
  }

  const calm = new Calm();
  let nextScan = 0;
  /** @type {unknown} */
  let scanFailure;
  /** Browsers have no common way to watch a folder. Looking is kept to a fifth of the time. */
  async function scan() {
    const began = calm.clock();
    nextScan = Infinity;
    try {
      const outdated = await findOutdated(copies, folder, () => calm.wait());
      for (const { path, get } of outdated) await alone(async () => copies.take(path, await get()));
      scanFailure = undefined;
    } catch (cause) {
      // A file that changed while it was being read is simply read again next time.
      if (!(cause instanceof DOMException && cause.name === "NotReadableError")) scanFailure = cause;
    }
    nextScan = performance.now() + 4 * (calm.clock() - began);
  }

  /** The same as a scan, for work that is alone already. */
  async function catchUp() {
    for (const { path, get } of await findOutdated(copies, folder)) await copies.take(path, await get());
  }

  /** Reads again what the changes rest on, and says whether any of it was out of date. @param {FileChange[]} changes */
  async function wasOutdated(changes) {
    if (!folder.write) return false;
    const { version } = copies;
    // A new id, and whether anything refers to what is removed, depend on every file.
    if (changes.some(({ before, after }) => !before || !after)) await catchUp();
    for (const { path } of changes) await copies.take(path, await folder.get(path));
    return copies.version !== version;
  }

  /** What an operation would change. @param {string} name @param {object} input */
  async function dryRun(name, input) {
    /** @type {{ changedFiles: Record<string, string | null> }} */
    const { changedFiles, ...output } = await plan.call(name, { ...input, dryRun: true });
    const removed = Object.keys(changedFiles).find((path) => changedFiles[path] === null);
    const changes = Object.entries(changedFiles).map(([path, text]) => {
      if (!path.startsWith(folder.prefix)) {
        const hint = "open the whole project to make this change";
        throw new Refusal({ error: `\`${path}\` lies outside the folder that is open`, code: "INVALID_INPUT", hint });
      }
      const before = copies.current(path);
      // Only a file that is renamed can be new and have a byte order mark.
      const model = before ?? (removed && text?.startsWith("\uFEFF") ? copies.current(removed) : undefined);
      return { path, before, after: text === null ? undefined : encodeLike(model, text) };
    });
    return { output, changes };
  }

  /** Makes the changes, saves them if it can, and says whether any is left unsaved. @param {FileChange[]} changes */
  async function apply(changes) {
    for (const { path, after } of changes) await copies.change(path, after);
    await copies.save(folder);
    return changes.some(({ path }) => copies.unsaved.has(path));
  }

  /** @param {string} name @param {object} input */
  async function write(name, input) {
    let { output, changes } = await dryRun(name, input);
    while (await wasOutdated(changes)) ({ output, changes } = await dryRun(name, input));
    const unsaved = await apply(changes);
    if (!changes.length) return { ...output, dryRun: false, unsaved, change: changes.length ? "last" : undefined };
    lastWrite = { name: String(copies.version), changes };
    return { ...output, dryRun: false, unsaved, change: lastWrite.name };
  }

  /** Restores every file of the last write, or none if any has changed since. @param {string} name */
  async function undo(name) {
    if (!lastWrite || lastWrite.name !== name) throw new Refusal({ error: "that is no longer the last change", code: "NOT_FOUND" });
    const changes = lastWrite.changes.map(({ path, before, after }) => ({ path, before: after, after: before }));
    await wasOutdated(changes);
    const newer = changes.find(({ path, before }) => !isSame(before, copies.current(path)));
    if (newer) throw new Refusal({ error: `\`${newer.path}\` has changed since`, code: "STALE_REVISION" });
    lastWrite = undefined;
    return { unsaved: await apply(changes) };
  }

  /** Takes a newer snapshot of the same folder. @param {Choice} choice */
  async function refresh(choice) {
    const newer = openFolder(choice);
    if (newer.name !== folder.name) {
      throw new Refusal({ error: `that is \`${newer.name}\`, and the folder that is open is \`${folder.name}\``, code: "INVALID_INPUT" });
    }
    folder = folder.prefix ? mounted(newer, folder.prefix.slice(0, -1)) : newer;
    await catchUp();
  }

  /** @type {Record<string, ((input: any) => unknown) | undefined>} */
  const own = {
    project() {
      if (folder.write && performance.now() > nextScan) void scan();
      if (scanFailure) throw scanFailure;
      return { name: folder.name, version: String(copies.version), writable: true };
    },
    source({ path }) {
      const bytes = copies.current(path);
      if (!bytes) throw new Refusal({ error: `the plan has no file \`${path}\``, code: "NOT_FOUND" });
      return { text: decode(bytes) };
    },
    undo: ({ change }) => alone(() => undo(change)),
    save: () => alone(() => copies.save(folder)),
    discard: () => alone(() => copies.discard()),
    refresh: (choice) => alone(() => refresh(choice)),
    unsaved: () => [...copies.unsaved].map(([path, { bytes, why }]) => ({ path: path.slice(folder.prefix.length), bytes, why })),
  };
  /** @param {string} name @param {any} input */
  return async (name, input) => {
    if (name !== "project") calm.disturb();
    if (own[name]) return own[name](input);
    return WRITES.has(name) && !input.dryRun ? alone(() => write(name, input)) : plan.call(name, input);
  };
}
