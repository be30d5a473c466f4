// A form for a new item, of any type that can be made here.

import { h } from "../dom.js";
import { heading } from "../parts.js";
import { href, itemHref } from "../route.js";
import { isSameWord } from "../vocabulary.js";
import { announce } from "../writing.js";
import { blockersPart, control, draftForm, draftOf, fieldGrid, fieldPart, readOnlyPage, split, valueOf } from "./draft.js";

/** @import { FormField, Page, Scene } from "../types.js" */
/** @import { Part } from "./draft.js" */

/** By the input of `create` that each fills. @type {Record<string, Part>} */
const TEXTS = {
  title: { key: "title", label: "Title", isRequired: true },
  id: { key: "id", label: "Name", hint: "Such as v1.0", isRequired: true },
  body: { key: "body", label: "Description", kind: "prose", hint: "Markdown" },
  criteria: { key: "criteria", label: "Criteria", kind: "prose", hint: "One on each line" },
  steps: { key: "steps", label: "Steps", kind: "prose", hint: "One on each line: Do this. Why: … Verify: …" },
  blockedBy: blockersPart(""),
};

/** The address may give a type, and a first value for a field by its name or its kind. @param {Scene} scene @returns {Promise<Page>} */
export async function create(scene) {
  const { call, query, blank } = scene;
  if (!blank) return readOnlyPage();
  const draft = draftOf(scene);
  const type = draft.type ?? blank.types.find((name) => isSameWord(name, query.type ?? "")) ?? blank.types[0];
  const { takes, fields } = await call("form", { type });

  /** @param {FormField} field @returns {Part} */
  function partOf(field) {
    const asked = query[field.name] ?? query[field.kind] ?? "";
    const value = field.choices.length ? (field.choices.find((choice) => isSameWord(choice, asked)) ?? "") : asked;
    const isStatus = field.name === "status";
    // What was chosen for one type may not be among the choices of another.
    const key = `field:${field.name}${field.choices.length ? `:${type}` : ""}`;
    return { ...fieldPart({ ...field, value }), key, none: isStatus ? "Default" : undefined };
  }
  const text = (/** @type {string} */ input) => (takes.includes(input) ? valueOf(draft, TEXTS[input]).trim() : "");
  const box = (/** @type {string} */ input) => takes.includes(input) && control(scene, TEXTS[input]);

  async function save() {
    const attributes = fields.map((field) => [field.name, valueOf(draft, partOf(field)).trim()]);
    const output = await call("create", {
      type,
      title: text("title"),
      id: text("id") || undefined,
      body: text("body") || undefined,
      criteria: split(text("criteria"), "\n"),
      steps: split(text("steps"), "\n"),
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
    fieldGrid(scene, fields.map(partOf)),
  ];
  return {
    title: "New item",
    content: h("div", { class: "page narrow" }, heading("New item"), draftForm(scene, content, { label: "Create", save, cancel: draft.from ?? href("overview") })),
    shown: (arrived, returned) => arrived && !returned && document.getElementById("part-title")?.focus(),
  };
}
