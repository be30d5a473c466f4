// A form for all that an item says: its title, prose, criteria, dependencies and fields. It is saved as one change.

import { h } from "../dom.js";
import { errorPage, heading, panel, standing } from "../parts.js";
import { Refusal } from "../refusal.js";
import { href, itemHref } from "../route.js";
import { announce } from "../writing.js";
import { blockersPart, control, CRITERIA_HINT, draftForm, draftOf, fieldGrid, fieldPart, readOnlyPage } from "./draft.js";
import { groupOf, write } from "./saving.js";

/** @import { Page, Scene } from "../types.js" */
/** @import { Draft, Part } from "./draft.js" */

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
  const { entity, parts, repeatedSections } = read;
  const fileLink = h("a", { href: href("source", { line: entity.startLine }, entity.path) }, "View the file");
  const repeated = repeatedSections.map((name) => `“${name}”`).join(", ");
  const gone = Object.values(draft.typed).filter(({ part }) => !parts.some(({ key }) => key === part.key));
  const all = [...parts, ...gone.map(({ part }) => ({ ...part, value: undefined }))];
  const of = (/** @type {string} */ group) => all.filter(({ key }) => groupOf(key) === group);
  const controls = (/** @type {string} */ group) => of(group).map((part) => control(scene, part));

  const criteria = [...controls("criterion"), ...controls("newCriteria")];
  const newSection = controls("newSection");
  const content = [
    controls("title"),
    controls("section"),
    repeated && h("p", { class: "notice warning" }, `Sections that share a heading cannot be edited here: ${repeated}. Give each its own in your editor. `, fileLink),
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

/** The item as it is now, in the parts that its format lets change. @param {Scene} scene */
async function readParts({ call, subject }) {
  // In this order: if the file changes in between, the revision is the older, and the edit is refused.
  const entity = await call("show", { id: subject });
  const paths = [entity, ...(entity.attachments ?? [])].map(({ path }) => path);
  const broken = entity.unreadable?.find(({ path }) => paths.includes(path));
  if (broken) {
    const error = `\`${broken.path}\` cannot be read: ${broken.reason}`;
    throw new Refusal({ error, code: "UNSAFE_EDIT", hint: "mend it in your editor, and this form comes back", details: { file: broken.path } });
  }
  const { takes, fields, sections, repeatedSections, heading: titleLine } = await call("form", { id: entity.id });
  /** @type {Part[]} */
  const parts = [];
  if (takes.includes("title")) parts.push({ key: "title", label: "Title", value: titleLine?.text ?? entity.title, isRequired: true });
  for (const { name, text, needsReplace } of sections) {
    parts.push({ key: `section:${name}`, label: name || "Text", kind: "prose", value: text, isRemovable: Boolean(name), needsReplace });
  }
  if (takes.includes("setSection")) {
    parts.push({ key: "newSection:name", label: "Its heading", value: "" }, { key: "newSection:text", label: "Its text", kind: "prose", value: "" });
  }
  if (takes.includes("rewordCriterion")) {
    // A criterion is known by its words, since its place may shift.
    const texts = entity.criteria.map(({ text }) => text);
    texts.forEach((text, at) => {
      const twins = texts.slice(0, at).filter((other) => other === text).length;
      const hasTwin = texts.indexOf(text) !== texts.lastIndexOf(text);
      const whyFixed = hasTwin ? "Another criterion has the same words, so this one can only be changed in your editor." : undefined;
      parts.push({ key: `criterion:${twins} ${text}`, label: `Criterion ${at + 1}`, kind: "criterion", value: text, isRemovable: !hasTwin, whyFixed });
    });
  }
  if (takes.includes("addCriterion")) parts.push({ key: "newCriteria", label: "Add criteria", kind: "prose", value: "", hint: CRITERIA_HINT });
  if (takes.includes("blockedBy")) {
    const linked = entity.links.filter(({ kind }) => kind === "blocked-by");
    const declared = entity.dependencies.filter(({ direction }) => direction === "blocked-by");
    parts.push(blockersPart([...new Set([...declared, ...linked].map(({ id }) => id))].join(", ")));
  }
  // The status is set on the item's page, which asks about claims and resolutions.
  parts.push(...fields.filter(({ name }) => name !== "status").map(fieldPart));
  if (!parts.length) throw new Refusal({ error: `nothing of ${entity.id} can be edited here`, code: "INVALID_INPUT" });
  return { entity, parts, repeatedSections, titleLine };
}

/**
 * Writes what was typed onto the item as it is now. If someone else has changed one of the same parts, it is
 * refused once, and the form shows their words.
 * @param {Scene} scene
 * @param {Draft} draft
 */
async function save(scene, draft) {
  const { entity, parts, titleLine } = await readParts(scene);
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
  const output = await write(scene.call, changed, { entity, titleLine });
  if (output) announce(output, `editing ${entity.id}`, { travels: true });
  return itemHref(entity.id);
}

/** An item may be deleted or broken while it is being edited. @param {Page} page @param {Draft} draft */
function withWhatWasTyped(page, draft) {
  const rows = Object.values(draft.typed).map(({ part, value }) => h("li", { class: "row" }, h("strong", {}, part.label), h("pre", {}, value)));
  if (!rows.length) return page;
  return { ...page, content: h("div", { class: "page narrow" }, page.content, panel("What you had typed", rows, { shown: Infinity })) };
}
