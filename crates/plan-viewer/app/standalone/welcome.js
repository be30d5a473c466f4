// The first screen of the static app: choose a folder, drop one, or try the example.

import { h } from "../dom.js";
import { prose, sentence } from "../parts.js";
import { Refusal } from "../refusal.js";
import { isNeverWanted, mayBeWanted } from "./folder.js";

/** @import { Choice } from "./folder.js" */

/** @param {(choice: Choice) => Promise<void>} open Takes over the document, or rejects. */
export function welcome(open) {
  const problem = h("p", { class: "problem", role: "alert" });
  const input = h("input", { type: "file", webkitdirectory: true, hidden: true, onchange: ({ target }) => attempt(fromInput(target)) });
  /** @type {undefined | (() => Promise<FileSystemDirectoryHandle>)} */
  const picker = Reflect.get(window, "showDirectoryPicker");
  const pick = () => (picker ? attempt(picker.call(window).then((handle) => ({ handle }))) : input.click());
  const zone = h(
    "div",
    { class: "dropzone" },
    h(
      "div",
      { class: "actions" },
      h("button", { class: "button primary", onclick: pick }, "Open a folder"),
      h("button", { class: "button", onclick: () => attempt(example()) }, "Try the example"),
    ),
    h("p", {}, "or drop a project, or its plan folder, anywhere here"),
    input,
  );
  const busy = h("div", { class: "dropzone", role: "status", hidden: true }, h("div", { class: "spinner" }), h("p", {}, "Reading the plan…"));
  const main = h(
    "main",
    { class: "welcome", ondragover: hover, ondragleave: hover, ondrop: drop },
    h("img", { src: "icon.svg", alt: "" }),
    h("h1", {}, "See your plan"),
    h("p", { class: "lead" }, "What is ready, what waits for what, and what is broken, straight from the Markdown files."),
    zone,
    busy,
    problem,
    h("p", { class: "small" }, "Nothing is uploaded. The files are read here, in your browser."),
  );
  document.body.replaceChildren(main);
  if (location.search === "?example") void attempt(example());

  /** @param {DragEvent} event */
  function hover(event) {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
  }

  /** @param {DragEvent} event */
  function drop(event) {
    hover(event);
    void attempt(fromDrop(event.dataTransfer?.items[0]));
  }

  /** @param {Promise<Choice>} chosen */
  async function attempt(chosen) {
    [zone.hidden, busy.hidden, problem.textContent] = [true, false, ""];
    try {
      await open(await chosen);
    } catch (cause) {
      [zone.hidden, busy.hidden, input.value] = [false, true, ""];
      zone.querySelector("button")?.focus();
      if (cause instanceof DOMException && cause.name === "AbortError") return;
      const { message, hint } = Refusal.from(cause);
      problem.replaceChildren(...prose([message, ...(hint ? [hint] : [])].map(sentence).join(" ")));
    }
  }
}

/** @returns {Promise<Choice>} */
async function example() {
  const response = await fetch("example.json");
  if (!response.ok) throw new Error("the example could not be loaded");
  const texts = Object.entries(await response.json());
  history.replaceState(null, "", `?example${location.hash}`);
  return { name: "Example", files: new Map(texts.map(([path, text]) => [path, new File([text], path)])) };
}

/** @param {HTMLInputElement} input @returns {Promise<Choice>} */
async function fromInput(input) {
  const all = [...(input.files ?? [])];
  const name = all[0]?.webkitRelativePath.split("/")[0] ?? "";
  const kept = all.filter((file) => mayBeWanted(file.name) && !file.webkitRelativePath.split("/").some(isNeverWanted));
  return { name, files: new Map(kept.map((file) => [file.webkitRelativePath.slice(name.length + 1), file])) };
}

/** The item is only valid during the event, so both ways to it are taken at once. @param {any} item @returns {Promise<Choice>} */
async function fromDrop(item) {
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
