// The ways to run the viewer. Each takes files, and gives a page that shows them and a means to reach them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { target, tempDir } from "../support.js";
import { serve } from "./server.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };

/** The text of each Markdown file in and below a folder, by its path from there. */
export function readTree(dir) {
  const paths = readdirSync(dir, { recursive: true }).filter((path) => path.endsWith(".md"));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(dir, path), "utf8")]));
}

/** Serves a folder on loopback, below a base path, until the test ends. Gives its address. */
export async function host(t, dir) {
  const server = createServer((request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    try {
      const body = readFileSync(join(dir, /^\/some\/base\/(.*)/.exec(path)[1]));
      response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/json" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/some/base/`;
}

/** A page that fails the test on a script error, a dialog, a policy violation or a request to elsewhere. */
export async function newPage(t, browser, url) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  context.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Waits until the view is drawn and no change is under way. */
export const settled = (page) => page.waitForSelector("main[data-view]:not([aria-busy])");

/** Does something that changes the address, and waits for the view there. */
export async function navigating(page, act) {
  await page.evaluate(() => void (globalThis.moved = new Promise((resolve) => addEventListener("hashchange", resolve))));
  await act();
  await page.evaluate(() => globalThis.moved.then(() => {}));
  await settled(page);
}

/** Goes to a route, such as `item/WORK-001`. */
export const go = (page, route) => navigating(page, () => page.evaluate((to) => (location.hash = `#/${to}`), route));

const onDisk = (dir) => ({
  dir,
  tree: async () => readTree(dir),
  read: async (path) => readFileSync(join(dir, path), "utf8"),
  write: async (path, text) => writeFileSync(join(dir, path), text),
});

/** Under `plan serve`. */
export async function served(t, browser, files) {
  const dir = tempDir(files);
  const { url, stop } = await serve(t, dir);
  const page = await newPage(t, browser, url);
  await settled(page);
  return { page, stop, ...onDisk(dir) };
}

/** The first screen of the static app. */
export async function welcome(t, browser) {
  const page = await newPage(t, browser, await host(t, join(target, "dist/viewer")));
  await page.getByRole("button", { name: "Open a folder" }).waitFor();
  return page;
}

/** On wasm, with a folder that it may write. No test can answer the picker, so that gives the browser's private one. */
export async function picked(t, browser, files) {
  const page = await welcome(t, browser);
  await page.addInitScript(() => {
    globalThis.showDirectoryPicker = () => navigator.storage.getDirectory();
    globalThis.handleOf = async (path) => {
      const [name, ...folders] = path.split("/").reverse();
      let folder = await navigator.storage.getDirectory();
      for (const part of folders.reverse()) folder = await folder.getDirectoryHandle(part, { create: true });
      return folder.getFileHandle(name, { create: true });
    };
  });
  await page.reload();
  const put = (entries) =>
    page.evaluate(async (json) => {
      const write = async ([path, text]) => new Blob([text]).stream().pipeTo(await (await globalThis.handleOf(path)).createWritable());
      await Promise.all(JSON.parse(json).map(write));
    }, JSON.stringify(entries));
  await put(Object.entries(files));
  await page.getByRole("button", { name: "Open a folder" }).click();
  await settled(page);
  return {
    page,
    read: (path) => page.evaluate(async (path) => (await (await globalThis.handleOf(path)).getFile()).text(), path),
    write: (path, text) => put([[path, text]]),
    tree: async () => JSON.parse(await page.evaluate(readPrivateTree)),
  };
}

/** Runs in the page, and gives what `readTree` does, as JSON. */
async function readPrivateTree() {
  const files = {};
  async function walk(folder, prefix) {
    const entries = await Array.fromAsync(folder.values());
    const take = async (entry) => {
      if (entry.kind === "directory") await walk(entry, `${prefix}${entry.name}/`);
      else if (entry.name.endsWith(".md")) files[prefix + entry.name] = await (await entry.getFile()).text();
    };
    await Promise.all(entries.map(take));
  }
  await walk(await navigator.storage.getDirectory(), "");
  return JSON.stringify(files);
}

/** Drops a real folder or file on the first screen. */
export async function drop(page, path) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
}

/** On wasm, with a copy of a folder's files, as in a browser that gives no handles. */
export async function uploaded(t, browser, files) {
  const [page, dir] = [await welcome(t, browser), tempDir(files)];
  await page.locator("input[type=file]").setInputFiles(dir);
  await settled(page);
  return { page, ...onDisk(dir) };
}
