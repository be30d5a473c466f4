// Turns what was changed in the form of an item into one write, and a refusal into words that fit the form.

import { Refusal } from "../refusal.js";
import { listed, split } from "./draft.js";

/** @import { BatchStep, Call, EditInput, FormHeading, ShowOutput } from "../types.js" */
/** @import { Typed } from "./draft.js" */
/** @typedef {{ entity: ShowOutput, titleLine?: FormHeading }} Item */

/** A key is its group, and after a colon its name there. @param {string} key */
export const groupOf = (key) => key.split(":")[0];

/** @param {string} key */
const nameOf = (key) => key.slice(key.indexOf(":") + 1);

/** @param {Typed[]} changed @param {string} key */
const typedFor = (changed, key) => changed.find(({ part }) => part.key === key)?.value ?? "";

/** Gives nothing if there is nothing to write. @param {Call} call @param {Typed[]} changed @param {Item} item */
export async function write(call, changed, item) {
  const section = newSection(changed);
  if (section) await checkIsNew(call, item.entity, section.name);
  // Others may refer to the item by its title. Only `title` refuses for that, and `replace` would not.
  const title = typedFor(changed, "title");
  if (title && isMarkedUp(item, title)) await tryEdit(call, item.entity, { title });

  const steps = stepsFor(changed, item);
  if (!steps.length) return undefined;
  try {
    return await call("batch", { steps });
  } catch (cause) {
    const isAboutText = ["UNSAFE_EDIT", "INVALID_INPUT"].includes(Refusal.from(cause).code);
    if (isAboutText) await checkEachText(call, changed, item);
    throw cause;
  }
}

/** What an edit would do. @param {Call} call @param {ShowOutput} entity @param {Partial<EditInput>} input */
const tryEdit = (call, { id, revision }, input) => call("batch", { steps: [{ ...input, op: "edit", id, ifRevision: revision }], dryRun: true });

/** With `##` before it, a name means no subsection. @param {Typed[]} changed */
function newSection(changed) {
  const name = typedFor(changed, "newSection:name").trim().replace(/^#+(\s+|$)/, "");
  const text = typedFor(changed, "newSection:text");
  if (!name && text.trim()) throw new Refusal({ error: "the new section needs a heading", code: "INVALID_INPUT" });
  return name ? { name: `## ${name}`, text } : undefined;
}

/**
 * `setSection` replaces a section that the name means, also by an alias. So the engine is asked whether there is one.
 * @param {Call} call @param {ShowOutput} entity @param {string} name
 */
async function checkIsNew(call, entity, name) {
  /** @param {string} old */
  const refusal = (old) => new Refusal({ error: `there is already a section “${old}”`, code: "INVALID_INPUT", hint: "give the new one another heading" });
  const typed = name.slice("## ".length);
  const { repeatedSections } = await call("form", { id: entity.id });
  const repeated = repeatedSections.find((other) => other.toLowerCase() === typed.toLowerCase());
  if (repeated) throw refusal(repeated);
  // A dry run reports only a section that changes, so the text is one that no section has.
  const { steps } = await tryEdit(call, entity, { setSection: { name, text: String(Math.random()) } });
  const change = steps[0].changes.find(({ field }) => field === "section");
  if (change?.old !== "") throw refusal(change?.old ?? typed);
}

/** Tries each text alone, to name the one that is refused. @param {Call} call @param {Typed[]} changed @param {Item} item */
async function checkEachText(call, changed, item) {
  for (const typed of changed.filter(({ part }) => ["title", "section", "criterion", "newCriteria"].includes(groupOf(part.key)))) {
    const steps = stepsFor([typed], item);
    try {
      if (steps.length) await call("batch", { steps, dryRun: true });
    } catch (cause) {
      const { code, message } = Refusal.from(cause);
      const label = `“${typed.part.label}”`;
      const headingsIn = (/** @type {string} */ text) => text.match(/^ {0,3}#{1,2} /gm)?.length ?? 0;
      if (headingsIn(typed.value) > headingsIn(typed.part.value ?? "")) {
        throw new Refusal({ error: `${label} cannot hold a heading`, code, hint: "use “Add a section” for it" });
      }
      const why = message.replace(/^step \d+: /, "");
      throw new Refusal({ error: `${label} cannot be written so: ${why}`, code, hint: "reword it, or change the file in your editor" });
    }
  }
}

/** Whether the old title or the new one is more than plain text. @param {Item} item @param {string} text */
function isMarkedUp({ entity, titleLine }, text) {
  return titleLine !== undefined && (titleLine.text !== entity.title || /[`*_~[\\]/.test(text));
}

/** @param {Typed[]} changed @param {Item} item @returns {BatchStep[]} */
function stepsFor(changed, item) {
  const { entity, titleLine } = item;
  const target = { id: entity.id, ifRevision: entity.revision };
  /** @type {Record<"edit" | "update", Record<string, any>>} */
  const inputs = { edit: {}, update: {} };
  /** @param {"edit" | "update"} op @param {string} input @param {unknown[]} values */
  const add = (op, input, ...values) => values.forEach((value) => (inputs[op][input] ??= []).push(value));

  for (const { part, value } of changed) {
    const [name, old, text] = [nameOf(part.key), part.value, value.trim()];
    switch (groupOf(part.key)) {
      case "title":
        if (titleLine && text && isMarkedUp(item, text)) add("edit", "replace", { old: titleLine.prefix + titleLine.text, new: titleLine.prefix + text });
        else inputs.edit.title = text;
        break;
      case "section":
        if (name && !text) add("edit", "removeSection", `## ${name}`);
        else if (part.needsReplace && old !== undefined) add("edit", "replace", replacement(old, text));
        else add("edit", "setSection", { name: `## ${name}`, text: value });
        break;
      case "criterion":
        if (old === undefined) add("edit", "addCriterion", text);
        else if (text) add("edit", "rewordCriterion", { old, new: text });
        else add("edit", "removeCriterion", old);
        break;
      case "newCriteria":
        add("edit", "addCriterion", ...listed(text));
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
  const section = newSection(changed);
  if (section) add("edit", "setSection", section);
  return /** @type {const} */ (["edit", "update"]).flatMap((op) => (Object.keys(inputs[op]).length ? [{ op, ...target, ...inputs[op] }] : []));
}

/** `replace` takes the sign of a quote for wrapping, so the words that it looks for start after it. @param {string} old @param {string} text */
function replacement(old, text) {
  const sign = /^[>\s]*/.exec(old)?.[0] ?? "";
  return text.startsWith(sign) ? { old: old.slice(sign.length), new: text.slice(sign.length) } : { old, new: text };
}
