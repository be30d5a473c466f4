// The tarball of @plangraph/web as a page meets it: as it is, and through a bundler.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import * as vite from "vite";
import { launchChromium } from "../browser.js";
import { needsCorpora, root } from "../support.js";
import { contextOfCorpus, example, printContext, withLibraries } from "./installed.js";

const installed = withLibraries();
const { dir: project, write } = installed;

const browser = await launchChromium();
after(() => browser.close());

/** Serves the files under `dir`, as any static host would. */
async function serve(t, dir) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
  const server = createServer((request, response) => {
    const path = join(dir, new URL(request.url, "http://localhost").pathname);
    try {
      const body = readFileSync(path);
      response.writeHead(200, { "content-type": types[extname(path)] ?? "text/plain" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Opens `url` in Chromium, and returns what the page logs before it logs "end". */
async function logOf(url) {
  const page = await browser.newPage();
  let log = "";
  const ended = new Promise((resolve, reject) => {
    page.on("pageerror", reject);
    page.on("console", (message) => {
      if (message.text() === "end") resolve();
      else if (message.type() === "log") log += `${message.text()}\n`;
    });
  });
  await Promise.all([page.goto(url), ended]).finally(() => page.close());
  return log;
}

const limit = { timeout: 120_000 };
const importMap = '{ "imports": { "@plangraph/web": "/node_modules/@plangraph/web/index.js" } }';
write("index.html", '<script type="module" src="/main.js"></script>');
write("unbundled.html", `<script type="importmap">${importMap}</script><script type="module" src="/main.js"></script>`);
const writeMain = (code) => write("main.js", `${code}\nconsole.log("end");`);

test("the layout example in web.md runs in Chromium, built by Vite", limit, async (t) => {
  const [, code, output] = /```js\n(import { layout }.*?)```\s*```text\n(.*?)```/s.exec(readFileSync(join(root, "docs/web.md"), "utf8"));
  writeMain(code);
  await vite.build({ root: project, configFile: false, logLevel: "warn" });
  assert.equal(await logOf(`${await serve(t, join(project, "dist"))}/index.html`), output);
});

test("the example in web.md runs in Chromium: unbundled, built by Vite and served by Vite", limit, async (t) => {
  const { code, output } = example("web.md");
  writeMain(code);
  assert.equal(await logOf(`${await serve(t, project)}/unbundled.html`), output);

  const config = { root: project, configFile: false, logLevel: "warn" };
  await vite.build(config);
  assert.equal(await logOf(`${await serve(t, join(project, "dist"))}/index.html`), output);

  const server = await vite.createServer({ ...config, server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await server.listen();
  assert.equal(await logOf(server.resolvedUrls.local[0]), output);
});

test("Chromium gives the same context on the corpus as Node", { ...needsCorpora, ...limit }, async (t) => {
  const expected = contextOfCorpus(installed);
  writeMain(`import { Workspace } from "@plangraph/web";
    await ${printContext('{ files: await (await fetch("/files.json")).json() }')};`);
  assert.equal(await logOf(`${await serve(t, project)}/unbundled.html`), expected);
});
