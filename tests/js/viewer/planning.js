// The main path: a small feature is planned from an empty project, by hand in the viewer and by the `plan` command.
//
// It needs only a few plain gestures, so that any browser's driver can run it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { planBinary, tempDir } from "../support.js";
import { readTree } from "./ways.js";

/** How long a person holds a button down. */
export const PRESS_MS = 100;

/** A project without any item. */
export const emptyProject = { "plan.toml": "", "plan/README.md": "What we plan.\n" };

/**
 * @typedef {object} Hands Each takes a CSS selector, and first waits for its element.
 * @property {(selector: string) => Promise<unknown>} press Clicks, holding the button for `PRESS_MS`.
 * @property {(selector: string, text: string) => Promise<unknown>} type Puts text in the place of what a box holds.
 * @property {(selector: string, value: string) => Promise<unknown>} choose Chooses from a drop-down.
 * @property {(selector: string, text?: string) => Promise<unknown>} see Waits until the element has this text in it.
 */

/** @returns {Hands} */
export function handsOf(page) {
  return {
    press: (selector) => page.locator(selector).first().click({ delay: PRESS_MS }),
    type: (selector, text) => page.locator(selector).fill(text),
    choose: (selector, value) => page.locator(selector).selectOption(value),
    see: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor(),
  };
}

/** The control of a form that holds the part with this key. */
export const part = (key) => `[id="part-${encodeURIComponent(key)}"]`;

const IDLE = "main:not([aria-busy])";
const SUBMIT = "form.draft .button.primary";

/** Starts on the overview of `emptyProject`. @param {Hands} hands */
export async function planFeature({ press, type, choose, see }) {
  const onItem = (text) => see(`${IDLE} .article`, text);
  async function startNew(typeName, title) {
    await press('header a[href="#/new"]');
    await choose("#part-type", typeName);
    await see(`${IDLE} #part-type:has([value="${typeName}"][selected])`);
    await type(part("title"), title);
  }
  async function complete(key, typed, id) {
    await type(part(key), typed);
    await see(`${part(key)} + ul li:first-child`, id);
    await press(`${part(key)} + ul li:first-child`);
  }

  await press(".state .button.primary");
  await type(part("title"), "Store the lists");
  await type(part("criteria"), "A list has a name\nA list keeps its order");
  await choose(part("field:priority:work"), "high");
  await press(SUBMIT);
  await onItem("WORK-001");

  await startNew("spec", "Reading lists");
  await type(part("body"), "- **R1:** A reader can share a list.");
  await press(SUBMIT);
  await onItem("SPEC-001");

  await startNew("work", "Share a list");
  await type(part("criteria"), "A link opens it\nIt can be printed");
  await complete("blockedBy", "store the", "WORK-001");
  await complete("field:source", "spec", "SPEC-001");
  await press(SUBMIT);
  await onItem("WORK-002");

  await press("#edit");
  await type(part("title"), "Share a list by a link");
  await type(part("criterion:0 A link opens it"), "A link opens it without signing in");
  await press('[aria-label="Remove Criterion 2"]');
  await type(part("newCriteria"), "A link can be withdrawn");
  await press("#new-section summary");
  await type(part("newSection:name"), "Approach");
  await type(part("newSection:text"), "Sign the link.");
  await complete("field:covers", "share", "SPEC-001#R1");
  await press(SUBMIT);
  await onItem("Sign the link.");
  await choose("#select-status", "ready");
  await see(`${IDLE} .pg-status`, "ready");

  await press('.notice a[href="#/item/WORK-001"]');
  await onItem("A list has a name");
  await press("#checkAt-1");
  await press("#checkAt-2");
  await see(`${IDLE} #checkAt-2[checked]`);
  await press("#finish");
  await type("#resolution", "Two tables.");
  await press("dialog .button.primary");
  await onItem("Two tables.");

  await startNew("bug", "A mistake");
  await press(SUBMIT);
  await onItem("BUG-001");
  await press("#delete");
  await press("dialog .button.danger");
  await see(`${IDLE} .heading`, "3 items");
  await press('header button[title="Undo deleting BUG-001"]');
  await see(`${IDLE} .heading`, "4 items");

  await press('.tabs a[href="#/overview"]');
  await see(`${IDLE} [data-key="Ready"]`, "Share a list by a link");
  await see('[data-key="Finished lately"]', "Store the lists");
}

/** Runs the command in a folder, and gives what it prints. */
export const plan = (cwd, ...args) => execFileSync(planBinary, args, { cwd, env: { PATH: process.env.PATH }, encoding: "utf8", stdio: "pipe" });

/** @param {Record<string, string>} files Each Markdown file after `planFeature`, by its path. */
export function assertAsByCommand(files) {
  const dir = tempDir(emptyProject);
  for (const args of [
    ["create", "work", "--title", "Store the lists", "--status", "ready", "--priority", "high", "--criterion", "A list has a name", "--criterion", "A list keeps its order"],
    ["create", "spec", "--title", "Reading lists", "--body=- **R1:** A reader can share a list."],
    ["create", "work", "--title", "Share a list", "--criterion", "A link opens it", "--criterion", "It can be printed", "--blocked-by", "WORK-001", "--source", "SPEC-001"],
    ["edit", "WORK-002", "--title", "Share a list by a link", "--reword-criterion", "A link opens it", "A link opens it without signing in", "--remove-criterion", "It can be printed"],
    ["edit", "WORK-002", "--add-criterion", "A link can be withdrawn", "--set-section", "Approach", "Sign the link."],
    ["update", "WORK-002", "--covers", "SPEC-001#R1", "--status", "ready"],
    ["update", "WORK-001", "--check", "has a name", "--check", "its order", "--status", "done", "--resolve", "Two tables."],
    ["create", "bug", "--title", "A mistake"],
  ]) {
    plan(dir, ...args);
  }
  assertSameFiles(files, readTree(dir));
}

/** The clock moves on between the two, so the dates and times that are not those of the `original` are not compared. */
export function assertSameFiles(actual, expected, original = {}) {
  const timeless = (files) =>
    Object.entries(files)
      .map(([path, text]) => [path, text.replace(/\d{4}-\d\d-\d\d( \d\d:\d\d)?/g, (time) => (original[path]?.includes(time) ? time : "now"))])
      .filter(([path, text]) => text !== original[path]);
  assert.deepEqual(Object.fromEntries(timeless(actual)), Object.fromEntries(timeless(expected)));
  assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort());
}
