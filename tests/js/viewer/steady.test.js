// The page under the user's hands: no lost click, no write that was not chosen, no lost place, and no false "ready".

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchChromium } from "../browser.js";
import { tempDir } from "../support.js";
import { assertAccessible, texts } from "./checks.js";
import { entity, files, linked, mixed, own } from "./fixture.js";
import { plan, PRESS_MS } from "./planning.js";
import { go, navigating, picked, served, settled } from "./ways.js";

const browser = await launchChromium();
after(() => browser.close());

const FIRST = "plan/WORK-001-a.md";
const follow = (page, selector) => navigating(page, () => page.locator(selector).first().click());
const work = (number, attributes, body) => [`plan/WORK-${number}-a.md`, entity("work", `WORK-${number}`, attributes, `Item ${number}`, body)];
const many = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, at) => make(101 + at)));

function git(cwd, ...args) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null" };
  execFileSync("git", ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", ...args], { cwd, env, stdio: "pipe" });
}

function commitAll(dir) {
  git(dir, "init", "-b", "main");
  git(dir, "add", ".");
  git(dir, "commit", "-m", "Plan");
}

for (const [way, open] of [["served", served], ["on wasm", picked]]) {
  test(`${way}: thirteen slow presses are all saved, while another file changes`, async (t) => {
    const [path, text] = work(101, 'status="ready"', Array.from({ length: 13 }, (_, at) => `- [ ] Box ${at}`).join("\n"));
    const { page, read, write } = await open(t, browser, { ...files, [path]: text });
    await page.setViewportSize({ width: 1280, height: 1000 });
    await go(page, "item/WORK-101");
    // The mouse goes by places on the screen, as a hand does, and waits for nothing.
    const boxes = await page.getByRole("checkbox").evaluateAll((all) => all.map((box) => box.getBoundingClientRect().toJSON()));
    for (const [at, { x, y }] of boxes.entries()) {
      await write(FIRST, files[FIRST].replace("Other", `Other ${at}`));
      await page.mouse.click(x + 8, y + 8, { delay: PRESS_MS });
      await page.waitForTimeout(2 * PRESS_MS);
    }
    await settled(page);
    assert.equal(await read(path), text.replaceAll("[ ]", "[x]"));
  });

  test(`${way}: requirements show the work that covers them`, async (t) => {
    const { page } = await open(t, browser, mixed);
    await go(page, "requirements");
    assert.deepEqual(await texts(page, '[data-key="login/R1.1"] .facts > *'), ["planned", "login/R1.1", "login/1"]);
    await assertAccessible(page, "the requirements");
    await navigating(page, () => page.getByLabel("State").selectOption("done"));
    assert.deepEqual(await texts(page, ".row .title"), ["Lock after 3 tries?"]);
  });
}

test("a redraw waits for a press to end, and keeps the selection, the folds and the focus", async (t) => {
  const { page, read, write } = await served(t, browser, { ...files, ...many(9, (number) => work(number, 'source="SPEC-001"')) });
  const path = "plan/SPEC-001-a.md";
  await go(page, "item/SPEC-001");
  await page.locator(".more summary").click();
  await page.getByText("Idle users").evaluate((text) => getSelection().selectAllChildren(text));
  await write(path, files[path].replace("Idle users", "A new opening.\n\nIdle users"));
  await page.getByText("A new opening.").waitFor();
  assert.equal(await page.evaluate(() => String(getSelection())), "Idle users are signed out.");
  assert.equal(await page.locator("details[open] > summary:focus").count(), 1);

  await go(page, "item/WORK-001");
  await page.locator("#checkAt-3").hover();
  await page.mouse.down();
  const redrawn = page.waitForResponse("**/api/render");
  const theirs = files[FIRST].replace("- [ ] Same", "- [ ] First\n- [ ] Same");
  await write(FIRST, theirs);
  await redrawn;
  await page.mouse.up();
  await page.getByText("Not saved. WORK-001 had changed").waitFor();
  assert.equal(await read(FIRST), theirs, "the box that has taken its place is not ticked");

  // The words of a criterion tick it, and that success does not hide the refusal.
  await settled(page);
  await page.locator(".article li", { hasText: "First" }).click();
  await page.getByText("Saved.", { exact: true }).waitFor();
  assert.equal(await read(FIRST), theirs.replace("[ ] First", "[x] First"));
  assert.equal(await page.locator(".toast.error").count(), 1);
  await go(page, "board");
  assert.equal(await page.locator(".toast").count(), 0);
});

test("claims and blockers show everywhere, and keys on Status write nothing until a choice", async (t) => {
  const more = Object.fromEntries([work(101, 'status="ready"'), work(102, 'status="review"')]);
  const { page, dir, read } = await served(t, browser, { ...files, ...more });
  const other = join(tempDir(), "other");
  commitAll(dir);
  git(dir, "worktree", "add", "-b", "timer", other);
  plan(other, "claim", "WORK-001", "--as", "grace");
  await page.reload();
  await settled(page);

  const status = JSON.parse(plan(dir, "status", "--format", "json"));
  const listed = (title) => texts(page, `[data-key="${title}"] .facts > .id:first-child`);
  assert.deepEqual(await listed("In progress"), status.inProgress.map(({ id }) => id));
  assert.deepEqual(await listed("To review"), ["WORK-102"]);
  for (const [title, ids] of [["Ready", ["WORK-101"]], ["Blocked", ["WORK-002"]]]) {
    assert.deepEqual(await listed(title), ids);
    await follow(page, `[data-key="${title}"] .onward`);
    assert.deepEqual(await texts(page, "td.col-id"), ids);
    await go(page, "overview");
  }
  for (const view of ["board", "list"]) {
    await go(page, view);
    assert.deepEqual(await texts(page, '[data-key="WORK-001"] :is(.badge, .standing)').then((all) => all.sort()), ["claimed", "claimed by grace"]);
    assert.deepEqual(await texts(page, '[data-key="WORK-002"] :is(.badge, .standing)').then((all) => all.sort()), ["waiting", "waits for WORK-001"]);
    await assertAccessible(page, view);
  }
  await go(page, "item/WORK-002");
  assert.deepEqual(await texts(page, ".notice"), ["Waits for WORK-001"]);
  await go(page, "item/WORK-001");
  assert.deepEqual(await texts(page, ".notice"), ["Claimed by grace on timer."]);

  const writes = [];
  page.on("request", (request) => request.url().endsWith("/api/update") && writes.push(request.postDataJSON().status));
  const list = page.getByLabel("Status", { exact: true });
  for (const key of ["ArrowUp", "ArrowDown", "ArrowDown", "Escape"]) await list.press(key);
  assert.equal(await list.inputValue(), "ready");
  for (const key of ["ArrowDown", "Enter"]) await list.press(key);
  await page.locator("dialog").getByText("grace has claimed WORK-001").waitFor();
  await page.keyboard.press("Escape");
  await settled(page);
  assert.deepEqual([writes, await list.inputValue()], [[], "ready"]);
  await list.selectOption("blocked");
  await page.getByRole("button", { name: "Set to blocked" }).click();
  await page.locator(".pg-status").getByText("blocked").waitFor();
  assert.deepEqual([writes, await read(FIRST)], [["blocked"], files[FIRST].replace('"ready"', '"blocked"')]);
});

test("typing into a filter changes nothing until Enter", async (t) => {
  const tags = ["validation", "video", "vite", "editor", "ide", "test", ...Array.from({ length: 34 }, (_, at) => `t${at}`)];
  const { page, write } = await served(t, browser, many(tags.length, (number) => work(number, `tags="${tags[number - 101]}"`)));
  await go(page, "list");
  await page.getByLabel("Tag", { exact: true }).pressSequentially("vite");
  await write(...work(199, ""));
  await page.getByText("41 items").waitFor();
  assert.ok(page.url().endsWith("#/list"), page.url());
  await navigating(page, () => page.keyboard.press("Enter"));
  assert.deepEqual(await texts(page, "td.col-id"), ["WORK-103"]);
});

test("a milestone's board has its bugs, and finds them", async (t) => {
  const { page } = await served(t, browser, { ...files, "plan/BUG-001.md": entity("bug", "BUG-001", 'status="confirmed" milestone="v1"', "It leaks") });
  await follow(page, '[aria-label="Board of v1"]');
  await page.getByText("7 items").waitFor();
  await page.getByRole("searchbox").fill("BUG-001");
  await page.getByText("1 item", { exact: true }).waitFor();
  await follow(page, "text=As a list");
  assert.deepEqual(await texts(page, "td.col-id"), ["BUG-001"]);
});

test("Back and a reload return to the place, with its folds", async (t) => {
  const { page } = await served(t, browser, { ...linked, ...many(40, (number) => work(number, 'status="ready"', '{% ref "SPEC-001" /%}')) });
  await page.setViewportSize({ width: 375, height: 600 });
  const place = () =>
    page.evaluate(() => [scrollY, document.getElementById("board")?.scrollLeft, [...document.querySelectorAll("details")].map(({ open }) => open)]);
  for (const route of ["board", "problems", "item/SPEC-001"]) {
    await go(page, route);
    await page.locator("details:not([open]) > summary").first().click();
    await page.evaluate(() => scrollTo(0, 900));
    const before = await place();
    assert.equal(before[0], 900, route);
    await go(page, "overview");
    await navigating(page, () => page.goBack());
    assert.deepEqual(await place(), before, `${route} after Back`);
    await page.reload();
    await settled(page);
    assert.deepEqual(await place(), before, `${route} after a reload`);
  }
});

test("a plan with only a draft, only a broken file or nothing says what to do", async (t) => {
  const { page, write } = await served(t, browser, { "plan/README.md": "No items yet." });
  await go(page, "problems");
  await page.getByRole("heading", { name: "Nothing was checked" }).waitFor();
  await go(page, "overview");
  await write(FIRST, linked[FIRST]);
  await page.getByRole("heading", { name: "No item could be read" }).waitFor();
  await page.locator("main").getByText(FIRST).waitFor();
  await assertAccessible(page, "only a broken file");
  await write(FIRST, entity("work", "WORK-001", "", "A draft"));
  await follow(page, '[data-key="Ready"] a:text("1 upcoming item")');
  assert.deepEqual(await texts(page, "td.col-id"), ["WORK-001"]);
});

test("a file in conflict is shown as it is, and a path keeps its case", async (t) => {
  const { page, write } = await served(t, browser, files);
  await go(page, "edit/WORK-001");
  await page.getByLabel("Title").fill("Mine");
  await write(FIRST, files[FIRST].replace("- [ ] Other", "<<<<<<< ours\n- [ ] A\n=======\n- [ ] B\n>>>>>>> theirs"));
  await page.getByText("What you had typed").waitFor();
  await go(page, "item/WORK-001");
  await page.getByText("Mend this file").waitFor();
  assert.ok((await texts(page, ".line > code")).includes("======="));
  assert.equal(await page.getByRole("checkbox").count(), 0);
  await assertAccessible(page, "a conflict");

  const messages = ["plan/a.md:3: it is broken", "add-codes has no tasks", "login is a spec", "there is no view", "the file is gone"];
  const shown = await page.evaluate(async (all) => all.map((await import("./parts.js")).sentence), messages);
  assert.deepEqual(shown.map((text) => text[0]), ["p", "a", "l", "T", "T"]);
});

test("a list shows its last page for any later one, and the arrows go through its results", async (t) => {
  const { page } = await served(t, browser, many(52, (number) => work(number, "")));
  await go(page, "list?page=99");
  await page.getByText("Page 2 of 2").waitFor();
  assert.deepEqual(await texts(page, "td.col-id"), ["WORK-151", "WORK-152"]);
  await page.keyboard.type("/WORK-10");
  await page.keyboard.press("ArrowDown");
  await page.locator('[data-key="WORK-101"] .title:focus').waitFor();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
  assert.deepEqual(await texts(page, ":focus"), ["Item 102"]);
});

test("children stand under their parents", async (t) => {
  const more = Object.fromEntries([work(101, 'parent="WORK-001"'), work(102, 'parent="WORK-103"'), work(103, 'parent="WORK-102"')]);
  const { page } = await served(t, browser, { ...own, ...more });
  const rows = () => page.locator("tbody tr").evaluateAll((all) => all.map(({ dataset }) => "-".repeat(dataset.depth ?? 0) + dataset.key));
  await go(page, "list");
  assert.deepEqual(await rows(), ["EPIC-001", "-WORK-001", "--WORK-101", "-WORK-002", "WORK-102", "-WORK-103"]);
  await assertAccessible(page, "nested rows");
  await follow(page, "#nest");
  assert.deepEqual(await rows(), ["EPIC-001", "WORK-001", "WORK-002", "WORK-101", "WORK-102", "WORK-103"]);
});

test("drift is among the problems where there is git", async (t) => {
  const [path, text] = work(101, 'status="ready"', "Trim `src/old.rs`.");
  const { page, dir } = await served(t, browser, { [path]: text, "src/old.rs": "fn trim() {}\n" });
  await go(page, "problems");
  await page.getByText("Not checked: the project is not in a git repository").waitFor();
  commitAll(dir);
  git(dir, "mv", "src/old.rs", "src/new.rs");
  git(dir, "commit", "-m", "Rename");
  await go(page, "overview");
  await go(page, "problems");
  await page.locator(".row", { hasText: /path-moved.*src\/new\.rs/ }).waitFor();
  await assertAccessible(page, "drift");
  await follow(page, '[data-key="Drift from the repository"] .place');
  assert.match((await texts(page, ".line[aria-current] > code"))[0], /src\/old\.rs/);
});

test("at 375 px the Tab key goes down the page", async (t) => {
  const { page } = await served(t, browser, files);
  await page.setViewportSize({ width: 375, height: 800 });
  for (const route of ["item/WORK-002", "list", "edit/WORK-002"]) {
    await go(page, route);
    const stops = await page.locator(":is(a, button, input, select, textarea, summary):visible:not(.skip, .footer *)").evaluateAll((all) =>
      all.map((stop) => ({ name: stop.outerHTML.slice(0, 80), ...stop.getBoundingClientRect().toJSON() })),
    );
    const leaps = stops.filter((stop, at) => at > 0 && stop.bottom <= stops[at - 1].top);
    assert.deepEqual(leaps.map(({ name }) => name), [], route);
  }
  await go(page, "list");
  assert.equal(await page.locator("thead tr").evaluate((row) => getComputedStyle(row, "::before").content), '"Sort by"');
});
