// Finds the plan's files in a folder, and reads them into the engine.

import { Refusal } from "../refusal.js";
import { Copies, stampOf } from "./copies.js";
import { mounted } from "./folder.js";

/** @import { Workspace } from "../../../../bindings/web/index.js" */
/** @import { Folder, Pace } from "./folder.js" */

/** Each read is a round trip to another process of the browser, so many files are read as one. */
const BATCH = 100;

/**
 * Reads a project, or a plan folder that was chosen by itself. The folder that it gives back is a project either way.
 * @param {typeof Workspace} Engine
 * @param {Folder} chosen
 */
export async function readPlan(Engine, chosen) {
  const plan = await Engine.open({ files: {} });
  const copies = new Copies(plan);
  const isProject = (await readAll(copies, chosen)) > 0;
  if (isProject || (await chosen.isForNewPlan())) return { copies, folder: chosen };

  const [planFolder] = await plan.folders();
  const folder = mounted(chosen, (await usualPlace(plan, chosen.name)) ?? planFolder);
  await readAll(copies, folder);
  const { total, unreadable } = await plan.list({ limit: 0 });
  if (total > 0 || unreadable?.length || chosen.name === planFolder) return { copies, folder };
  await plan.close();
  const hint = "open the project that holds your plan, or its plan folder";
  throw new Refusal({ error: `there is no plan in the folder \`${chosen.name}\``, code: "NO_PLAN", hint });
}

/** Where in a project the engine looks for a folder of this name, if it does. @param {Workspace} plan @param {string} name */
async function usualPlace(plan, name) {
  const { files, folders } = await plan.lookedFor();
  if ([...files, ...folders].some((path) => `${path}/`.startsWith(`${name}/`))) return name;
  return folders.find((path) => path.endsWith(`/${name}`));
}

/** Gives how many files there are. @param {Copies} copies @param {Folder} folder */
async function readAll(copies, folder) {
  const look = listingOnce(folder);
  // The settings come first, since they name the folders. One of their files can lead to another.
  for (;;) {
    const fresh = (await listSettings(copies.plan, look)).filter(([path]) => !copies.stored.has(path));
    if (!fresh.length) break;
    for (const [path, file] of fresh) await copies.take(path, file);
  }
  const files = await listAll(copies.plan, look);
  const waiting = [...files];
  const reader = async () => {
    while (waiting.length) await readBatch(copies, waiting.splice(0, BATCH));
  };
  // While one batch is parsed, the next are on their way.
  await Promise.all([reader(), reader(), reader()]);
  return files.size;
}

/** @param {Copies} copies @param {[string, File][]} batch */
async function readBatch(copies, batch) {
  const joined = await new Blob(batch.map(([, file]) => file)).arrayBuffer();
  let end = 0;
  for (const [path, file] of batch) {
    await copies.take(path, file, new Uint8Array(joined, end, file.size));
    end += file.size;
  }
}

/**
 * Looks through the folder for files that have come, gone or changed. Each has a function that gets it as it is then.
 * @param {Copies} copies
 * @param {Folder} folder
 * @param {Pace} [pace]
 */
export async function findOutdated({ plan, stored }, folder, pace) {
  const files = await listAll(plan, listingOnce(folder, pace));
  const sources = await plan.folders();
  const outdated = [];
  for (const path of new Set([...files.keys(), ...stored.keys()])) {
    const file = files.get(path);
    if (file && stampOf(file) === stored.get(path)?.stamp) continue;
    // A file that is not listed may have been made since. One outside every source is no longer the plan's.
    const belongs = file || sources.some((source) => !source || path.startsWith(`${source}/`));
    outdated.push({ path, get: async () => (belongs ? folder.get(path) : undefined) });
  }
  return outdated;
}

/** The folder for the time of one look, in which nothing is listed twice. @param {Folder} folder @param {Pace} [pace] @returns {Folder} */
function listingOnce(folder, pace) {
  /** @type {Map<string, Promise<[string, File][]>>} */
  const listed = new Map();
  /** @param {string} path */
  function list(path) {
    const files = listed.get(path) ?? folder.list(path, pace);
    listed.set(path, files);
    return files;
  }
  return { ...folder, list };
}

/** @param {Workspace} plan @param {Folder} folder */
async function listAll(plan, folder) {
  const lists = await Promise.all([listSettings(plan, folder), ...(await plan.folders()).map((path) => folder.list(path))]);
  return new Map(lists.flat());
}

/**
 * The files that the settings depend on. One file stands for a folder that only has to be there.
 * @param {Workspace} plan
 * @param {Folder} folder
 * @returns {Promise<[string, File][]>}
 */
async function listSettings(plan, folder) {
  const { files, folders } = await plan.lookedFor();
  const found = await Promise.all(files.map(folder.get));
  const lists = await Promise.all(folders.map((path) => folder.list(path)));
  const present = found.flatMap((file, at) => (file ? [/** @type {[string, File]} */ ([files[at], file])] : []));
  // Source code with a data file in it must not pass for a plan folder.
  const shows = (/** @type {[string, File]} */ [path]) => path.startsWith(".") || /\.(md|jsonl)$/i.test(path);
  return [...present, ...lists.flatMap((list) => list.filter(shows).slice(0, 1))];
}
