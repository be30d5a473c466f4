// `plan build`, in a browser. Its files are checked in tests/suite/build.rs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../browser.js";
import { planBinary, tempDir } from "../support.js";
import { assertAccessible, assertCopies, assertInert, assertSelects, reachedHeading } from "./checks.js";
import { backlog, files, followed, linked, mixed, own, scripted } from "./fixture.js";
import { host, newPage } from "./ways.js";

const browser = await launchChromium();
after(() => browser.close());

const plan = (cwd, ...args) => execFileSync(planBinary, args, { cwd, stdio: "pipe", encoding: "utf8", env: { PATH: process.env.PATH } });

function build(texts) {
  const cwd = tempDir(texts);
  plan(cwd, "build", "--out", "site");
  return join(cwd, "site/");
}

test("the pages work from disk and below any base", async (t) => {
  const site = build(files);
  for (const base of [pathToFileURL(site).href, await host(t, site)]) {
    const page = await newPage(t, browser, `${base}work/work-002.html`);
    assert.equal(await page.locator(".top").evaluate((top) => getComputedStyle(top).position), "sticky");
    await page.getByRole("searchbox").fill("idle auth");
    await page.keyboard.press("Enter");
    await page.getByText("1 of 9").waitFor();
    await page.locator("tbody a:visible").click();
    await page.locator('.article a:has-text("SPEC-001")').click();
    await page.waitForURL(`${base}spec/spec-001.html`);
    await page.locator(".article").getByText("Idle users are signed out").waitFor();
  }
});

test("an id with a slash, a colon or a hash has a page that its links reach", async (t) => {
  const base = pathToFileURL(build(mixed)).href;
  const page = await newPage(t, browser, `${base}index.html`);
  await page.getByText("Draw the form").click();
  await page.locator('.panel:has(> h2:has-text("Cites")) .title').click();
  await page.waitForURL(`${base}spec/login-r1.1.html`);
  await page.goto(`${base}spec/openspec-login.html`);
  await page.locator('.panel:has(> h2:has-text("Requirements")) .title').click();
  await page.locator(".article").getByText("login#Lock after 3 tries?").waitFor();
});

test("the pages are accessible, and script text stays text", async (t) => {
  const [plain, odd] = [build(files), build(scripted)].map((site) => pathToFileURL(site).href);
  const page = await newPage(t, browser, `${plain}index.html`);
  for (const path of ["index.html", "work/index.html", "work/work-001.html", "problems.html"]) {
    await page.goto(plain + path);
    await assertAccessible(page, path);
    await page.goto(odd + path);
    await assertInert(page, path);
  }
});

test("own types, parents and an archived task each have their place", async (t) => {
  const [declared, foreign] = [build(own), build(backlog("backlog"))].map((site) => pathToFileURL(site).href);
  const page = await newPage(t, browser, `${declared}index.html`);
  await page.getByRole("link", { name: "Epic", exact: true }).click();
  await page.getByRole("link", { name: "Sign in" }).click();
  assert.match(await page.locator(".side").textContent(), /Finished under it1\/2Children 2/);
  await assertAccessible(page, "a parent");
  await page.getByRole("link", { name: "Problems" }).click();
  await page.getByText("plan/notes.md").waitFor();

  await page.goto(`${foreign}index.html`);
  await page.getByRole("link", { name: "Task", exact: true }).click();
  assert.equal(await page.locator('tr:has-text("Fax the list") .badge').textContent(), "To Do (retired)");
  assert.deepEqual(await page.locator('tr:has([data-stage="ready"]) .id').allTextContents(), ["TASK-1", "TASK-2"]);
  await page.getByRole("link", { name: "Fax the list" }).click();
  await page.waitForURL(`${foreign}work/archive-task-2.html`);
  await page.getByRole("heading", { name: "Fax the list" }).waitFor();
});

test("a link leads to a heading, on a page that names the unreadable file", async (t) => {
  const page = await newPage(t, browser, `${pathToFileURL(build(linked)).href}spec/spec-001.html`);
  await page.locator(".banner").getByText("plan/WORK-001-a.md").waitFor();
  await assertAccessible(page, "a page with a notice");
  await page.getByRole("link", { name: "Jump" }).click();
  await reachedHeading(page);
});

test("prompts and next steps are copied, and without script there is no button", async (t) => {
  const url = `${pathToFileURL(build(followed)).href}plan/shelf.html`;
  const page = await newPage(t, browser, url);
  await assertAccessible(page, "a plan");
  await assertCopies(page);
  await assertSelects(page);

  const plain = await browser.newPage({ javaScriptEnabled: false });
  await plain.goto(url);
  assert.deepEqual([await plain.locator("button").count(), await plain.locator("button:visible").count()], [5, 0]);
});

test("an item's context is copied as the command gives it, or else selected", async (t) => {
  const site = build(files);
  const page = await newPage(t, browser, `${pathToFileURL(site).href}work/work-001.html`);
  await page.getByRole("button", { name: "Copy context for an agent" }).click();
  await page.getByRole("button", { name: "Copied context" }).waitFor();
  const markdown = plan(join(site, ".."), "context", "WORK-001");
  assert.match(markdown, /Add the idle timer.*Idle users are signed out/s);
  assert.equal((await page.evaluate(() => navigator.clipboard.readText())).trim(), markdown.trim());

  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await page.getByRole("button", { name: "context for an agent" }).click();
  assert.equal((await page.evaluate(() => getSelection().toString())).trim(), markdown.trim());
  await assertAccessible(page, "the selected context");
});

test("a milestone shows its progress, active or not, and an item what it waits for", async (t) => {
  const site = build({ ...files, "plan/v1.md": files["plan/v1.md"].replace("active", "planning") });
  const page = await newPage(t, browser, `${pathToFileURL(site).href}milestone/index.html`);
  assert.equal(await page.locator("tbody .meter").textContent(), "1/6");
  await page.getByRole("link", { name: "First release" }).click();
  assert.equal(await page.locator(".rollup").textContent(), "Finished in it1/6");
  await assertAccessible(page, "a milestone");
  await page.getByRole("link", { name: "Work", exact: true }).click();
  assert.equal(await page.locator('tr:has-text("Warn before expiry") .snippet').textContent(), "waits for WORK-001");
});

test("the results of a search survive Back and a reload, and the arrow keys move through them", async (t) => {
  const site = build(files);
  for (const base of [pathToFileURL(site).href, await host(t, site)]) {
    const page = await newPage(t, browser, `${base}work/index.html`);
    const shown = async () => [await page.getByRole("searchbox").inputValue(), await page.locator("tbody tr:visible .id").allTextContents()];
    const results = ["the", ["WORK-001", "WORK-003", "WORK-006"]];
    await page.getByRole("searchbox").pressSequentially("the");
    assert.deepEqual(await shown(), results);

    const focused = [];
    for (const key of ["ArrowDown", "ArrowUp", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"]) {
      await page.keyboard.press(key);
      focused.push(await page.evaluate(() => document.activeElement.closest("tr")?.querySelector(".id").textContent.at(-1) ?? "box"));
    }
    assert.equal(focused.join(" "), "1 box 1 3 6 6 3");
    await page.keyboard.press("Enter");
    await page.waitForURL(`${base}work/work-003.html`);
    await page.goBack();
    assert.deepEqual(await shown(), results);
    await page.reload();
    assert.deepEqual(await shown(), results);
  }
});
