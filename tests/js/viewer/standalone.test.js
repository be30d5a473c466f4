// What only the static app does: choosing a folder, and changes that cannot be saved.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchChromium } from "../browser.js";
import { tempDir } from "../support.js";
import { assertAccessible } from "./checks.js";
import { backlog, files, mixed } from "./fixture.js";
import { drop, go, picked, settled, uploaded, welcome } from "./ways.js";

const browser = await launchChromium();
after(() => browser.close());

const PATH = "plan/WORK-001-a.md";
const ticked = files[PATH].replace("[ ]", "[x]");

async function tick(page, id = "WORK-001") {
  await go(page, `item/${id}`);
  await page.locator("#checkAt-1").click();
  await settled(page);
}

test("the example opens, and its address survives a reload", async (t) => {
  const page = await welcome(t, browser);
  await assertAccessible(page, "the first screen");
  await page.getByRole("button", { name: "Try the example" }).click();
  await settled(page);
  await go(page, "graph");
  await page.reload();
  await page.locator(".node.critical").first().waitFor();
});

test("a change that cannot be saved says so, and is offered in the file's own encoding", async (t) => {
  const utf16 = (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");
  const undecodable = Buffer.from(files["plan/WORK-003-a.md"].replace("help", "h\xE9lp"), "latin1");
  const { page, dir } = await uploaded(t, browser, { ...files, [PATH]: utf16(files[PATH]), "plan/WORK-003-a.md": undecodable });
  await tick(page);
  await page.getByText("1 changed file not saved").waitFor();
  assert.equal(await page.locator(".toast").textContent(), "Changed here, but not saved.Dismiss");
  await assertAccessible(page, "the banner");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download WORK-001-a.md").click()]);
  assert.deepEqual(readFileSync(await download.path()), utf16(ticked));
  assert.deepEqual(readFileSync(join(dir, PATH)), utf16(files[PATH]));
  assert.equal(await page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true }))), false);

  await page.getByRole("button", { name: "Discard" }).click();
  await page.locator("#checkAt-1:not(:checked)").waitFor();
  assert.ok(await page.getByText("1 changed file").isHidden());
  await go(page, "item/WORK-003");
  await page.getByText(/WORK-003-a.md.*not UTF-8/).waitFor();
});

test("a write that failed can be tried again, but never over a newer file", async (t) => {
  const { page, read, write } = await picked(t, browser, files);
  const [worker] = page.workers();
  await worker.evaluate(() => {
    const { createWritable } = FileSystemFileHandle.prototype;
    FileSystemFileHandle.prototype.createWritable = function () {
      return globalThis.allowed ? createWritable.call(this) : Promise.reject(new DOMException("", "NotAllowedError"));
    };
  });
  await tick(page);
  await tick(page, "WORK-002");
  await page.getByText("2 changed files not saved. The browser was not allowed").waitFor();
  await write("plan/WORK-002-a.md", "Newer");
  await worker.evaluate(() => (globalThis.allowed = true));
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("1 changed file not saved. The folder's copy has changed").waitFor();
  assert.deepEqual([await read(PATH), await read("plan/WORK-002-a.md")], [ticked, "Newer"]);
});

test("a dropped project obeys its settings, and is followed on disk", async (t) => {
  const dir = tempDir({ "plan.toml": 'dir = "notes"', "notes/a.md": files[PATH], "plan/v1.md": files["plan/v1.md"] });
  const page = await welcome(t, browser);
  await drop(page, dir);
  await page.getByText("1 item", { exact: true }).waitFor();
  writeFileSync(join(dir, "notes/b.md"), files["plan/WORK-003-a.md"]);
  await page.getByText("Write the help page").waitFor();
});

test("a plan folder can be dropped by itself, also where there are no handles", async (t) => {
  const page = await welcome(t, browser);
  await page.evaluate(() => delete DataTransferItem.prototype.getAsFileSystemHandle);
  await drop(page, join(tempDir(files), "plan"));
  await page.getByText("8 items").waitFor();
});

test("a backlog gets its settings, in a snapshot and when it is dropped by itself", async (t) => {
  const dir = tempDir(backlog(".backlog"));
  const pages = [(await uploaded(t, browser, backlog(".backlog"))).page];
  for (const path of [dir, join(dir, ".backlog")]) {
    const page = await welcome(t, browser);
    await page.evaluate(() => delete DataTransferItem.prototype.getAsFileSystemHandle);
    await drop(page, path);
    pages.push(page);
  }
  // Only the settings say that this status means done.
  for (const page of pages) await page.locator('.dot[data-stage="achieved"]:has-text("1 Shelved")').waitFor();
});

test("a snapshot keeps other tools' hidden folders and settings, and such a folder can be dropped by itself", async (t) => {
  const dir = tempDir(mixed);
  for (const [path, count] of [[dir, "6 items"], [join(dir, ".kiro"), "3 items"], [join(dir, "openspec"), "2 items"]]) {
    const page = await welcome(t, browser);
    await page.evaluate(() => delete DataTransferItem.prototype.getAsFileSystemHandle);
    await drop(page, path);
    await page.getByText(count, { exact: true }).waitFor();
    await go(page, "problems");
    await page.getByText("No problems").waitFor();
  }
});

test("what cannot be opened is explained, and another try works", async (t) => {
  const [page, dir] = [await welcome(t, browser), tempDir({ ...files, "plan.toml": "dir = 3" })];
  await drop(page, join(dir, PATH));
  await page.getByText("That is not a folder").waitFor();
  await drop(page, dir);
  await page.getByText("plan.toml:1:").waitFor();
  await drop(page, join(dir, "plan"));
  await page.getByText("8 items").waitFor();
});
