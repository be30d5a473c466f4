// A form for all that an item says: its title, prose, criteria, dependencies and fields. It is saved as one change.

import { h } from "../dom.js";
import { errorPage, heading, panel, standing } from "../parts.js";
import { Refusal } from "../refusal.js";
import { itemHref } from "../route.js";
import { announce } from "../writing.js";
import { blockersPart, control, draftForm, draftOf, fieldGrid, fieldPart, readOnlyPage, split } from "./draft.js";

/** @import { BatchStep, Page, Scene } from "../types.js" */
/** @import { Draft, Part, Typed } from "./draft.js" */

/** @param {Scene} scene @returns {Promise<Page>} */
export async function editor(scene) {
  if (!scene.project.writable) return readOnlyPage();
  const draft = draftOf(scene);
  let read;
  try {
    read = await readParts(scene);
  } catch (cause) {
    return withWhatWasTyped(errorPage(cause), draft);
  }
  const { entity, parts } = read;
  const gone = Object.values(draft.typed).filter(({ part }) => !parts.some(({ key }) => key === part.key));
  const all = [...parts, ...gone.map(({ part }) => ({ ...part, value: undefined }))];
  const of = (/** @type {string} */ group) => all.filter(({ key }) => groupOf(key) === group);
  const controls = (/** @type {string} */ group) => of(group).map((part) => control(scene, part));

  const criteria = [...controls("criterion"), ...controls("newCriteria")];
  const newSection = controls("newSection");
  const content = [
    controls("title"),
    controls("section"),
    newSection.length > 0 && h("details", { id: "new-section", class: "more" }, h("summary", {}, "Add a section"), newSection),
    criteria.length > 0 && h("fieldset", {}, h("legend", {}, "Criteria"), criteria),
    controls("blockedBy"),
    fieldGrid(scene, of("field")),
  ];
  const title = `Edit ${entity.id}`;
  const form = draftForm(scene, content, { label: "Save", save: () => save(scene, draft), cancel: itemHref(entity.id) });
  return {
    title,
    content: h("div", { class: "page narrow" }, heading(title, standing({ ...entity, blockers: [] })), form),
    shown: (arrived, returned) => arrived && !returned && document.getElementById("part-title")?.focus(),
  };
}

/** A key is its group, and after a colon its name there. @param {string} key */
const groupOf = (key) => key.split(":")[0];

/** @param {string} key */
const nameOf = (key) => key.slice(key.indexOf(":") + 1);

/** The item as it is now, in the parts that its format lets change. @param {Scene} scene */
async function readParts({ call, subject }) {
  // In this order: if the file changes in between, the revision is the older, and the edit is refused.
  const entity = await call("show", { id: subject });
  const { takes, fields, sections } = await call("form", { id: entity.id });
  /** @type {Part[]} */
  const parts = [];
  if (takes.includes("title")) parts.push({ key: "title", label: "Title", value: entity.title, isRequired: true });
  for (const { name, text, needsReplace } of sections) {
    parts.push({ key: `section:${name}`, label: name || "Text", kind: "prose", value: text, isRemovable: Boolean(name), needsReplace });
  }
  if (takes.includes("setSection")) {
    parts.push({ key: "newSection:name", label: "Its heading", value: "" }, { key: "newSection:text", label: "Its text", kind: "prose", value: "" });
  }
  if (takes.includes("reword")) {
    // A criterion is known by its words, since its place may shift.
    const texts = entity.criteria.map(({ text }) => text);
    texts.forEach((text, at) => {
      const twins = texts.slice(0, at).filter((other) => other === text).length;
      parts.push({ key: `criterion:${twins} ${text}`, label: `Criterion ${at + 1}`, kind: "criterion", value: text, isRemovable: true });
    });
  }
  if (takes.includes("addCriterion")) parts.push({ key: "newCriteria", label: "Add criteria", kind: "prose", value: "", hint: "One on each line" });
  if (takes.includes("blockedBy")) {
    const linked = entity.links.filter(({ kind }) => kind === "blocked-by");
    const declared = entity.dependencies.filter(({ direction }) => direction === "blocked-by");
    parts.push(blockersPart([...new Set([...declared, ...linked].map(({ id }) => id))].join(", ")));
  }
  // The status is set on the item's page, which asks about claims and resolutions.
  parts.push(...fields.filter(({ name }) => name !== "status").map(fieldPart));
  if (!parts.length) throw new Refusal({ error: `nothing of ${entity.id} can be edited here`, code: "INVALID_INPUT" });
  return { entity, parts };
}

/**
 * Writes what was typed onto the item as it is now. If someone else has changed one of the same parts, it is
 * refused once, and the form shows their words.
 * @param {Scene} scene
 * @param {Draft} draft
 */
async function save(scene, draft) {
  const { entity, parts } = await readParts(scene);
  const changed = [];
  const contested = [];
  for (const typed of Object.values(draft.typed)) {
    const now = parts.find(({ key }) => key === typed.part.key) ?? { ...typed.part, value: undefined };
    const isOurChange = ![typed.part.value, now.value ?? ""].includes(typed.value);
    if (!isOurChange) continue;
    if (now.value !== typed.part.value) contested.push(Object.assign(typed, { part: now, wasTold: true }));
    changed.push(typed);
  }
  if (contested.length) {
    const labels = contested.map(({ part }) => `“${part.label}”`).join(", ");
    throw new Refusal({ error: `someone has changed ${labels} meanwhile`, code: "CONTESTED", hint: "your text is kept; save again to put it in the place of theirs" });
  }
  const steps = stepsFor(changed, { id: entity.id, ifRevision: entity.revision });
  if (steps.length) announce(await scene.call("batch", { steps }), `editing ${entity.id}`, { travels: true });
  return itemHref(entity.id);
}

/** @param {Typed[]} changed @param {{ id: string, ifRevision: string }} target @returns {BatchStep[]} */
function stepsFor(changed, target) {
  /** @type {Record<"edit" | "update", Record<string, any>>} */
  const inputs = { edit: {}, update: {} };
  /** @param {"edit" | "update"} op @param {string} input @param {unknown[]} values */
  const add = (op, input, ...values) => values.forEach((value) => (inputs[op][input] ??= []).push(value));
  const typedFor = (/** @type {string} */ key) => changed.find(({ part }) => part.key === key)?.value ?? "";

  for (const { part, value } of changed) {
    const [name, old, text] = [nameOf(part.key), part.value, value.trim()];
    switch (groupOf(part.key)) {
      case "title":
        inputs.edit.title = text;
        break;
      case "section":
        if (name && !text) add("edit", "removeSection", `## ${name}`);
        else if (part.needsReplace && old !== undefined) add("edit", "replace", replacement(old, text));
        else add("edit", "setSection", { name: `## ${name}`, text: value });
        break;
      case "criterion":
        if (old === undefined) add("edit", "addCriterion", text);
        else if (text) add("edit", "reword", { old, new: text });
        else add("edit", "removeCriterion", old);
        break;
      case "newCriteria":
        add("edit", "addCriterion", ...split(text, "\n"));
        break;
      case "blockedBy": {
        const [before, after] = [split(old ?? "", ","), split(text, ",")];
        add("update", "blockedBy", ...after.filter((id) => !before.includes(id)));
        add("update", "unblock", ...before.filter((id) => !after.includes(id)));
        break;
      }
      case "field":
        if (text) inputs.update.attrs = { ...inputs.update.attrs, [name]: text };
        else add("update", "unset", name);
    }
  }
  const section = { name: typedFor("newSection:name").trim(), text: typedFor("newSection:text") };
  if (section.name || section.text) add("edit", "setSection", section);
  return /** @type {const} */ (["edit", "update"]).flatMap((op) => (Object.keys(inputs[op]).length ? [{ op, ...target, ...inputs[op] }] : []));
}

/** `replace` takes the sign of a quote for wrapping, so the words that it looks for start after it. @param {string} old @param {string} text */
function replacement(old, text) {
  const sign = /^[>\s]*/.exec(old)?.[0] ?? "";
  return text.startsWith(sign) ? { old: old.slice(sign.length), new: text.slice(sign.length) } : { old, new: text };
}

/** An item may be deleted or broken while it is being edited. @param {Page} page @param {Draft} draft */
function withWhatWasTyped(page, draft) {
  const rows = Object.values(draft.typed).map(({ part, value }) => h("li", { class: "row" }, h("strong", {}, part.label), h("pre", {}, value)));
  if (!rows.length) return page;
  return { ...page, content: h("div", { class: "page narrow" }, page.content, panel("What you had typed", rows, { shown: Infinity })) };
}
