// The packed extension, as far as that can be checked without VS Code.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { target } from "../support.js";

const folder = join(target, "dist/vscode");
const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

test("the bundle needs nothing but Node and VS Code, and is in the package", () => {
  const required = [...readFileSync(join(folder, manifest.main), "utf8").matchAll(/\brequire\("([^"]+)"\)/g)];
  const others = required.map(([, name]) => name.replace("node:", "")).filter((name) => !builtinModules.includes(name));
  assert.deepEqual([...new Set(others)], ["vscode"]);
  assert.ok(readFileSync(join(target, `dist/plangraph-${manifest.version}.vsix`)).includes("extension/extension.cjs"));
});

test("a repository cannot choose the program that is run", () => {
  assert.equal(manifest.contributes.configuration.properties["plangraph.path"].scope, "machine");
});
