// An empty project outside the checkout, with the tarballs installed and no Rust on its PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { corpora, root, target, tempDir } from "../support.js";
import { readProject, sample } from "./packages.js";

export const isWindows = process.platform === "win32";
export const { version } = /^version = "(?<version>.*)"/m.exec(readFileSync(join(root, "Cargo.toml"), "utf8")).groups;

const libc = process.report.getReport().header.glibcVersionRuntime ? "-gnu" : "-musl";
/** The end of the names of this machine's packages. */
export const platform = `${process.platform}-${process.arch}${process.platform === "linux" ? libc : ""}`;

/** The file that `cargo xtask package` makes of @plangraph/`name`. */
export const tarball = (name) => join(target, `dist/plangraph-${name}-${version}.tgz`);

const hasRust = (folder) => ["cargo", "cargo.exe", "plan"].some((name) => existsSync(join(folder, name)));
const folders = process.env.PATH.split(delimiter).filter((folder) => !hasRust(folder));
const others = Object.entries(process.env).filter(([name]) => name.toUpperCase() !== "PATH");
export const env = { ...Object.fromEntries(others), PATH: folders.join(delimiter) };

/** Makes a project that holds `files`, and installs the packages @plangraph/`name` there. */
export function install(names, files = {}) {
  const dir = tempDir({ ...files, "package.json": '{ "type": "module" }' });
  function run(program, ...args) {
    // On Windows these two are batch files, which only a shell starts.
    const shell = isWindows && ["npm", "npx"].includes(program);
    try {
      return execFileSync(program, shell ? args.map((arg) => `"${arg}"`) : args, { cwd: dir, env, shell, encoding: "utf8" });
    } catch (error) {
      assert.fail(`${error.message}\n${error.stdout}`);
    }
  }
  run("npm", "install", "--offline", "--save-optional", "--no-audit", "--no-fund", ...names.map(tarball));
  return { dir, run, write: (name, text) => writeFileSync(join(dir, name), text) };
}

/** The sample project with both libraries. */
export const withLibraries = () => install(["node", `node-${platform}`, "web"], sample);

/** The example on a page of the manual, and the output that the page shows for it. */
export function example(page) {
  const text = readFileSync(join(root, "docs", page), "utf8");
  const [, code, output] = /```js\n(.*?)```\s*```text\n(.*?)```/s.exec(text);
  return { code, output };
}

/** A script that prints one item's context, in a workspace that is opened with `options`. */
export const printContext = (options) => `Workspace.open(${options})
  .then((plan) => plan.context({ id: "WORK-094" }))
  .then((context) => console.log(JSON.stringify(context)))`;

/** Writes the real plan to `files.json`, and gives what `printContext` prints for it from the disk. */
export function contextOfCorpus({ run, write }) {
  const corpus = join(corpora, "refrakt");
  write("files.json", JSON.stringify(readProject(corpus)));
  const dir = JSON.stringify({ dir: join(corpus, "plan") });
  write("folder.cjs", `const { Workspace } = require("@plangraph/node"); ${printContext(dir)}`);
  const printed = run(process.execPath, "folder.cjs");
  const { entity, related } = JSON.parse(printed);
  assert.equal(entity.id, "WORK-094");
  assert.ok(related.some(({ relation, body }) => relation === "source" && body.length > 1000));
  return printed;
}
