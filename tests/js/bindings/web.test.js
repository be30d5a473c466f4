import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { tempDir } from "../support.js";
import { testFilesInMemory } from "./common.js";
import { importPackage, packageDir, sample } from "./packages.js";

const wasm = readFileSync(join(packageDir("web"), "plan.wasm"));

testFilesInMemory(await importPackage("web"));

// The target is 600 KB, and docs/performance.md records the miss. This only stops it from growing.
test("the wasm stays under 840 KB gzipped", (t) => {
  const size = gzipSync(wasm).length;
  t.diagnostic(`plan.wasm is ${wasm.length} bytes, and ${size} gzipped`);
  assert.ok(size < 840_000, `${size} bytes`);
});

/** The package as some bundlers leave it: without its wasm. */
function importWithoutWasm() {
  const dir = tempDir();
  cpSync(packageDir("web"), dir, { recursive: true });
  rmSync(join(dir, "plan.wasm"));
  return import(pathToFileURL(join(dir, "index.js")));
}

test("a wasm that is not found is an error with a hint, and can then be supplied", async () => {
  const response = new Response(wasm, { headers: { "content-type": "application/wasm" } });
  const url = pathToFileURL(join(packageDir("web"), "plan.wasm"));
  for (const source of [wasm, new WebAssembly.Module(wasm), response, url]) {
    const { Workspace } = await importWithoutWasm();
    await assert.rejects(Workspace.open({ files: sample }), { code: "IO", hint: /`wasm` option/ });
    const plan = await Workspace.open({ files: sample, wasm: source });
    assert.equal((await plan.next()).items[0].id, "WORK-002");
  }
});

test("workspaces opened at once are separate", async () => {
  const { Workspace } = await importWithoutWasm();
  const [one, other] = await Promise.all([1, 2].map(() => Workspace.open({ files: sample, wasm })));
  await one.update({ id: "WORK-002", status: "review" });
  await one.close();
  assert.equal((await other.show({ id: "WORK-002" })).status, "ready");
});

test("folders follow the settings", async () => {
  const { Workspace } = await importPackage("web");
  const plan = await Workspace.open({ files: {} });
  assert.equal((await plan.folders())[0], "plan");
  void plan.setFile("plan.toml", 'dir = "notes"');
  assert.equal((await plan.folders())[0], "notes");
  await plan.close();
  await assert.rejects(plan.folders(), { message: "the workspace is closed" });
});
