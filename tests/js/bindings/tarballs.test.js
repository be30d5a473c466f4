// The two tarballs as a user meets them: installed into an empty project outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import * as vite from "vite";
import { launchChromium } from "../browser.js";
import { corpora, needsCorpora, root, target, tempDir } from "../support.js";
import { packageDir, readProject, sample } from "./packages.js";

const project = tempDir({ ...sample, "package.json": '{ "type": "module" }' });
const write = (name, text) => writeFileSync(join(project, name), text);
function run(program, ...args) {
  try {
    return execFileSync(program, args, { cwd: project, encoding: "utf8" });
  } catch (error) {
    assert.fail(`${error.message}\n${error.stdout}`);
  }
}

const { version } = JSON.parse(readFileSync(join(packageDir("web"), "package.json"), "utf8"));
const tarballs = ["node", "web"].map((name) => join(target, `dist/plangraph-${name}-${version}.tgz`));
run("npm", "install", "--offline", "--no-audit", "--no-fund", ...tarballs);

const browser = await launchChromium();
after(() => browser.close());

/** The example on a page of the manual, and the output that the page shows for it. */
function example(page) {
  const text = readFileSync(join(root, "docs", page), "utf8");
  const [, code, output] = /```js\n(.*?)```\s*```text\n(.*?)```/s.exec(text);
  return { code, output };
}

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

for (const page of ["node.md", "web.md"]) {
  test(`the example in ${page} prints what the page shows, in Node`, () => {
    const { code, output } = example(page);
    write("example.js", code);
    assert.equal(run(process.execPath, "example.js"), output);
  });
}

test("the plugin and the other example in live.md print what the page shows", limit, () => {
  const examples = [...readFileSync(join(root, "docs/live.md"), "utf8").matchAll(/```js\n(.*?)```\s*```text\n(.*?)```/gs)];
  assert.equal(examples.length, 2);
  for (const [, code, output] of examples) {
    write("example.js", code);
    const options = { cwd: tempDir(sample), encoding: "utf8", timeout: 30_000 };
    assert.equal(execFileSync(process.execPath, [join(project, "example.js")], options), output);
  }
});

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

test("both packages give the same context on the corpus", { ...needsCorpora, ...limit }, async (t) => {
  const corpus = join(corpora, "refrakt");
  write("files.json", JSON.stringify(readProject(corpus)));
  const print = (options) => `Workspace.open(${options})
    .then((plan) => plan.context({ id: "WORK-094" }))
    .then((context) => console.log(JSON.stringify(context)))`;

  const dir = JSON.stringify({ dir: join(corpus, "plan") });
  write("folder.cjs", `const { Workspace } = require("@plangraph/node"); ${print(dir)}`);
  const expected = run(process.execPath, "folder.cjs");
  const { entity, related } = JSON.parse(expected);
  assert.equal(entity.id, "WORK-094");
  assert.ok(related.some(({ relation, body }) => relation === "source" && body.length > 1000));

  for (const name of ["node", "web"]) {
    write("memory.js", `import { readFileSync } from "node:fs";
      import { Workspace } from "@plangraph/${name}";
      ${print('{ files: JSON.parse(readFileSync("files.json", "utf8")) }')}`);
    assert.equal(run(process.execPath, "memory.js"), expected, name);
  }

  writeMain(`import { Workspace } from "@plangraph/web";
    await ${print('{ files: await (await fetch("/files.json")).json() }')};`);
  assert.equal(await logOf(`${await serve(t, project)}/unbundled.html`), expected);
});

test("strict TypeScript that uses both packages compiles, with no other types installed", () => {
  write("usage.mts", readFileSync(new URL("usage.mts", import.meta.url)));
  write("required.cts", `import plangraph = require("@plangraph/node");
    export const opened: Promise<plangraph.Workspace> = plangraph.Workspace.open({ dir: "plan" });`);
  const tsc = (...args) => run(join(root, "node_modules/.bin/tsc"), "--strict", "--noEmit", "--lib", "ES2022", ...args);
  tsc("--module", "Node16", "usage.mts", "required.cts");
  tsc("--module", "ESNext", "--moduleResolution", "Bundler", "usage.mts");
});
