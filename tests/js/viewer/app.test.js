import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchChromium } from "../browser.js";
import { corpora, needsCorpora } from "../support.js";
import { assertAccessible, assertCopies, assertInert, hide, reachedHeading, texts } from "./checks.js";
import { backlog, CHANGE_TASKS, files, followed, linked, LOGIN_TASKS, mixed, own, SCRIPT, scripted } from "./fixture.js";
import { go, navigating, picked, readTree, served, settled } from "./ways.js";

const browser = await launchChromium();
after(() => browser.close());

const follow = (page, selector) => navigating(page, () => page.locator(selector).first().click());
const transform = (page) => page.locator(".drawing").evaluate(({ style }) => new DOMMatrix(style.transform).toJSON());

/** The whole round: search, follow a reference, use the graph, tick, and meet an outside edit twice. */
async function tour({ page, read, write }, { total, words, id, source, path }) {
  await page.getByText(`${total} items`).waitFor();
  await page.getByRole("searchbox").fill(words);
  await settled(page);
  assert.equal(new URLSearchParams(page.url().split("?")[1]).get("q"), words);
  await follow(page, "tbody a");
  assert.ok(page.url().endsWith(`#/item/${id}`), page.url());

  await follow(page, `.article a:has-text("${source}")`);
  assert.ok((await page.title()).startsWith(source));
  assert.ok((await texts(page, ".side .id")).includes(id), "the backlink");
  await navigating(page, () => page.goBack());

  await follow(page, "text=Show in the graph");
  const before = await transform(page);
  await page.getByRole("button", { name: "Zoom in" }).click();
  const zoomed = await transform(page);
  assert.ok(zoomed.a > before.a);
  await page.locator(".node[aria-current]").hover();
  const { x, y, width, height } = await page.locator(".node[aria-current]").boundingBox();
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + 60, y + height / 2, { steps: 3 });
  await page.mouse.up();
  assert.ok(Math.abs((await transform(page)).e - zoomed.e - 60) < 2, "a drag pans, and follows no link");
  await follow(page, ".node[aria-current]");

  const original = await read(path);
  await page.getByRole("checkbox").first().click();
  await page.getByText("Saved.", { exact: true }).waitFor();
  const ticked = await read(path);
  assert.equal(ticked, original.replace("- [ ]", "- [x]"));
  assert.notEqual(ticked, original);

  await write(path, ticked.replace(/^# .*/m, "# Edited outside"));
  await page.getByRole("heading", { name: "Edited outside" }).waitFor();

  await hide(page);
  await page.waitForTimeout(1000);
  const newer = ticked.replace(/^# .*/m, "# Edited again");
  await write(path, newer);
  await page.getByRole("checkbox").nth(1).click();
  await page.getByText(`Not saved. ${id} had changed`).waitFor();
  await page.getByRole("heading", { name: "Edited again" }).waitFor();
  assert.equal(await read(path), newer);
  assert.equal(await page.getByRole("checkbox").nth(1).isChecked(), false);
}

for (const [way, open] of [["served", served], ["on wasm", picked]]) {
  test(`${way}: the tour of a small plan`, async (t) => {
    await tour(await open(t, browser, files), { total: 9, words: "idle timer", id: "WORK-001", source: "SPEC-001", path: "plan/WORK-001-a.md" });
  });

  test(`${way}: the tour of the corpus`, needsCorpora, async (t) => {
    const real = readTree(join(corpora, "refrakt"));
    const path = Object.keys(real).find((path) => path.includes("/WORK-094-"));
    await tour(await open(t, browser, real), { total: 681, words: "vite plugin level 1 static", id: "WORK-094", source: "SPEC-031", path });
  });

  test(`${way}: a project's own types, statuses and parents`, async (t) => {
    const { page, read } = await open(t, browser, own);
    assert.deepEqual(await texts(page, '.panel:has(> h2:has-text("Parents")) .facts'), ["EPIC-0011/2"]);
    await go(page, "board");
    assert.deepEqual(await texts(page, ".column h2"), ["draft 0", "shaped 1", "done 1", "live 1"]);
    assert.deepEqual(await texts(page, '.column[data-stage="active"] .id'), ["WORK-002"]);
    assert.deepEqual(await texts(page, "#select-type option"), ["Work of every type", "Epic"]);
    await navigating(page, () => page.getByLabel("Type").selectOption("epic"));
    assert.deepEqual(await texts(page, ".column .id"), ["EPIC-001"]);

    await follow(page, ".column .title");
    assert.ok((await texts(page, "#select-status option")).includes("shaped"));
    assert.deepEqual(await texts(page, '.panel:has(> h2:has-text("Children")) .id'), ["WORK-001", "WORK-002"]);
    await assertAccessible(page, "a parent");
    await follow(page, "text=List its children");
    assert.deepEqual(await texts(page, "td.col-id"), ["WORK-001", "WORK-002"]);

    await go(page, "item/WORK-002");
    assert.ok(!(await texts(page, "#select-status option")).includes("shaped"));
    await page.getByLabel("Status", { exact: true }).selectOption("live");
    await page.getByRole("button", { name: "Set to live" }).click();
    await page.locator(".pg-status").getByText("live").waitFor();
    assert.match(await read("plan/WORK-002-a.md"), /status="live"/);
    await follow(page, '.panel:has(> h2:has-text("Parent")) .title');
    assert.deepEqual(await texts(page, ".rollup .meter"), ["2/2"]);

    await go(page, "problems");
    await follow(page, '.panel:has(> h2:has-text("gave no item")) a');
    assert.match(await page.title(), /^plan\/notes\.md/);
  });

  test(`${way}: tasks, requirements and further files of several formats`, async (t) => {
    const { page, read } = await open(t, browser, mixed);
    assert.deepEqual(await texts(page, '.panel:has(> h2:has-text("Ready")) .id'), ["login/1", "add-codes"]);
    await follow(page, "text=Draw the form");
    await page.getByLabel("Status", { exact: true }).selectOption("done");
    await settled(page);
    assert.equal(await read(LOGIN_TASKS), mixed[LOGIN_TASKS].replace("[ ] 1.", "[x] 1."));
    await follow(page, "text=View the file");
    assert.equal(await page.locator(".line[aria-current]").getAttribute("data-line"), "3");
    await navigating(page, () => page.goBack());

    await follow(page, '.panel:has(> h2:has-text("Cites")) .title');
    assert.match(await page.title(), /^login\/R1\.1 /);
    assert.deepEqual(await texts(page, '.panel:has(> h2:has-text("Cited by")) .id'), ["login/1"]);
    assert.equal(await page.locator("#select-status").count(), 0);
    await assertAccessible(page, "a requirement");

    await go(page, "item/login");
    await follow(page, 'a:text-is("kiro:login")');
    assert.equal(await page.locator("#select-status").count(), 0);
    await assertAccessible(page, "a spec with further files");
    await follow(page, '.article a:text-is("decided")');
    assert.match(await page.title(), /^ADR-0001 /);

    await go(page, "item/openspec:login");
    await follow(page, '.panel:has(> h2:has-text("Requirements")) .title');
    assert.match(await page.title(), /^login#Lock after 3 tries\? /);

    await go(page, "item/add-codes");
    await page.getByText("Passwords leak.").waitFor();
    assert.equal(await page.locator("#select-status").count(), 0);
    await page.getByRole("checkbox").nth(1).click();
    await settled(page);
    assert.equal(await read(CHANGE_TASKS), mixed[CHANGE_TASKS].replace("[ ] 1.2", "[x] 1.2"));
    await go(page, "problems");
    await page.getByText("No problems").waitFor();
  });

  for (const dir of ["backlog", ".backlog"]) {
    test(`${way}: a Backlog.md project in ${dir}`, async (t) => {
      const { page, read } = await open(t, browser, backlog(dir));
      assert.deepEqual(await texts(page, '.panel:has(> h2:has-text("Ready")) .id'), ["TASK-1"]);
      await go(page, "board");
      assert.deepEqual(await texts(page, ".column h2"), ["To Do (upcoming) 1", "To Do 2", "Doing 0", "Shelved 1", "To Do (retired) 1"]);
      assert.deepEqual(await texts(page, '.column[data-stage="ready"] .facts > .id'), ["TASK-1", "TASK-2"]);
      await follow(page, "text=Fax the list");
      await page.reload();
      // On wasm, a reload asks for the folder again.
      if (open === picked) await page.getByRole("button", { name: "Open a folder" }).click();
      await settled(page);
      assert.match(await page.title(), /^archive\/TASK-2 Fax/);
      assert.equal(await page.locator("#select-status").count(), 0);

      await go(page, "list");
      assert.deepEqual(await texts(page, "#select-status option"), ["Any", "To Do", "Shelved"]);
      await go(page, "graph");
      assert.equal(await page.locator('.node[data-stage="ready"] .id').textContent(), "TASK-1");

      await go(page, "item/TASK-1");
      assert.deepEqual(await texts(page, "#select-status option"), ["To Do", "Doing", "Shelved"]);
      await page.locator("#checkAt-1").click();
      await page.getByLabel("Status", { exact: true }).selectOption("Doing");
      await settled(page);
      assert.match(await read(`${dir}/tasks/task-1 - Scan.md`), /status: Doing.*- \[x\] #1 A barcode/s);
    });
  }

  test(`${way}: script text stays text`, async (t) => {
    const { page } = await open(t, browser, scripted);
    const items = ["WORK-001", "WORK-002", encodeURIComponent(SCRIPT), encodeURIComponent(`no${SCRIPT}`)].map((id) => `item/${id}`);
    for (const route of ["board", "overview", "list?q=script", "graph", "problems", "source/plan%2FWORK-001-a.md", ...items]) {
      await go(page, route);
      await assertInert(page, route);
    }
  });

  test(`${way}: quick changes in a row all arrive`, async (t) => {
    const { page, read } = await open(t, browser, files);
    await go(page, "item/WORK-001");
    await page.evaluate(() => [2, 3, 3, 3].forEach((place) => document.getElementById(`checkAt-${place}`).click()));
    await page.getByLabel("Status", { exact: true }).selectOption("review");
    await settled(page);
    assert.match(await read("plan/WORK-001-a.md"), /status="review".*- \[ \] Same\n- \[x\] Same\n- \[x\] Other/s);
    await go(page, "item/expiry");
    await page.getByLabel("Step 1 is done").click();
    await settled(page);
    assert.match(await read("docs/plans/expiry.md"), /1\. \[x\] Add it/);
  });
}

test("each view shows what the engine says", async (t) => {
  const { page } = await served(t, browser, files);
  const panel = (title) => texts(page, `.panel:has(> h2:has-text("${title}")) .facts`);
  assert.match((await texts(page, ".milestone"))[0], /First release.*1 of 6 done/);
  assert.match((await panel("Ready")).join(), /^WORK-001highv1$/);
  assert.match((await panel("In progress")).join(), /WORK-003agent-1/);
  assert.match((await panel("Blocked")).join(), /^WORK-002waits forWORK-001$/);

  await go(page, "board");
  assert.deepEqual(await texts(page, ".column h2"), ["draft 2", "ready 2", "in-progress 1", "done 1"]);
  await go(page, "list");
  await navigating(page, () => page.getByLabel("Status").selectOption("ready"));
  await follow(page, "#sort-priority");
  await follow(page, "#sort-priority");
  await page.reload();
  await settled(page);
  assert.deepEqual(await texts(page, "td.col-id"), ["WORK-002", "WORK-001"]);

  await go(page, "graph?milestone=v1");
  assert.deepEqual(await texts(page, ".node.critical .id"), ["WORK-001", "WORK-002"]);
  assert.deepEqual((await texts(page, ".node.cycle .id")).sort(), ["WORK-004", "WORK-005"]);
  assert.deepEqual(await texts(page, ".node.broken .id"), ["WORK-404"]);
  const edges = await page.locator(".edge").evaluateAll((all) => all.map((edge) => edge.classList[1]));
  assert.deepEqual(edges.sort(), ["broken", "critical", "cycle", "cycle"]);

  await follow(page, ".node.broken");
  await follow(page, "#rule-broken-ref .place");
  assert.match((await texts(page, ".line[aria-current] > code"))[0], /ref "WORK-404"/);

  await go(page, "item/WORK-001");
  await page.getByRole("button", { name: "Copy context" }).click();
  await page.getByText("Copied").waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /Add the idle timer.*Idle users are signed out/s);
});

test("prompts and next steps are copied", async (t) => {
  const { page } = await served(t, browser, followed);
  await go(page, "item/shelf");
  await assertAccessible(page, "a plan");
  await assertCopies(page);
});

test("a long list comes in pages", async (t) => {
  const item = (n) => [`plan/${n}.md`, files["plan/WORK-006-a.md"].replace("WORK-006", `WORK-${n}`)];
  const { page } = await served(t, browser, Object.fromEntries(Array.from({ length: 52 }, (_, n) => item(n + 1))));
  await go(page, "list");
  assert.equal(await page.locator("tbody tr").count(), 50);
  await follow(page, "text=Next");
  assert.deepEqual(await texts(page, "td.col-id"), ["WORK-51", "WORK-52"]);
});

test("a filter with many choices has them all once it is reached for", async (t) => {
  const tags = Array.from({ length: 40 }, (_, n) => `t${n}`);
  const tagged = files["plan/WORK-006-a.md"].replace('id="WORK-006"', `id="WORK-099" tags="${tags}"`);
  const { page } = await served(t, browser, { ...files, "plan/WORK-099.md": tagged });
  await go(page, "list");
  await page.locator("#select-tag").focus();
  await navigating(page, () => page.locator("#select-tag").selectOption("t38"));
  assert.deepEqual(await texts(page, "td.col-id"), ["WORK-099"]);
  await page.keyboard.press("ArrowDown");
  await navigating(page, () => page.keyboard.press("Enter"));
  assert.equal(await page.locator("#select-tag").inputValue(), "t39");
});

test("the keyboard alone searches, opens, ticks and moves the graph", async (t) => {
  const { page, read } = await served(t, browser, files);
  async function tabTo(selector) {
    for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
      assert.ok(presses < 30, selector);
      await page.keyboard.press("Tab");
    }
  }
  await page.keyboard.type("/idle timer");
  await settled(page);
  await page.keyboard.press("ArrowDown");
  await navigating(page, () => page.keyboard.press("Enter"));
  await tabTo("#checkAt-3");
  await page.keyboard.press("Space");
  await settled(page);
  assert.match(await read("plan/WORK-001-a.md"), /- \[x\] Other/);
  assert.equal(await page.evaluate(() => document.activeElement.id), "checkAt-3");

  await tabTo('a[href^="#/graph?id"]');
  await navigating(page, () => page.keyboard.press("Enter"));
  await tabTo("#viewport");
  const before = await transform(page);
  await page.keyboard.press("ArrowLeft");
  assert.ok((await transform(page)).e > before.e);
  await page.keyboard.press("-");
  assert.ok((await transform(page)).a < before.a);
  await tabTo('.node[href$="WORK-002"]');
  await navigating(page, () => page.keyboard.press("Enter"));
  assert.match(await page.title(), /^WORK-002/);
});

test("every view is accessible", async (t) => {
  const { page } = await served(t, browser, files);
  const items = ["WORK-005", "expiry", "WORK-404"].map((id) => `item/${id}`);
  for (const route of ["board", "overview", "list?q=the", "list?q=zebra", "graph", "requirements", "new", "edit/expiry", "problems", "source/plan%2FWORK-005-a.md?line=12", ...items]) {
    await go(page, route);
    await assertAccessible(page, route);
  }
});

test("an empty plan says how to start, and fills as files appear", async (t) => {
  const { page, write } = await served(t, browser, { "plan/README.md": "No items yet." });
  await page.getByRole("heading", { name: "There is no plan here yet" }).waitFor();
  await write("plan/v1.md", files["plan/v1.md"]);
  await page.getByText("First release").waitFor();
});

test("without the token nothing can be changed, and without the server nothing looks saved", async (t) => {
  const { page, stop, write } = await served(t, browser, files);
  await go(page, "item/WORK-001");
  assert.ok(!page.url().includes("token"));
  const storage = await page.evaluate(() => ({ ...localStorage }));
  await page.evaluate(() => localStorage.clear());
  // The page learns what it may do when it next looks, which a change makes it do at once.
  await write("plan/notes.md", "One.");
  await page.getByText("To make changes").waitFor();
  assert.deepEqual(await texts(page, ".changes, header .actions > :visible"), []);
  await page.getByRole("checkbox").first().press("Space");
  assert.equal(await page.getByRole("checkbox").first().isChecked(), false);

  await page.evaluate((items) => void Object.assign(localStorage, items), storage);
  await write("plan/notes.md", "Two.");
  await page.locator("#checkAt-1").waitFor();
  await stop();
  await page.getByText("This page may be out of date").waitFor();
  await page.locator("#checkAt-1").click();
  await page.getByText("Not saved. The server does not answer").waitFor();
  await settled(page);
  assert.equal(await page.locator(":checked.pg-box").count(), 0);
  await assertAccessible(page, "the error");
});

test("a link leads to a heading, again and after a reload, and the way back is kept", async (t) => {
  const { page } = await served(t, browser, linked);
  await go(page, "item/SPEC-001");
  await follow(page, "text=Jump");
  await reachedHeading(page);
  await page.reload();
  await reachedHeading(page);
  await page.getByRole("link", { name: "Jump" }).click();
  await reachedHeading(page);
  await navigating(page, () => page.goBack());
  assert.equal(await page.evaluate(() => scrollY), 0);
});

test("every view names an unreadable file until it is repaired", async (t) => {
  const { page, write } = await served(t, browser, linked);
  const notice = page.getByRole("region", { name: "Unreadable files" });
  await notice.getByText("plan/WORK-001-a.md").waitFor();
  await assertAccessible(page, "a view with a notice");
  await write("plan/WORK-001-a.md", files["plan/WORK-001-a.md"]);
  await notice.waitFor({ state: "hidden" });
});

test("a page that nothing happens to asks the server nothing, and still follows a change", async (t) => {
  const { page, read, write } = await served(t, browser, files);
  await go(page, "list");
  await page.waitForTimeout(1000);
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.waitForTimeout(2000);
  assert.deepEqual(asked, []);
  const path = Object.keys(files).find((name) => name.includes("WORK-"));
  await write(path, (await read(path)).replace(/^# .*/m, "# Edited outside"));
  await page.getByText("Edited outside").waitFor({ timeout: 10_000 });
});
