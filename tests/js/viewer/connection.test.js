// A page under `plan serve` whose server is paused or restarted, and links from earlier runs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchChromium } from "../browser.js";
import { tempDir } from "../support.js";
import { assertAccessible } from "./checks.js";
import { files } from "./fixture.js";
import { serve } from "./server.js";
import { newPage, settled } from "./ways.js";

const browser = await launchChromium();
after(() => browser.close());

const ITEM = "#/item/WORK-001";
const ticksIn = (dir) => readFileSync(join(dir, "plan/WORK-001-a.md"), "utf8").match(/\[.\]/g).join("");

async function openTab(page, url) {
  const tab = await page.context().newPage();
  await tab.goto(url);
  await settled(tab);
  return tab;
}

async function assertSaves(page, box) {
  await page.locator(`#checkAt-${box}`).click({ delay: 100 });
  await page.getByText("Saved.", { exact: true }).waitFor();
  await settled(page);
}

test("a paused server is named, and what was clicked meanwhile goes through afterwards", async (t) => {
  const dir = tempDir(files);
  const { child, url } = await serve(t, dir);
  const page = await newPage(t, browser, url + ITEM);
  await settled(page);
  const notice = page.getByText("The server is not answering");

  child.kill("SIGSTOP");
  await page.locator("#checkAt-1").click({ delay: 100 });
  await notice.waitFor();
  await assertAccessible(page, "the notice");
  assert.equal(ticksIn(dir), "[ ][ ][ ]");
  child.kill("SIGCONT");
  await page.getByText("Saved.", { exact: true }).waitFor();
  await notice.waitFor({ state: "hidden" });
  assert.equal(ticksIn(dir), "[x][ ][ ]");

  await settled(page);
  child.kill("SIGSTOP");
  await page.getByRole("link", { name: "Board", exact: true }).click();
  await notice.waitFor();
  child.kill("SIGCONT");
  await page.locator('main[data-view="board"]').waitFor();
  await notice.waitFor({ state: "hidden" });
});

test("after a restart a page says that it only reads, until the new link is opened in any tab", async (t) => {
  const dir = tempDir(files);
  const first = await serve(t, dir);
  const page = await newPage(t, browser, first.url + ITEM);
  await settled(page);
  const second = await first.restart();
  const notice = page.getByText("was restarted");
  await notice.waitFor();
  await page.locator("#checkAt-1").waitFor({ state: "detached" });
  await assertAccessible(page, "the notice");
  await page.getByRole("checkbox").first().click({ force: true, delay: 100 });
  await page.getByText("Not saved. This page can only read.").waitFor();
  assert.equal(ticksIn(dir), "[ ][ ][ ]");

  await openTab(page, second.url);
  // The server's own answer would come only after 20 seconds.
  await notice.waitFor({ state: "hidden", timeout: 15_000 });
  await assertSaves(page, 1);
  assert.equal(ticksIn(dir), "[x][ ][ ]");
});

test("a link from an earlier run leaves the good token alone, and without one is said to be old", async (t) => {
  const dir = tempDir(files);
  const first = await serve(t, dir);
  const second = await first.restart();
  const page = await newPage(t, browser, second.url + ITEM);
  await settled(page);
  const tab = await openTab(page, first.url + ITEM);
  await assertSaves(tab, 1);
  await page.locator("#checkAt-1:checked").waitFor();
  await assertSaves(page, 2);
  assert.equal(ticksIn(dir), "[x][x][ ]");

  const stranger = await newPage(t, browser, first.url);
  await stranger.getByText("this link is from an earlier run").waitFor();
  await stranger.reload();
  await stranger.getByText("Changes need the link").waitFor();
});
