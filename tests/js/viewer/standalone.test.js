// What only the static app does: choosing a folder, and changes that cannot be saved.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../browser.js";
import { target, tempDir } from "../support.js";
import { assertAccessible } from "./checks.js";
import { backlog, entity, files, mixed } from "./fixture.js";
import { drop, go, newPage, picked, readTree, settled, uploaded, welcome } from "./ways.js";

const browser = await launchChromium();
after(() => browser.close());

const PATH = "plan/WORK-001-a.md";
const ticked = files[PATH].replace("[ ]", "[x]");

async function tick(page, id = "WORK-001") {
  await go(page, `item/${id}`);
  await page.locator("#checkAt-1").click();
  await settled(page);
}

/** Stands for a user who says no to the browser's question. Gives a function that says yes. */
async function forbidWriting(page) {
  const [worker] = page.workers();
  await worker.evaluate(() => {
    const { createWritable } = FileSystemFileHandle.prototype;
    FileSystemFileHandle.prototype.createWritable = function () {
      return globalThis.allowed ? createWritable.call(this) : Promise.reject(new DOMException("", "NotAllowedError"));
    };
  });
  return () => worker.evaluate(() => (globalThis.allowed = true));
}

const bannerOf = (page) => page.getByRole("region", { name: "Unsaved changes" });

/** Clicks the banner's one Download button, and gives the name and the place of the file. */
async function download(page) {
  const [file] = await Promise.all([page.waitForEvent("download"), bannerOf(page).getByRole("button", { name: "Download" }).click()]);
  return { name: file.suggestedFilename(), path: await file.path() };
}

async function checkFolder(page, dir) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByRole("button", { name: "Check the folder" }).click()]);
  await chooser.setFiles(dir);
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
  assert.match(await page.locator(".toast").textContent(), /^Changed here, but not saved\./);
  await assertAccessible(page, "the banner");
  const file = await download(page);
  assert.deepEqual([file.name, readFileSync(file.path)], ["WORK-001-a.md", utf16(ticked)]);
  assert.deepEqual(readFileSync(join(dir, PATH)), utf16(files[PATH]));
  assert.equal(await page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true }))), false);

  await page.getByRole("button", { name: "Discard" }).click();
  await page.getByRole("button", { name: "Discard them" }).click();
  await page.locator("#checkAt-1:not(:checked)").waitFor();
  await bannerOf(page).waitFor({ state: "hidden" });
  await go(page, "item/WORK-003");
  await page.getByText(/WORK-003-a.md.*not UTF-8/).waitFor();
});

test("a write that failed can be tried again, but never over a newer file", async (t) => {
  const { page, read, write } = await picked(t, browser, files);
  const allowWriting = await forbidWriting(page);
  await tick(page);
  await tick(page, "WORK-002");
  await page.getByText("2 changed files not saved. The browser was not allowed").waitFor();
  await write("plan/WORK-002-a.md", "Newer");
  await allowWriting();
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await page.getByText("1 changed file not saved. The folder's copy has changed").waitFor();
  assert.deepEqual([await read(PATH), await read("plan/WORK-002-a.md")], [ticked, "Newer"]);
});

test("Discard asks first, and a double click on it loses nothing", async (t) => {
  const { page } = await uploaded(t, browser, files);
  await go(page, "item/WORK-001");
  const before = await page.locator("#checkAt-2").boundingBox();
  await page.locator("#checkAt-1").click();
  await bannerOf(page).waitFor();
  assert.deepEqual(await page.locator("#checkAt-2").boundingBox(), before, "the banner moves nothing");

  await page.getByRole("button", { name: "Discard" }).dblclick({ delay: 100 });
  await page.getByText("1 changed file not saved").waitFor();
  await page.getByRole("button", { name: "Discard" }).press("Enter");
  await page.getByText("Discard the changes to 1 file?").waitFor();
  await assertAccessible(page, "the question");
  await page.keyboard.press("Enter");
  await page.getByText("1 changed file not saved").waitFor();
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Discard");
  assert.ok(await page.locator("#checkAt-1").isChecked());
});

test("nine changed files are one download, and the banner clears once that is unpacked", async (t) => {
  const ids = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((number) => `WORK-00${number}`);
  const nine = Object.fromEntries(ids.map((id) => [`plan/größe/${id}.md`, entity("work", id, "", "Nine", "## Acceptance Criteria\n\n- [ ] It works")]));
  const { page, dir } = await uploaded(t, browser, nine);
  for (const id of ids) await tick(page, id);
  await page.getByText("9 changed files not saved").waitFor();
  const archive = await download(page);
  assert.equal(archive.name, `${basename(dir)}-changes.zip`);

  await checkFolder(page, tempDir(nine));
  await page.getByText("and the folder that is open is").waitFor();
  await checkFolder(page, dir);
  await page.getByText("The folder still lacks 9 changes").waitFor();
  execFileSync("unzip", ["-oq", archive.path, "-d", dir], { env: { PATH: process.env.PATH, LC_ALL: "C.UTF-8" } });
  assert.deepEqual(readTree(dir), Object.fromEntries(Object.entries(nine).map(([path, text]) => [path, text.replace("[ ]", "[x]")])));
  await checkFolder(page, dir);
  await bannerOf(page).waitFor({ state: "hidden" });
  assert.equal(await page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true }))), true);
});

test("a file that is deleted without access to the folder is named, until it is gone there", async (t) => {
  const { page, dir } = await uploaded(t, browser, files);
  await go(page, "item/WORK-003");
  await page.locator("#delete").click();
  await page.locator("dialog .button.danger").click();
  await bannerOf(page).getByText("Delete plan/WORK-003-a.md.").waitFor();
  assert.equal(await bannerOf(page).getByRole("button", { name: "Download" }).count(), 0);
  rmSync(join(dir, "plan/WORK-003-a.md"));
  await checkFolder(page, dir);
  await bannerOf(page).waitFor({ state: "hidden" });
});

test("a folder that may only be read clears the banner by itself, and an older download is no conflict", async (t) => {
  const { page, read, write } = await picked(t, browser, files);
  const allowWriting = await forbidWriting(page);
  await tick(page);
  await write(PATH, readFileSync((await download(page)).path, "utf8"));
  await bannerOf(page).waitFor({ state: "hidden" });

  await page.locator("#checkAt-2").click();
  const older = readFileSync((await download(page)).path, "utf8");
  await page.locator("#checkAt-3").click();
  await settled(page);
  await write(PATH, older);
  await allowWriting();
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await bannerOf(page).waitFor({ state: "hidden" });
  assert.equal(await read(PATH), files[PATH].replaceAll("[ ]", "[x]"));
});

test("a folder without a plan is said to have none, and a plan can be started there", async (t) => {
  const dir = tempDir({ "photos/README.md": "# Holiday\n", "photos/beach.jpg": "" });
  for (const choose of [drop, (page, path) => page.locator("input[type=file]").setInputFiles(path)]) {
    const page = await welcome(t, browser);
    await choose(page, join(dir, "photos"));
    await page.getByRole("alert").getByText("There is no plan in the folder photos").waitFor();
    await assertAccessible(page, "a wrong folder");
    await page.getByRole("button", { name: "Start a plan in that folder" }).click();
    await settled(page);
    assert.match(await page.title(), /^Overview · photos/);
  }
});

test("a download that fails is explained in a user's words", async (t) => {
  const page = await welcome(t, browser);
  for (const file of ["plan.wasm", "engine/index.js", "worker.js", "layout.wasm", "shell.js"]) {
    await page.context().route(`**/${file}`, (route) => route.abort());
    await page.reload();
    if (file !== "shell.js") await page.getByRole("button", { name: "Try the example" }).click();
    if (file === "layout.wasm") await page.getByRole("link", { name: "Graph", exact: true }).click();
    await page.getByText("Check your connection and reload the page").waitFor();
    assert.doesNotMatch(await page.locator("main").textContent(), /wasm|fetch|import|option/i, file);
    await page.context().unrouteAll();
    await page.evaluate(() => history.replaceState(null, "", location.pathname));
  }
});

test("opened from a file, it says what to run instead", async (t) => {
  const page = await newPage(t, browser, pathToFileURL(join(target, "dist/viewer/index.html")).href);
  await page.getByRole("heading", { name: "This viewer cannot run from a file" }).waitFor();
  await assertAccessible(page, "the notice");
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
