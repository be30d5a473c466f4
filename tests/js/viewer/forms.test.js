// The viewer's forms and quick gestures lose nothing that was typed or written.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium } from "../browser.js";
import { assertAccessible, texts } from "./checks.js";
import { backlog, entity, files, mixed } from "./fixture.js";
import { go, served, settled } from "./ways.js";

const browser = await launchChromium();
after(() => browser.close());

const button = (page, name) => page.getByRole("button", { name, exact: true });
const refusal = (page, words) => page.locator("form .notice.error", { hasText: words }).waitFor();

async function submit(page) {
  await page.locator("form.draft .button.primary").click();
  await page.waitForSelector('main[data-view="item"]:not([aria-busy])');
}

const RICH = "plan/WORK-007-a.md";
const body = [
  "Opening.",
  "## Approach (first try)\n\nSo.\n\n### Detail\n\nFine.",
  "## Notes\n\nOne.\n\n## Notes\n\nTwo.",
  "## Acceptance Criteria\n\n- [ ] Same\n- [ ] Same\n- [x] Fast\n- [x] Small",
  '## Blocked by\n\n- {% ref "WORK-001" /%}',
].join("\n\n");
const rich = { ...files, [RICH]: entity("work", "WORK-007", 'status="ready"', "Build `audio` Rune", body) };

test("a new section replaces no other, and the form says what it cannot edit", async (t) => {
  const { page, read } = await served(t, browser, rich);
  await go(page, "edit/WORK-007");
  await page.getByText("Sections that share a heading cannot be edited here: “Notes”").waitFor();
  assert.equal(await page.getByLabel("Criterion 2").isEditable(), false);
  assert.equal(await page.getByText("Another criterion has the same words").count(), 2);
  await assertAccessible(page, "a form with parts that cannot be edited");

  await page.locator("#new-section summary").click();
  await page.getByLabel("Its text").fill("Mine.");
  const taken = { approach: "Approach (first try)", "Acceptance criteria": "Acceptance Criteria", "## Blocked by": "Blocked by", NOTES: "Notes" };
  for (const [typed, section] of Object.entries(taken)) {
    await page.getByLabel("Its heading").fill(typed);
    await button(page, "Save").click();
    await refusal(page, `There is already a section “${section}”`);
  }
  await page.getByLabel("Its heading").fill("Detail");
  await page.getByLabel("Text", { exact: true }).fill("Opening.\n\n## Design\n\nRound.");
  await button(page, "Save").click();
  await refusal(page, "“Text” cannot hold a heading. Use “Add a section”");
  assert.equal(await read(RICH), rich[RICH]);

  await page.getByLabel("Text", { exact: true }).fill("Opening.");
  await submit(page);
  assert.match(await read(RICH), /### Detail\n\nFine\..*\n## Detail\n\nMine\./s);
});

test("a title keeps its markup, and a pasted list loses its boxes", async (t) => {
  const { page, read } = await served(t, browser, rich);
  await go(page, "edit/WORK-007");
  await page.getByLabel("Title").press("End");
  await page.keyboard.type("s");
  await page.getByLabel("Add criteria").fill("- [ ] pasted\n- [x] done\n2. -1 is refused");
  await page.getByLabel("Criterion 3", { exact: true }).fill("Faster");
  await page.getByLabel("Criterion 4", { exact: true }).fill("Smaller");
  await submit(page);
  const criteria = "Faster\n- [x] Smaller\n- [ ] pasted\n- [ ] done\n- [ ] -1 is refused";
  assert.equal(await read(RICH), rich[RICH].replace("Rune", "Runes").replace("Fast\n- [x] Small", criteria));
  await page.getByText("2 reworded criteria are still ticked").waitFor();

  await go(page, "edit/expiry");
  await page.getByLabel("Title").fill("Expire `sid` *soon*");
  await submit(page);
  assert.match(await read("docs/plans/expiry.md"), /^# Plan: Expire `sid` \*soon\*$/m);
});

test("typed text stays until it is saved or cancelled", async (t) => {
  const { page, write } = await served(t, browser, files);
  await go(page, "item/WORK-003");
  await button(page, "Finish").click();
  await page.getByLabel("Resolution").fill("Half done");
  await page.keyboard.press("Escape");
  await page.reload();
  await button(page, "Finish").click();
  assert.equal(await page.getByLabel("Resolution").inputValue(), "Half done");
  await page.keyboard.press("Escape");

  await go(page, "new?parent=WORK-001");
  await page.getByLabel("Title").fill("Fresh");
  await page.getByLabel("Criteria").fill("It holds");
  await go(page, "edit/WORK-003");
  await page.getByLabel("Title").fill("Mine");
  await go(page, "board");
  await go(page, "new");
  assert.equal(await page.getByLabel("Parent").inputValue(), "WORK-001");
  await page.getByLabel("Type").selectOption("spec");
  await settled(page);
  await button(page, "Create").click();
  await refusal(page, "The type spec has no place for “Criteria”");
  assert.equal(await page.getByLabel("Criteria").inputValue(), "It holds");
  await page.getByLabel("Criteria").fill("");
  await submit(page);
  await go(page, "new");
  assert.equal(await page.getByLabel("Title").inputValue(), "");

  await go(page, "edit/WORK-003");
  assert.equal(await page.getByLabel("Title").inputValue(), "Mine");
  const path = "plan/WORK-003-a.md";
  await write(path, files[path].replace("- [ ] It works", "<<<<<<< ours\n- [ ] A\n=======\n- [ ] B\n>>>>>>> theirs"));
  await page.locator(".state.error", { hasText: "conflict" }).getByRole("link", { name: "View the file" }).waitFor();
  await write(path, files[path]);
  await button(page, "Cancel").click();
  await page.locator("#edit").click();
  assert.equal(await page.getByLabel("Title").inputValue(), "Write the help page");
});

test("two quick presses move a card two columns, and a double-click ticks nothing", async (t) => {
  const { page, read } = await served(t, browser, files);
  await go(page, "board");
  await page.locator('[data-key="WORK-004"] .title').focus();
  // The first move cannot end before the second press.
  let letThrough;
  const bothPressed = new Promise((resolve) => (letThrough = resolve));
  await page.route("**/*", (route) => bothPressed.then(() => route.continue()));
  await page.keyboard.press("Shift+ArrowRight", { delay: 60 });
  await page.keyboard.press("Shift+ArrowRight", { delay: 60 });
  letThrough();
  await page.locator('.column[data-stage="active"] [data-key="WORK-004"]').waitFor();
  assert.deepEqual(await texts(page, ".toast.error"), []);

  await go(page, "item/WORK-001");
  const criteria = page.locator(".article li:has([data-criterion])");
  await criteria.nth(0).dblclick({ delay: 60 });
  await page.evaluate(() => getSelection().removeAllRanges());
  // A single click is saved after the double one would have been, even if the page is left at once.
  await criteria.nth(2).click();
  await go(page, "list");
  await page.locator('[data-key="WORK-001"]', { hasText: "1/3" }).waitFor();
  assert.equal(await read("plan/WORK-001-a.md"), files["plan/WORK-001-a.md"].replace("[ ] Other", "[x] Other"));
});

test("a new task shows the feature that it will go to", async (t) => {
  const { page } = await served(t, browser, {
    ".specify/feature.json": '{ "feature_directory": "specs/002-b" }',
    "specs/001-a/spec.md": "# A\n",
    "specs/001-a/tasks.md": "# Tasks\n\n- [ ] T001 One\n",
    "specs/002-b/spec.md": "# B\n",
    "specs/002-b/tasks.md": "# Tasks\n\n- [ ] T001 Two\n",
  });
  await go(page, "new");
  assert.equal(await page.getByLabel("Parent").inputValue(), "002-b");
  await page.getByLabel("Parent").fill("");
  assert.equal(await page.getByLabel("Parent").evaluate((box) => box.validity.valueMissing), true);
});

test("the views agree on an item, and say nothing twice", async (t) => {
  const { page } = await served(t, browser, {
    ...files,
    "plan/BUG-001-a.md": entity("bug", "BUG-001", 'status="confirmed" severity="minor"', "Timer drifts"),
    "docs/plans/queue.md": "---\nstatus: in-progress\n---\n# Plan: Queue\n\n## Steps\n\n1. [x] One.\n2. [ ] Two.\n",
  });
  assert.deepEqual(await texts(page, '[data-key="BUG-001"] .priority'), ["minor"]);
  assert.deepEqual(await texts(page, '[data-key="queue"] .meter'), ["1/2 steps"]);

  await go(page, "edit/WORK-003");
  await page.getByLabel("Waits for").fill("timer");
  await page.getByRole("option", { name: "WORK-001" }).waitFor();
  assert.deepEqual((await texts(page, '[role="option"] .id')).sort(), ["BUG-001", "WORK-001"]);

  await page.setViewportSize({ width: 375, height: 700 });
  await go(page, "item/WORK-003");
  const [finish, remove] = [await button(page, "Finish").boundingBox(), await button(page, "Delete").boundingBox()];
  assert.equal(remove.y, finish.y);
  assert.ok(remove.x + remove.width <= 375);

  const untitled = await served(t, browser, { ...mixed, "openspec/changes/add-codes/proposal.md": "## Why\n\nPasswords leak.\n" });
  await go(untitled.page, "list");
  assert.deepEqual(await texts(untitled.page, '[data-key="add-codes"] :is(.title, .id)'), ["add-codes"]);

  const books = await served(t, browser, backlog("backlog"));
  await go(books.page, "new");
  assert.equal(await books.page.getByLabel("Type", { exact: true }).count(), 1);
});
