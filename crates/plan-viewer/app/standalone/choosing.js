// The ways in which a user gives the static app a folder, where the browser has no picker.

import { isNeverWanted, mayBeWanted } from "./folder.js";

/** @import { Choice } from "./folder.js" */

/** @returns {Promise<Choice>} */
export async function example() {
  const response = await fetch("example.json").catch(() => undefined);
  if (!response?.ok) throw new Error("the example could not be downloaded. Check your connection, and try again");
  const texts = Object.entries(await response.json());
  history.replaceState(null, "", `?example${location.hash}`);
  return { name: "Example", isExample: true, files: new Map(texts.map(([path, text]) => [path, new File([text], path)])) };
}

/** @param {HTMLInputElement} input @returns {Promise<Choice>} */
export async function fromInput(input) {
  const all = [...(input.files ?? [])];
  const name = all[0]?.webkitRelativePath.split("/")[0] ?? "";
  const kept = all.filter((file) => mayBeWanted(file.name) && !file.webkitRelativePath.split("/").some(isNeverWanted));
  return { name, files: new Map(kept.map((file) => [file.webkitRelativePath.slice(name.length + 1), file])) };
}

/** The item is only valid during the event, so both ways to it are taken at once. @param {any} item @returns {Promise<Choice>} */
export async function fromDrop(item) {
  const entry = item?.webkitGetAsEntry();
  const handle = await item?.getAsFileSystemHandle?.();
  if (handle?.kind === "directory") return { handle };
  if (!entry?.isDirectory) throw new Error("that is not a folder. Drop the folder that holds the plan");

  const files = new Map();
  const readers = [entry.createReader()];
  for (let reader; (reader = readers.pop()); ) {
    /** @type {any[]} */
    const batch = await new Promise(reader.readEntries.bind(reader));
    if (batch.length) readers.push(reader);
    for (const found of batch.filter(({ name }) => !isNeverWanted(name))) {
      if (found.isDirectory) readers.push(found.createReader());
      else if (mayBeWanted(found.name)) files.set(found.fullPath.slice(entry.fullPath.length + 1), await new Promise(found.file.bind(found)));
    }
  }
  return { name: entry.name, files };
}
