// The tarballs of the two libraries as a user meets them, and what all packages have in common.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { publint } from "publint";
import { needsCorpora, root, target, tempDir } from "../support.js";
import { contextOfCorpus, example, install, platform, printContext, tarball, version, withLibraries } from "./installed.js";
import { sample } from "./packages.js";

const installed = withLibraries();
const { dir: project, run, write } = installed;
const limit = { timeout: 120_000 };
const names = ["cli", `cli-${platform}`, "node", `node-${platform}`, "web"];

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

test("both packages give the same context on the corpus", { ...needsCorpora, ...limit }, () => {
  const expected = contextOfCorpus(installed);
  for (const name of ["node", "web"]) {
    write("memory.js", `import { readFileSync } from "node:fs";
      import { Workspace } from "@plangraph/${name}";
      ${printContext('{ files: JSON.parse(readFileSync("files.json", "utf8")) }')}`);
    assert.equal(run(process.execPath, "memory.js"), expected, name);
  }
});

test("strict TypeScript that uses both packages compiles, with no other types installed", () => {
  write("usage.mts", readFileSync(new URL("usage.mts", import.meta.url)));
  write("required.cts", `import plangraph = require("@plangraph/node");
    export const opened: Promise<plangraph.Workspace> = plangraph.Workspace.open({ dir: "plan" });`);
  const tsc = (...args) => run(process.execPath, join(root, "node_modules/typescript/bin/tsc"), "--strict", "--noEmit", "--lib", "ES2022", ...args);
  tsc("--module", "Node16", "usage.mts", "required.cts");
  tsc("--module", "ESNext", "--moduleResolution", "Bundler", "usage.mts");
});

test("publint has no error and no warning on any tarball", async () => {
  for (const name of names) {
    const bytes = new Uint8Array(readFileSync(tarball(name)));
    const { messages } = await publint({ pack: { tarball: bytes.buffer }, level: "warning" });
    assert.deepEqual(messages, [], name);
  }
});

test("SHA256SUMS has the checksum of each tarball and archive", () => {
  const lines = readFileSync(join(target, "dist/SHA256SUMS"), "utf8").split("\n");
  const archives = ["plan", "libplangraph"].map((name) => join(target, `dist/${name}-${version}-${platform}.tar.gz`));
  for (const path of [...archives, ...names.map(tarball)]) {
    const checksum = createHash("sha256").update(readFileSync(path)).digest("hex");
    assert.ok(lines.includes(`${checksum}  ${basename(path)}`), path);
  }
});

test("a package with compiled code has the licences of its crates, and of no others", () => {
  const read = (name, member) => execFileSync("tar", ["-xzOf", name, member], { cwd: join(target, "dist"), encoding: "utf8" });
  const inTarball = (name) => read(basename(tarball(name)), "package/THIRD-PARTY.md");
  const inArchive = (name) => read(`${name}-${version}-${platform}.tar.gz`, `${name}-${version}-${platform}/THIRD-PARTY.md`);
  const commands = [inTarball(`cli-${platform}`), inArchive("plan")];
  const libraries = [inTarball(`node-${platform}`), inTarball("web"), inArchive("libplangraph")];
  for (const notices of [...commands, ...libraries]) {
    assert.match(notices, /^- petgraph v[\d.]+, under MIT OR Apache-2.0: https:/m);
    assert.match(notices, /^## .*pulldown-cmark v.*\n\n````text\n[^`]*Permission is hereby granted/m);
    assert.doesNotMatch(notices, /^- (plan-core|proptest) /m);
    // The allocator's C library is only in the command.
    assert.equal(/^## libmimalloc-sys v.*\n\n````text\n[^`]*Microsoft/m.test(notices), commands.includes(notices));
  }
});

/** What Node says when it loads @plangraph/node in `dir`, after running `first`. */
function complaint(dir, first = "") {
  const args = ["--input-type=commonjs", "--eval", `${first}; require("@plangraph/node")`];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: dir, encoding: "utf8" });
  assert.equal(status, 1);
  return /^Error: (.*)$/m.exec(stderr)[1];
}

test("an unsupported platform is pointed to the wasm package", () => {
  const pretend = 'Object.defineProperties(process, { platform: { value: "freebsd" }, arch: { value: "x64" } })';
  const [, supported, advice] = /^@plangraph\/node has no build for freebsd-x64, only for (.*?)\. (.*)$/.exec(complaint(project, pretend));
  assert.ok(supported.split(", ").includes(platform), supported);
  assert.equal(advice, "@plangraph/web is the same engine as WebAssembly, and runs on every platform.");
});

test("a platform's package that is missing, or of another version, is named", () => {
  const { dir, write } = install(["node", `node-${platform}`]);
  const name = `@plangraph/node-${platform}`;
  write(`node_modules/${name}/package.json`, '{ "version": "0.0.1" }');
  assert.equal(complaint(dir), `@plangraph/node ${version} needs the same version of ${name}, but 0.0.1 is installed.`);
  assert.match(complaint(install(["node"]).dir), new RegExp(`needs ${name}, which is not installed.*@plangraph/web`));
});
