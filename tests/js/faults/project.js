// A small project in git, and `plan` run there under a program that makes something go wrong.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { planBinary, tempDir } from "../support.js";

const work = (id) => `{% work id="${id}" status="ready" %}\n\n# About ${id}\n\n{% /work %}\n`;

export const FILES = {
  "plan/work/WORK-001-a.md": work("WORK-001"),
  "plan/work/WORK-002-b.md": work("WORK-002"),
  "items.json": JSON.stringify({
    items: [
      { type: "spec", title: "A spec" },
      { type: "plan", title: "A plan" },
    ],
  }),
};

/** One write of each shape: one file, several, and several new ones in new folders. */
export const WRITES = [
  "update WORK-001 --status done",
  "bulk-update WORK-001 WORK-002 --status done",
  "create --from items.json",
];

const env = { PATH: process.env.PATH, HOME: tempDir(), SOURCE_DATE_EPOCH: "1772452800" };

export function run(dir, program, ...args) {
  const result = spawnSync(program, args, { cwd: dir, env, encoding: "utf8" });
  assert.ifError(result.error);
  return result;
}

export function ok(dir, program, ...args) {
  const { status, stdout, stderr } = run(dir, program, ...args);
  assert.equal(status, 0, stderr);
  return stdout;
}

export function project(dir = tempDir(FILES)) {
  ok(dir, "git", "init", "--quiet", "--template=");
  return dir;
}

/** What a reader is told. */
export function asRead(dir) {
  const { items } = JSON.parse(ok(dir, planBinary, "list", "--full", "--format", "json"));
  return Object.fromEntries(items.map((item) => [item.path, item.revision]));
}

/** Every file that git sees, with its text. Anything left lying about shows here. */
export function onDisk(dir) {
  const paths = ok(dir, "git", "ls-files", "--others", "--exclude-standard").trim().split("\n");
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(dir, path), "utf8")]));
}

/** Takes the lock and changes nothing, which finishes an interrupted write. */
export function recover(dir) {
  ok(dir, planBinary, "update", "WORK-002", "--unset", "pr");
  assert.ok(!readdirSync(join(dir, "plan/.plangraph")).includes("journal.json"));
}

/** The project before and after a write that nothing disturbs. */
export function outcomes(write) {
  const dir = project();
  const state = () => ({ read: asRead(dir), disk: onDisk(dir) });
  const before = state();
  ok(dir, planBinary, ...write.split(" "));
  return { before, after: state() };
}
