// A form for a new item, of any type that can be made here.

import { h } from "../dom.js";
import { heading, sentence } from "../parts.js";
import { Refusal } from "../refusal.js";
import { href, itemHref } from "../route.js";
import { isSameWord } from "../vocabulary.js";
import { announce } from "../writing.js";
import { blockersPart, control, CRITERIA_HINT, draftForm, draftOf, fieldGrid, fieldPart, listed, originOf, readOnlyPage, split, valueOf } from "./draft.js";

/** @import { FormField, Page, Scene } from "../types.js" */
/** @import { Draft, Part } from "./draft.js" */

/** By the input of `create` that each fills. @type {Record<string, Part>} */
const TEXTS = {
  title: { key: "title", label: "Title", isRequired: true },
  id: { key: "id", label: "Name", hint: "Such as v1.0", isRequired: true },
  body: { key: "body", label: "Description", kind: "prose", hint: "Markdown" },
  criteria: { key: "criteria", label: "Criteria", kind: "prose", hint: CRITERIA_HINT },
  steps: { key: "steps", label: "Steps", kind: "prose", hint: "One on each line: Do this. Why: … Verify: …" },
  blockedBy: blockersPart(""),
};

/** The address may give a type, and a first value for a field by its name or its kind. @param {Scene} scene @returns {Promise<Page>} */
export async function create(scene) {
  const { call, blank } = scene;
  if (!blank) return readOnlyPage();
  const draft = draftOf(scene);
  const query = queryOf(scene, draft);
  const type = draft.type ?? blank.types.find((name) => isSameWord(name, query.type ?? "")) ?? blank.types[0];
  const { takes, fields } = await call("form", { type });
  const usual = fields.some(({ kind }) => kind === "parent") ? await usualParent(scene, type) : undefined;

  /** @param {FormField} field @returns {Part} */
  function partOf(field) {
    const asked = query[field.name] ?? query[field.kind] ?? (field.kind === "parent" ? usual : undefined) ?? "";
    const value = field.choices.length ? (field.choices.find((choice) => isSameWord(choice, asked)) ?? "") : asked;
    const isStatus = field.name === "status";
    // What was chosen for one type may not be among the choices of another.
    const key = `field:${field.name}${field.choices.length ? `:${type}` : ""}`;
    return { ...fieldPart({ ...field, value }), key, none: isStatus ? "Default" : undefined, isRequired: field.kind === "parent" && Boolean(usual) };
  }
  const text = (/** @type {string} */ input) => (takes.includes(input) ? valueOf(draft, TEXTS[input]).trim() : "");
  const box = (/** @type {string} */ input) => takes.includes(input) && control(scene, TEXTS[input]);

  /** What was typed for another type, and has no place in this one. */
  function strays() {
    const keys = [...takes, ...fields.map((field) => partOf(field).key)];
    const typed = Object.values(draft.typed).filter(({ part, value }) => value.trim() && !part.choices?.length && !keys.includes(part.key));
    return typed.map(({ part }) => ({ ...part, isRequired: false }));
  }
  const noPlace = () => `the type ${type} has no place for ${strays().map(({ label }) => `“${label}”`).join(", ")}`;
  const strayAdvice = "move that text, empty its box, or choose another type";

  async function save() {
    if (strays().length) throw new Refusal({ error: noPlace(), code: "INVALID_INPUT", hint: strayAdvice });
    const attributes = fields.map((field) => [field.name, valueOf(draft, partOf(field)).trim()]);
    const output = await call("create", {
      type,
      title: text("title"),
      id: text("id") || undefined,
      body: text("body") || undefined,
      criteria: listed(text("criteria")),
      steps: listed(text("steps")),
      blockedBy: split(text("blockedBy"), ","),
      attrs: Object.fromEntries(attributes.filter(([, value]) => value)),
    });
    const newPage = itemHref(output.id);
    announce(output, `creating ${output.id}`, { headline: `Created ${output.id}.`, travels: true, newPage });
    return newPage;
  }
  /** @param {{ target: HTMLSelectElement }} event */
  function onchange({ target }) {
    draft.type = target.value;
    scene.redraw();
  }
  const types = h("select", { id: "part-type", onchange }, blank.types.map((name) => h("option", { value: name, selected: name === type }, name)));
  const content = [
    h("div", { class: "grid first" }, h("div", { class: "part" }, h("label", { for: "part-type" }, "Type"), types), box("title")),
    ["id", "body", "criteria", "steps", "blockedBy"].map(box),
    strays().length > 0 && h("p", { class: "notice warning" }, `${sentence(noPlace())} ${sentence(strayAdvice)}`),
    strays().map((part) => control(scene, part)),
    fieldGrid(scene, fields.map(partOf)),
  ];
  return {
    title: "New item",
    content: h("div", { class: "page narrow" }, heading("New item"), draftForm(scene, content, { label: "Create", save, cancel: originOf(scene) ?? href("overview") })),
    shown: (arrived, returned) => arrived && !returned && document.getElementById("part-title")?.focus(),
  };
}

/**
 * The first values. A draft that is taken up again keeps those that it began with, unless the address gives others.
 * @param {Scene} scene @param {Draft} draft
 */
function queryOf({ query }, draft) {
  const isResumed = Object.keys(query).length === 0 && Object.keys(draft.typed).length > 0;
  if (!isResumed && JSON.stringify(query) !== JSON.stringify(draft.query)) {
    draft.query = query;
    if (query.type) draft.type = undefined;
    for (const [key, { part }] of Object.entries(draft.typed)) {
      if (query[key.split(":")[1]] || query[part.kind ?? ""]) delete draft.typed[key];
    }
  }
  return draft.query ?? query;
}

/** Where a new item would go if it named no parent, as a Spec Kit task goes to the current feature. @param {Scene} scene @param {string} type */
async function usualParent({ call, kept }, type) {
  kept.usualParents ??= {};
  kept.usualParents[type] ??= (await call("create", { type, title: "Title", dryRun: true }).catch(() => undefined))?.parent ?? "";
  return /** @type {string} */ (kept.usualParents[type]);
}
