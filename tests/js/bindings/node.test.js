import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { tempDir } from "../support.js";
import { testFilesInMemory, WORK_2 } from "./common.js";
import { importPackage, packageDir, sample } from "./packages.js";

const { Workspace, PlanError } = await importPackage("node");

testFilesInMemory({ Workspace, PlanError });

test("import and require give the same classes", () => {
  const required = createRequire(import.meta.url)(packageDir("node"));
  assert.equal(required.Workspace, Workspace);
  assert.equal(required.PlanError, PlanError);
});

test("validate fails once the folder is gone", async () => {
  const dir = join(tempDir(sample), "plan");
  const plan = await Workspace.open({ dir });
  rmSync(dir, { recursive: true });
  await assert.rejects(plan.validate(), { code: "NO_PROJECT" });
});

test("a folder is written by an edit, and read again by each call", async () => {
  const root = tempDir(sample);
  const plan = await Workspace.open({ dir: join(root, "plan") });
  await plan.update({ id: "WORK-002", status: "review" });
  assert.equal(readFileSync(join(root, WORK_2), "utf8"), sample[WORK_2].replace('"ready"', '"review"'));
  writeFileSync(join(root, WORK_2), sample[WORK_2].replace('"ready"', '"draft"'));
  assert.equal((await plan.show({ id: "WORK-002" })).status, "draft");
});

test("a project is found from any path in it", async () => {
  const root = tempDir({ ...sample, "src/a.js": "" });
  for (const start of ["plan/work", "src", WORK_2, "src/unsaved.js"]) {
    const plan = await Workspace.discover(join(root, start));
    assert.deepEqual([plan.root, (await plan.folders())[0], (await plan.validate()).counts.errors], [root, "plan", 0]);
    assert.equal((await plan.list()).total, Object.keys(sample).length);
  }
  await assert.rejects(Workspace.discover(tempDir({ ".git/HEAD": "" })), { code: "NO_PROJECT" });
});

test("unsaved text is read, and never saved", async () => {
  const root = tempDir(sample);
  const plan = await Workspace.discover(root);
  await plan.setFile(join(root, WORK_2), Buffer.from(`\uFEFF${sample[WORK_2].replace('"ready"', '"draft"')}`, "utf16le"));
  assert.equal((await plan.show({ id: "WORK-002" })).status, "draft");
  await assert.rejects(plan.update({ id: "WORK-002", note: "A" }), { code: "UNSAVED_TEXT", details: { paths: [WORK_2] } });
  assert.equal(readFileSync(join(root, WORK_2), "utf8"), sample[WORK_2]);
  assert.deepEqual([await plan.removeFile(WORK_2), await plan.removeFile(WORK_2)], [true, false]);
  assert.equal((await plan.show({ id: "WORK-002" })).status, "ready");
});

test("a watch ends with its loop, with return and with close", { timeout: 20_000 }, async () => {
  const plan = await Workspace.discover(tempDir(sample));
  const [looped, returned, closed] = [plan.watch(), plan.watch(), plan.watch()];
  await plan.update({ id: "WORK-002", status: "done" });
  for await (const { becameReady } of looped) {
    assert.equal(becameReady[0].id, "WORK-003");
    break;
  }
  assert.equal((await looped.next()).done, true);
  for (const [events, end] of [[returned, () => returned.return()], [closed, () => plan.close()]]) {
    assert.deepEqual((await events.next()).value.changed, ["WORK-002"]);
    const waiting = events.next();
    await end();
    assert.equal((await waiting).done, true);
  }
  assert.throws(() => plan.watch(), /closed/);
  await assert.rejects((await Workspace.open({ files: sample })).watch().next(), /only a folder/);
});

test("a watch keeps a process alive only while it is awaited and open", () => {
  const open = `const plan = await require(${JSON.stringify(packageDir("node"))}).Workspace.discover(${JSON.stringify(tempDir(sample))})`;
  const run = (code, timeout) => spawnSync(process.execPath, ["--eval", `(async () => { ${open}; ${code} })()`], { timeout }).status;
  assert.equal(run("plan.watch(); await plan.next();", 20_000), 0);
  assert.equal(run("setTimeout(() => plan.close(), 200); for await (const _ of plan.watch()); process.exitCode = 7;", 20_000), 7);
  assert.equal(run("for await (const _ of plan.watch());", 1500), null);
});

test("a missing folder is an error that names it", async () => {
  const dir = join(tempDir(), "no-such-folder");
  await assert.rejects(Workspace.open({ dir }), { name: "PlanError", message: /no-such-folder/ });
});

test("a relative folder stays the same after the working directory changes", async (t) => {
  const start = process.cwd();
  t.after(() => process.chdir(start));
  process.chdir(tempDir(sample));
  const plan = await Workspace.open({ dir: "plan" });
  process.chdir(tempDir());
  assert.equal((await plan.show({ id: "WORK-002" })).status, "ready");
});

test("the work happens off the event loop", async () => {
  const plan = await Workspace.open({ files: sample });
  for (const start of [() => Workspace.open({ files: sample }), () => plan.validate()]) {
    let settled = false;
    const call = start().then(() => (settled = true));
    // Work done on this thread would settle here; only the event loop can deliver another's.
    for (let turn = 0; turn < 1000; turn++) await Promise.resolve();
    assert.equal(settled, false);
    await call;
  }
});

/** Code for a worker that opens `dir` as `plan`, and then runs `body`. */
const inWorker = (dir, body) => `
  const { parentPort } = require("node:worker_threads");
  const { Workspace } = require(${JSON.stringify(packageDir("node"))});
  Workspace.open({ dir: ${JSON.stringify(dir)} }).then(async (plan) => { ${body} });`;

test("worker threads edit one folder, and no edit is lost", async () => {
  const dir = join(tempDir(sample), "plan");
  const notes = ["alpha", "bravo", "charlie", "delta"];
  const exits = notes.map((note) => {
    const code = inWorker(dir, `await plan.update({ id: "WORK-002", note: "${note}" })`);
    return once(new Worker(code, { eval: true }), "exit");
  });
  assert.deepEqual((await Promise.all(exits)).flat(), [0, 0, 0, 0]);
  const { body } = await (await Workspace.open({ dir })).show({ id: "WORK-002" });
  for (const note of notes) assert.ok(body.includes(note), note);
});

test("a process survives its workers being ended in the middle of a call", async () => {
  // Only workers load the addon here, so Node unloads it each time that one ends.
  const body = 'plan.watch().next(); await plan.next(); parentPort.postMessage("busy"); for (;;) await plan.validate();';
  const code = inWorker(join(tempDir(sample), "plan"), body);
  const main = `(async () => {
    for (let n = 0; n < 10; n++) {
      const worker = new worker_threads.Worker(${JSON.stringify(code)}, { eval: true });
      await events.once(worker, "message");
      await worker.terminate();
    }
  })()`;
  const child = spawn(process.execPath, ["--eval", main], { stdio: "inherit" });
  assert.deepEqual(await once(child, "exit"), [0, null]);
});
