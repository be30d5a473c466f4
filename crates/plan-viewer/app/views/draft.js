// What the user has typed into a form and not yet saved, and the controls that hold it.
//
// A part that they have not touched follows the plan. One that they have keeps their text, until the form is saved or
// cancelled, and remembers what it said when they began. So a save can tell whether it would overwrite someone.

import { submitOnControlEnter } from "../dialog.js";
import { h } from "../dom.js";
import { state } from "../parts.js";
import { currentEntry, keptUnder } from "../place.js";
import { Refusal } from "../refusal.js";
import { toast } from "../toast.js";
import { isSameWord } from "../vocabulary.js";
import { explain } from "../writing.js";
import { completing } from "./completion.js";

/** @import { Child } from "../dom.js" */
/** @import { FormField, Page, Scene } from "../types.js" */

/**
 * @typedef {object} Part One thing that can be typed.
 * @property {string} key
 * @property {string} label
 * @property {string} [value] What the plan says now. A part that is gone from it has none.
 * @property {string} [kind] `prose`, `criterion`, `blockers`, or the kind of a field.
 * @property {string[]} [choices]
 * @property {string} [hint]
 * @property {string} [none] What it means to make none of the choices.
 * @property {boolean} [needsReplace] As `form` says of a section.
 * @property {string} [whyFixed] Why it can only be read here.
 * @property {boolean} [isRequired]
 * @property {boolean} [isRemovable] Emptying it removes it.
 */

/**
 * @typedef {object} Typed
 * @property {string} value
 * @property {Part} part As it was when the user began, or when they were last told that it had changed.
 * @property {boolean} [wasTold]
 */

/** @typedef {{ name: string, typed: Record<string, Typed>, type?: string, query?: Scene["query"], failure?: { error: string, code: string, hint?: string } }} Draft */

const HOLDS_IDS = ["ids", "blockers", "parent", "milestone", "requirements"];
const HINTS = new Map(Object.entries({ list: "With commas", date: "YYYY-MM-DD", ids: "Ids, with commas", parent: "An id", requirements: "Ids, with commas" }));
/** A field called `type`, as Backlog.md has, must not be taken for the type of the item. */
const LABELS = new Map(Object.entries({ pr: "Pull requests", type: "Kind" }));
/** Fields that few items have. They are folded away while they are empty. */
const SELDOM = /^(supersedes|pr|no-milestone-ok|protocol|released-in|research|created|created_date|reporter|references|documentation|modified_files|ordinal)(:|$)/;

/** The drafts that are being saved. A second press must not create a second item. @type {WeakSet<Draft>} */
const sent = new WeakSet();

/** Each item has one draft, and so has the form for a new one. @param {Scene} scene @returns {Draft} */
export const draftOf = ({ project, view, subject }) => (keptUnder(project.name, view, subject).draft ??= { name: String(Math.random()), typed: {} });

/** The address from which the user came to this form. @param {Scene} scene @returns {string | undefined} */
export const originOf = ({ kept, from }) => (kept.origin ??= { from }).from;

/** @param {Draft} draft @param {Part} part */
export const valueOf = (draft, part) => draft.typed[part.key]?.value ?? part.value ?? "";

/** @param {string} text @param {string | RegExp} separator */
export const split = (text, separator) => text.split(separator).map((entry) => entry.trim()).filter(Boolean);

/** One entry for each line, without the bullet, number or box that a pasted list brings along. @param {string} text */
export function listed(text) {
  const bare = (/** @type {string} */ line) => line.replace(/^([-*+]|\d+[.)])(\s+|$)/, "").replace(/^\[[ xX]\](\s+|$)/, "");
  return split(text, "\n").map(bare).filter(Boolean);
}

export const CRITERIA_HINT = "One on each line. They start unticked";

/** @param {FormField} field @returns {Part} */
export function fieldPart({ name, kind, choices, value }) {
  const words = name.replace(/[-_]/g, " ");
  const label = kind === "parent" ? "Parent" : LABELS.get(name) ?? words.charAt(0).toUpperCase() + words.slice(1);
  return { key: `field:${name}`, label, kind, choices, value, hint: HINTS.get(kind) };
}

/** @param {string} value @returns {Part} */
export const blockersPart = (value) => ({ key: "blockedBy", label: "Waits for", kind: "blockers", value, hint: "Type an id or some words of a title" });

/** The fields side by side. @param {Scene} scene @param {Part[]} parts */
export function fieldGrid(scene, parts) {
  const isSeldom = (/** @type {Part} */ { key, value }) => !value && SELDOM.test(key.replace("field:", ""));
  const grid = (/** @type {Part[]} */ some) => some.length > 0 && h("div", { class: "grid" }, some.map((part) => control(scene, part)));
  const seldom = grid(parts.filter(isSeldom));
  return [grid(parts.filter((part) => !isSeldom(part))), seldom && h("details", { id: "more-fields", class: "more" }, h("summary", {}, "More fields"), seldom)];
}

/** @param {Scene} scene @param {Part} part */
export function control(scene, part) {
  const draft = draftOf(scene);
  const { key, label, kind = "text", choices = [] } = part;
  const typed = draft.typed[key];
  const value = valueOf(draft, part);
  const id = `part-${encodeURIComponent(key)}`;

  /** @param {string} text */
  function keep(text) {
    const entry = (draft.typed[key] ??= { part, value: text });
    entry.value = text;
  }
  const shared = {
    id,
    required: part.isRequired,
    readonly: Boolean(part.whyFixed),
    placeholder: part.isRemovable && part.value ? "This will be removed" : part.hint,
    oninput: (/** @type {{ target: HTMLInputElement }} */ { target }) => keep(target.value),
  };
  /** @type {HTMLElement} */
  let box;
  if (choices.length) {
    const known = choices.find((choice) => isSameWord(choice, value)) ?? value;
    const all = new Set(["", ...choices, known]);
    box = h("select", { ...shared, placeholder: undefined }, [...all].map((one) => h("option", { value: one, selected: one === known }, one || (part.none ?? "None"))));
  } else if (kind === "prose") {
    box = h("textarea", { ...shared, rows: Math.min(Math.max(value.split("\n").length + 1, 3), 24) }, value);
  } else if (kind === "criterion") {
    box = h("textarea", { ...shared, class: "line-of-text", rows: 1 }, value);
  } else {
    const input = h("input", { ...shared, value, autocomplete: "off" });
    box = HOLDS_IDS.includes(kind) ? completing(scene, input, kind) : input;
    if (box !== input) box.dataset.whole = `${kind} ${(typed?.part ?? part).value}`;
  }

  /** Empties it, or else puts back what the plan says. */
  function toggle() {
    const text = document.getElementById(id);
    if (!(text instanceof HTMLTextAreaElement)) return;
    text.value = text.value ? "" : (part.value ?? "");
    keep(text.value);
    scene.redraw();
  }
  const verb = value ? "Remove" : "Restore";
  const remover = part.isRemovable && Boolean(value || part.value) && h("button", { class: "quiet", type: "button", "aria-label": `${verb} ${label}`, onclick: toggle }, verb);
  const isContested = typed && (typed.wasTold || typed.part.value !== part.value);
  return h(
    "div",
    { class: kind === "criterion" ? "part criterion" : "part", "data-key": key },
    h("label", { for: id, class: kind === "criterion" && "unseen" }, label),
    box,
    remover,
    part.whyFixed && h("p", { class: "hint" }, part.whyFixed),
    isContested && h("div", { class: "notice warning" }, part.value ? ["This was changed meanwhile. The file now says:", h("pre", {}, part.value)] : "This was removed meanwhile."),
  );
}

/**
 * The frame of a form. A refusal is shown in it, and all that was typed stays.
 * @param {Scene} scene
 * @param {(Child | Child[])[]} content
 * @param {{ label: string, save: () => Promise<string>, cancel: string }} ways `save` gives the address to go to.
 */
export function draftForm(scene, content, { label, save, cancel }) {
  const draft = draftOf(scene);
  const origin = originOf(scene);
  /** The form gives way to that page, and so is not met again on the way back. @param {string} to */
  function leave(to) {
    Object.assign(draft, { typed: {}, type: undefined, query: undefined, failure: undefined });
    if (scene.kept !== currentEntry()) return;
    if (to === origin) history.back();
    else location.replace(to);
  }
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    if (sent.has(draft)) return;
    sent.add(draft);
    void scene.edit(async () => {
      try {
        leave(await save());
      } catch (cause) {
        draft.failure = Refusal.from(cause).toJSON();
        if (scene.kept !== currentEntry()) toast("error", "Not saved.", "Go back to see why. What you typed is still there.");
      }
      sent.delete(draft);
    });
  }
  const footer = h(
    "div",
    { class: "footer" },
    h("div", { role: "alert" }, draft.failure && h("p", { class: "notice error" }, h("strong", {}, "Not saved. "), explain(new Refusal(draft.failure)))),
    h(
      "div",
      { class: "actions" },
      h("button", { class: "button primary" }, label),
      h("button", { class: "button", type: "button", onclick: () => leave(cancel) }, "Cancel"),
    ),
  );
  return h("form", { class: "panel draft", "data-key": draft.name, onsubmit, onkeydown: submitOnControlEnter }, ...content, footer);
}

/** What stands in for a form without the right to write. The draft stays, for when that is back. @returns {Page} */
export function readOnlyPage() {
  const title = "This page only reads";
  return { title, content: state("empty", h("h1", {}, title), "To make changes, open the link that `plan serve` printed.") };
}
