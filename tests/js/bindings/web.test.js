import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { root, tempDir } from "../support.js";
import { testFilesInMemory, WORK_2 } from "./common.js";
import { importPackage, packageDir, sample } from "./packages.js";

const wasm = readFileSync(join(packageDir("web"), "plan.wasm"));

testFilesInMemory(await importPackage("web"));

test("the wasm stays under 900 KB gzipped", (t) => {
  const size = gzipSync(wasm).length;
  t.diagnostic(`plan.wasm is ${wasm.length} bytes, and ${size} gzipped`);
  assert.ok(size < 900_000, `${size} bytes`);
});

test("the wasm does not say where it was built", () => {
  for (const place of [root, join(homedir(), ".cargo"), join(homedir(), ".rustup"), "registry/src"]) assert.ok(!wasm.includes(`${place}/`), place);
});

test("bytes that are not text are reported, and never rewritten", async () => {
  const { Workspace } = await importPackage("web");
  const plan = await Workspace.open({ files: sample });
  await plan.setFile(WORK_2, Buffer.from(`${sample[WORK_2]}é`, "latin1"));
  assert.ok((await plan.validate()).issues.some(({ path, message }) => path === WORK_2 && /UTF-8/.test(message)));
  await assert.rejects(plan.update({ id: "WORK-002", status: "review" }), { code: "UNREADABLE_FILE" });
  await assert.rejects(plan.setFile(WORK_2, new Uint16Array(1)), { code: "INVALID_INPUT", message: /Uint8Array/ });
});

test("bytes count as they were when the call was made", async () => {
  const { Workspace } = await importPackage("web");
  const [first, second] = [Buffer.from(sample[WORK_2]), Buffer.from(sample[WORK_2].replace('"ready"', '"done"'))];
  const opening = Workspace.open({ files: { [WORK_2]: first } });
  first.fill(0);
  const plan = await opening;
  assert.equal((await plan.show({ id: "WORK-002" })).status, "ready");
  void plan.setFile(WORK_2, second);
  second.fill(0);
  assert.equal((await plan.show({ id: "WORK-002" })).status, "done");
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

test("a host that loads by need is told what the settings depend on", async () => {
  const { Workspace } = await importPackage("web");
  const plan = await Workspace.open({ files: {} });
  const first = await plan.lookedFor();
  assert.ok(first.files.includes("plan.toml") && first.folders.includes(".backlog"));
  await plan.setFile(".backlog/tasks/task-1 - A.md", "---\nid: TASK-1\ntitle: A\nstatus: Shelved\n---\n");
  assert.ok((await plan.lookedFor()).files.includes(".backlog/config.yml"));
  await plan.setFile(".backlog/config.yml", 'statuses: ["To Do", "Shelved"]');
  assert.equal((await plan.folders())[0], ".backlog");
  assert.equal((await plan.show({ id: "TASK-1" })).stage, "achieved");
});

test("the layout puts a blocker left of what waits for it, and refuses a graph that is wrong or too large", async () => {
  const { layout } = await import(pathToFileURL(join(packageDir("web"), "layout.js")).href);
  const plan = await (await importPackage("web")).Workspace.open({ files: sample });
  const drawing = await layout(await plan.graph(), { width: 100, height: 40 });
  const x = (id) => drawing.nodes.find((node) => node.id === id).x;
  assert.ok(x("WORK-001") + 100 < x("WORK-002") && x("WORK-002") + 100 < x("WORK-003") && x("WORK-003") < drawing.width);
  const edges = [{ from: "A", to: "B", kind: "ref" }, { from: "B", to: "A", kind: "blocked-by" }];
  const mentioned = await layout({ nodes: [{ id: "A" }, { id: "B" }], edges });
  assert.ok(mentioned.nodes[0].x < mentioned.nodes[1].x, "a mention moves nothing");
  assert.deepEqual(mentioned.edges[0], { ...edges[0], points: [] });
  await assert.rejects(layout({ nodes: [], edges: [{ from: "A", to: "B" }] }), { code: "INVALID_INPUT" });
  const nodes = Array.from({ length: 1001 }, (_, n) => ({ id: `${n}` }));
  await assert.rejects(layout({ nodes, edges: [] }), { code: "LIMIT_EXCEEDED" });
});
