// How the static app saves files that are new, removed or renamed. The engine is real, and the folder is in memory.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { openFolder } from "../../../crates/plan-viewer/app/standalone/folder.js";
import { openSession } from "../../../crates/plan-viewer/app/standalone/session.js";
import { target } from "../support.js";
import { entity } from "./fixture.js";

const { Workspace } = await import(pathToFileURL(join(target, "dist/viewer/engine/index.js")).href);

const [OLD, NEW] = ["plan/WORK-001-a.md", "plan/WORK-009-a.md"];
const work = (id) => entity("work", id, 'status="ready"', "Item");
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

/** `canWrite` decides for each path. Without it the folder is a snapshot. */
async function open(contents, { name = "project", canWrite } = {}) {
  const files = new Map();
  const put = (path, content) => (content ? files.set(path, new File([content], path)) : files.delete(path));
  for (const [path, content] of Object.entries(contents)) put(path, content);
  async function write(path, bytes) {
    if (!canWrite(path)) throw new Error("the disk is full");
    put(path, bytes);
  }
  const call = await openSession(Workspace, { ...openFolder({ name, files }), write: canWrite && write });
  const unsaved = async () => (await call("unsaved", {})).map(({ path, bytes }) => `${bytes ? "+" : "-"}${path}`).sort();
  return { call, put, unsaved, paths: () => [...files.keys()].sort(), read: async (path) => Buffer.from(await files.get(path).arrayBuffer()) };
}

test("a renamed file keeps its encoding, and undo brings the old one back", async () => {
  const { call, paths, read } = await open({ [OLD]: utf16(work("WORK-001")) }, { canWrite: () => true });
  const { change } = await call("renumber", { old: "WORK-001", new: "WORK-009" });
  assert.deepEqual([paths(), await read(NEW)], [[NEW], utf16(work("WORK-009"))]);
  await call("undo", { change });
  assert.deepEqual([paths(), await read(OLD)], [[OLD], utf16(work("WORK-001"))]);
  await assert.rejects(call("undo", { change }), { code: "NOT_FOUND" });
});

test("the old file of a rename stays until the new one is written", async () => {
  let isFull = true;
  const { call, paths, unsaved } = await open({ [OLD]: work("WORK-001") }, { canWrite: (path) => !isFull || path === OLD });
  assert.equal((await call("renumber", { old: "WORK-001", new: "WORK-009" })).unsaved, true);
  assert.deepEqual([paths(), await unsaved()], [[OLD], [`+${NEW}`, `-${OLD}`]]);
  isFull = false;
  await call("save", {});
  assert.deepEqual([paths(), await unsaved()], [[NEW], []]);
});

test("in a snapshot, a rename is discarded whole, or counts as saved once both halves are done by hand", async () => {
  const { call, unsaved } = await open({ [OLD]: work("WORK-001") });
  const ids = async () => (await call("list", {})).items.map(({ id }) => id);
  await call("renumber", { old: "WORK-001", new: "WORK-009" });
  await call("discard", {});
  assert.deepEqual([await ids(), await unsaved()], [["WORK-001"], []]);

  await call("renumber", { old: "WORK-001", new: "WORK-009" });
  const renamed = [NEW, new File([work("WORK-009")], NEW)];
  await call("refresh", { name: "project", files: new Map([renamed, [OLD, new File([work("WORK-001")], OLD)]]) });
  assert.deepEqual(await unsaved(), [`-${OLD}`]);
  await call("refresh", { name: "project", files: new Map([renamed]) });
  assert.deepEqual([await ids(), await unsaved()], [["WORK-009"], []]);
});

test("a new item does not take the id of a file that has only just appeared", async () => {
  const { call, put, paths } = await open({ [OLD]: work("WORK-001") }, { canWrite: () => true });
  put("plan/WORK-002-theirs.md", work("WORK-002"));
  await call("create", { type: "work", title: "Mine" });
  assert.match(paths().join(" "), /WORK-003-mine\.md/);
});

test("a plan folder that was opened by itself gets its own files, and no others", async () => {
  const { call, paths } = await open({ "work/WORK-001-a.md": work("WORK-001") }, { name: "plan", canWrite: () => true });
  await call("create", { type: "work", title: "Inside" });
  await assert.rejects(call("create", { type: "plan", title: "Outside" }), /lies outside the folder that is open/);
  assert.deepEqual(paths(), ["work/WORK-001-a.md", "work/WORK-002-inside.md"]);
});

test("a look at the folder waits while the user acts, and does not drop a file that was made meanwhile", async () => {
  const files = new Map([[OLD, new File([work("WORK-001")], OLD)]]);
  const snapshot = openFolder({ name: "project", files });
  const steps = [];
  async function list(path, pace) {
    const listed = await snapshot.list(path);
    if (!pace || path !== "plan") return listed;
    steps.push("listed");
    await pace();
    steps.push("went on");
    return listed;
  }
  const write = async (path, bytes) => void files.set(path, new File([bytes], path));
  const call = await openSession(Workspace, { ...snapshot, list, write });
  const until = async (step) => {
    while (!steps.includes(step)) await sleep(10);
  };

  await call("project", {});
  await until("listed");
  await call("create", { type: "work", title: "New" });
  await call("update", { id: "WORK-002", status: "ready" });
  steps.push("acted");
  await until("went on");
  await sleep(10);
  assert.deepEqual([steps, (await call("list", {})).total], [["listed", "acted", "went on"], 2]);
});
