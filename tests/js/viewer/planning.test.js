// Changing a plan in the viewer. The files must be those that the `plan` command writes.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchChromium } from "../browser.js";
import { corpora, needsCorpora, root, tempDir } from "../support.js";
import { assertAccessible, assertInert, hide, texts } from "./checks.js";
import { entity, files, own, SCRIPT, scripted } from "./fixture.js";
import { assertAsByCommand, assertSameFiles, emptyProject, handsOf, plan, planFeature } from "./planning.js";
import { go, picked, readTree, served, settled } from "./ways.js";

const browser = await launchChromium();
after(() => browser.close());

const button = (page, name) => page.getByRole("button", { name, exact: true });
const FIRST = "plan/WORK-001-a.md";

/** Sends the form, and waits for the item's page. */
async function submit(page) {
  await page.locator("form.draft .button.primary").click({ delay: 100 });
  await page.waitForSelector('main[data-view="item"]:not([aria-busy]), form .notice.error');
  assert.deepEqual(await texts(page, "form .notice.error"), []);
}

/** The text files of a folder, hidden ones too. */
function readAll(dir) {
  const paths = readdirSync(dir, { recursive: true }).filter((path) => /\.(md|ya?ml|jsonl?|toml)$/.test(path));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(dir, path), "utf8")]));
}

/** For each corpus, what is done in the viewer, and the commands that do the same. */
const EDITS = {
  "backlog-md": {
    async byHand(page) {
      await go(page, "edit/BACK-200");
      await page.getByLabel("Title").fill("Add a workflow integration");
      await page.getByLabel("Description", { exact: true }).fill("Shorter.\n\n- With a list");
      await page.getByLabel("Add criteria").fill("It is documented");
      await page.getByLabel("Labels").fill("cli, docs");
      await submit(page);
      await page.locator("#checkAt-1").click();
      await page.getByLabel("Status", { exact: true }).selectOption("Done");
      await page.getByLabel("Resolution").fill("Shipped.");
      await button(page, "Set to Done").click();
      await page.locator(".article").getByText("Shipped.").waitFor();
      await go(page, "new");
      await page.getByLabel("Title").fill("Follow up");
      await page.getByLabel("Waits for").fill("BACK-200");
      await submit(page);
    },
    commands: [
      ["edit", "BACK-200", "--title", "Add a workflow integration", "--set-section", "Description", "Shorter.\n\n- With a list", "--add-criterion", "It is documented"],
      ["update", "BACK-200", "--tags", "cli, docs", "--check-at", "1", "--status", "Done", "--resolve", "Shipped."],
      ["create", "task", "--title", "Follow up", "--blocked-by", "BACK-200"],
    ],
  },
  openspec: {
    async byHand(page) {
      await go(page, "item/add-change-stacking-awareness");
      assert.deepEqual(await texts(page, ".changes > *"), ["Edit", "Delete"]);
      await go(page, "edit/add-change-stacking-awareness");
      assert.equal(await page.getByLabel("Waits for").count(), 0);
      await page.getByLabel("Why", { exact: true }).fill("Changes depend on each other.");
      await page.getByLabel("Add criteria").fill("Announce it");
      await submit(page);
      await go(page, "new");
      await page.getByLabel("Title").fill("Add colours");
      await page.getByLabel("Criteria").fill("Pick them");
      await submit(page);
    },
    commands: [
      ["edit", "add-change-stacking-awareness", "--set-section", "Why", "Changes depend on each other.", "--add-criterion", "Announce it"],
      ["create", "change", "--title", "Add colours", "--criterion", "Pick them"],
    ],
  },
  "speckit-openleague": {
    async byHand(page) {
      await go(page, "item/001");
      await page.getByRole("link", { name: "Add an item under it" }).click();
      await page.getByLabel("Title").fill("Export in `lib/csv.ts` too");
      assert.equal(await page.getByLabel("Criteria").count(), 0);
      await submit(page);
      await page.locator("#edit").click();
      await page.getByLabel("Title").fill("Export in `lib/tsv.ts` too");
      await page.getByLabel("Waits for").fill("001/T002");
      await submit(page);
      await button(page, "Finish").click();
      await page.locator(".pg-status").getByText("done").waitFor();
      await go(page, "overview");
      assert.match((await texts(page, '[data-key="Finished lately"] .title'))[0], /^Export in .?lib\/tsv/);
    },
    commands: [
      ["create", "task", "--title", "Export in `lib/tsv.ts` too", "--parent", "001", "--blocked-by", "001/T002", "--status", "done"],
    ],
  },
};

for (const [way, open] of [["served", served], ["on wasm", picked]]) {
  test(`${way}: a feature is planned from an empty project`, async (t) => {
    const { page, tree } = await open(t, browser, emptyProject);
    await planFeature(handsOf(page));
    assertAsByCommand(await tree());
  });

  for (const [corpus, { byHand, commands }] of Object.entries(EDITS)) {
    test(`${way}: ${corpus} is edited as the command edits it`, needsCorpora, async (t) => {
      const original = readAll(join(corpora, corpus));
      const { page, tree } = await open(t, browser, original);
      await byHand(page);
      const dir = tempDir(original);
      commands.forEach((args) => plan(dir, ...args));
      assertSameFiles(await tree(), readTree(dir), original);
    });
  }

  test(`${way}: a stale edit keeps what was typed, and overwrites nobody unasked`, async (t) => {
    const { page, read, write } = await open(t, browser, files);
    await go(page, "edit/WORK-001");
    await page.getByLabel("Title").fill("My title");
    await page.getByLabel("Add criteria").pressSequentially("Half a sen");
    await write(FIRST, files[FIRST].replace('"high"', '"low"').replace("Add the idle timer", "Their title"));
    await page.locator("pre", { hasText: "Their title" }).waitFor();
    await page.keyboard.type("tence");
    assert.equal(await page.getByLabel("Priority").inputValue(), "low");

    await button(page, "Save").click();
    await page.getByText("Someone has changed “Title” meanwhile").waitFor();
    assert.match(await read(FIRST), /# Their title/);
    await assertAccessible(page, "a contested form");
    await go(page, "board");
    await page.goBack();
    assert.equal(await page.getByLabel("Title").inputValue(), "My title");
    await page.getByLabel("Title").press("Enter");
    await page.getByRole("heading", { name: "My title" }).waitFor();
    assert.match(await read(FIRST), /priority="low".*# My title.*- \[ \] Half a sentence/s);
  });

  test(`${way}: undo restores the bytes, unless the file has changed since`, async (t) => {
    const odd = files[FIRST].replaceAll("\n", "\r\n").trimEnd();
    const { page, read, write, tree } = await open(t, browser, { ...files, [FIRST]: odd });
    const before = await tree();
    await go(page, "item/WORK-001");
    await button(page, "Delete").click();
    await page.getByText("The references to it go too, in WORK-002.").waitFor();
    await assertAccessible(page, "the question before deleting");
    await page.locator("dialog").getByRole("button", { name: "Delete" }).click();
    await page.getByRole("heading", { name: "List" }).waitFor();
    assert.equal((await tree())[FIRST], undefined);
    await page.keyboard.press("Control+z");
    await page.getByText("Undone: deleting WORK-001.").waitFor();
    assert.deepEqual(await tree(), before);

    await go(page, "item/WORK-001");
    await page.locator("#checkAt-3").click();
    await settled(page);
    const newer = `${await read(FIRST)}\r\n`;
    await write(FIRST, newer);
    await button(page, "Undo").click();
    await page.getByText(`Not undone. ${FIRST} has changed since.`).waitFor();
    assert.equal(await read(FIRST), newer);
  });

  test(`${way}: a review's edits are accepted one by one`, async (t) => {
    const dir = tempDir(readAll(join(root, "examples")));
    plan(dir, "review", "record", "--from", "review.json");
    const { page, tree } = await open(t, browser, readAll(dir));
    await go(page, "item/queue-offline-progress");
    await assertAccessible(page, "a review");
    await button(page, "Go to the edits").click();
    await button(page, "Accept edit 2").click();
    await button(page, "Accept edit 1").click();
    await page.getByText("0 open").waitFor();
    plan(dir, "review", "apply", "queue-offline-progress", "2");
    plan(dir, "review", "apply", "queue-offline-progress", "1");
    assert.deepEqual(await tree(), readTree(dir));
  });
}

test("a card moves by dragging, by its button and by the keys", async (t) => {
  const { page, dir, read, write } = await served(t, browser, files);
  const card = (id) => page.locator(`.row[data-key="${id}"]`);
  const reached = (status, id) => page.locator(`main:not([aria-busy]) .column[data-key$=" ${status}"] [data-key="${id}"]`).waitFor();
  await go(page, "board");
  await card("WORK-001").dragTo(page.locator('.column[data-stage="active"]'));
  await reached("in-progress", "WORK-001");
  assert.equal(await read(FIRST), files[FIRST].replace('"ready"', '"in-progress"'));

  // No card is in review, so only the tray has that status.
  await card("WORK-001").hover();
  await page.mouse.down();
  await page.mouse.move(400, 500, { steps: 4 });
  await page.locator(".tray").getByText("review").hover();
  await page.locator(".tray").getByText("review").hover({ position: { x: 9, y: 9 } });
  await page.mouse.up();
  await reached("review", "WORK-001");

  await card("WORK-004").locator(".title").focus();
  await page.keyboard.press("Shift+ArrowRight");
  await reached("ready", "WORK-004");
  await page.keyboard.press("Shift+ArrowLeft");
  await reached("draft", "WORK-004");
  await button(page, "Move WORK-004").press("Enter");
  await assertAccessible(page, "the choice of a status");
  await button(page, "cancelled").press("Enter");
  await reached("cancelled", "WORK-004");
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Move WORK-004");

  // Even without a word of resolution the day is recorded, so the item is among those finished lately.
  await card("WORK-001").dragTo(page.locator('.column[data-stage="achieved"]'));
  await button(page, "Set to done").click();
  await reached("done", "WORK-001");
  assert.deepEqual(JSON.parse(plan(dir, "status", "--format", "json")).done.map(({ id }) => id), ["WORK-001"]);

  await button(page, "Move WORK-003").click();
  await hide(page);
  const theirs = files["plan/WORK-003-a.md"].replace("in-progress", "blocked");
  await write("plan/WORK-003-a.md", theirs);
  await button(page, "draft").click();
  await page.getByText("Not saved. WORK-003 had changed").waitFor();
  assert.equal(await read("plan/WORK-003-a.md"), theirs);
});

test("a refused form and a refused resolution keep their text, also over a reload or the loss of the item", async (t) => {
  const { page, dir, read, write } = await served(t, browser, files);
  await go(page, "item/WORK-001");
  await button(page, "Finish").click();
  await page.getByText("3 boxes not ticked").waitFor();
  await page.getByLabel("Resolution").fill("It ticks.");
  await write(FIRST, files[FIRST].replace("Other", "Another"));
  await button(page, "Set to done").click();
  await page.locator("dialog").getByText("It had changed").waitFor();
  await assertAccessible(page, "finishing");
  await page.getByLabel("Resolution").press("Control+Enter");
  await page.locator(".article").getByText("It ticks.").waitFor();
  assert.match(await read(FIRST), /status="done".*Another.*Completed: .*It ticks\./s);

  await go(page, "edit/WORK-003");
  await page.getByLabel("Waits for").fill("WORK-777");
  await page.getByLabel("Add criteria").fill("Worth keeping");
  await button(page, "Save").click();
  await page.locator(".notice.error", { hasText: "WORK-777" }).waitFor();
  assert.equal(await read("plan/WORK-003-a.md"), files["plan/WORK-003-a.md"]);
  await page.reload();
  assert.equal(await page.getByLabel("Add criteria").inputValue(), "Worth keeping");
  rmSync(join(dir, "plan/WORK-003-a.md"));
  await page.locator('[data-key="What you had typed"]').getByText("Worth keeping").waitFor();
});

test("the keyboard alone creates an item of the project's own type under a parent, and takes it back", async (t) => {
  const settings = `${own["plan.toml"]}fields = { area = ["web", "api"] }\n`;
  const { page, dir, read } = await served(t, browser, { ...own, "plan.toml": settings });
  await go(page, "new?type=epic");
  await page.keyboard.type("Sign out");
  await page.getByLabel("Area").press("w");
  await page.getByLabel("Parent").pressSequentially("epic-0");
  await page.getByRole("option", { name: "EPIC-001", selected: true }).waitFor();
  await assertAccessible(page, "a form with suggestions");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await page.getByText("Created EPIC-002.").waitFor();
  assert.match(await read("plan/epic/EPIC-002-sign-out.md"), /^\{% epic id="EPIC-002" (?=.*area="web")(?=.*parent="EPIC-001")/);
  await page.getByRole("heading", { name: "Sign out" }).waitFor();
  await page.keyboard.press("Control+z");
  await page.getByRole("heading", { name: "Overview" }).waitFor();
  assert.equal(existsSync(join(dir, "plan/epic")), false);
});

test("an edit changes only what was typed, beside a rule, in a quote and around nested fences", async (t) => {
  const path = "docs/plans/a.md";
  const text =
    "# Plan: A\n\n> An old quote\n> that wraps.\n\n## Context\n\nOld words.\n\n---\n\n" +
    "## Prompt\n\n```md\nOld\n\n```\nB\n\n    ## Heading\n```\n\nC\n```\n\n## Steps\n\n1. [ ] An old step.\n";
  const { page, read } = await served(t, browser, { [path]: text });
  await go(page, "edit/a");
  for (const name of ["Text", "Context", "Prompt", "Steps"]) {
    const box = page.getByLabel(name, { exact: true });
    await box.fill((await box.inputValue()).replace(/old/i, "$& and new"));
  }
  await submit(page);
  assert.equal(await read(path), text.replace(/old/gi, "$& and new"));
});

test("undo gives a UTF-16 file its bytes back", async (t) => {
  const { page, dir } = await served(t, browser, files);
  const bytes = Buffer.from(`\uFEFF${entity("bug", "BUG-001", "", "Größe")}`, "utf16le");
  writeFileSync(join(dir, "plan/BUG-001.md"), bytes);
  await go(page, "item/BUG-001");
  await button(page, "Delete").click();
  await page.locator("dialog").getByRole("button", { name: "Delete" }).click();
  await page.getByRole("heading", { name: "List" }).waitFor();
  await button(page, "Undo").click();
  await page.getByText("Undone:").waitFor();
  assert.deepEqual(readFileSync(join(dir, "plan/BUG-001.md")), bytes);
});

test("script text stays text in a form and in a question", async (t) => {
  const { page } = await served(t, browser, scripted);
  await go(page, "edit/WORK-001");
  await assertInert(page, "the form");
  await go(page, "item/WORK-001");
  await button(page, "Delete").click();
  await page.locator("dialog").getByText(SCRIPT).first().waitFor();
  assert.equal(await page.locator("dialog :is(img, script)").count(), 0);
});
