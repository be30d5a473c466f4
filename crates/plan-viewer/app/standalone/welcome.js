// The first screen of the static app: choose a folder, drop one, or try the example.

import { h } from "../dom.js";
import { prose, sentence } from "../parts.js";
import { Refusal } from "../refusal.js";
import { example, fromDrop, fromInput } from "./choosing.js";

/** @import { Choice } from "./folder.js" */

/** @param {(choice: Choice) => Promise<void>} open Takes over the document, or rejects. */
export function welcome(open) {
  const problem = h("p", { class: "problem", role: "alert" });
  const nextStep = h("div", { class: "actions" });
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
    nextStep,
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
    nextStep.replaceChildren();
    try {
      await open(await chosen);
    } catch (cause) {
      [zone.hidden, busy.hidden, input.value] = [false, true, ""];
      zone.querySelector("button")?.focus();
      if (cause instanceof DOMException && cause.name === "AbortError") return;
      const { code, message, hint } = Refusal.from(cause);
      problem.replaceChildren(...prose([message, ...(hint ? [hint] : [])].map(sentence).join(" ")));
      if (code !== "NO_PLAN") return;
      const startHere = () => attempt(chosen.then((choice) => ({ ...choice, isForNewPlan: true })));
      nextStep.append(h("button", { class: "button", onclick: startHere }, "Start a plan in that folder"));
    }
  }
}
