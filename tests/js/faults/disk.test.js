// A disk that is really full or read-only. It mounts its own, so it runs under `unshare --map-root-user --mount`.

import assert from "node:assert/strict";
import { chmodSync, mkdirSync, readFileSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { planBinary, tempDir } from "../support.js";
import { FILES, WRITES, asRead, ok, onDisk, outcomes, project, recover, run } from "./project.js";

function mount(t, dir) {
  mkdirSync(dir, { recursive: true });
  ok("/", "mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", dir);
  t.after(() => ok("/", "umount", dir));
  return dir;
}

function smallProject(t) {
  const dir = mount(t, tempDir());
  ok("/", "cp", "-r", `${tempDir(FILES)}/.`, dir);
  return project(dir);
}

/** Leaves this many blocks free, and returns how to free the rest. */
function fill(dir, free) {
  const { bavail, bsize } = statfsSync(dir);
  const filler = join(dir, "filler");
  writeFileSync(filler, Buffer.alloc((bavail - free) * bsize));
  return () => rmSync(filler);
}

/** Runs `plan` as a user without privileges, for whom permissions count. */
function asUser(dir, command) {
  return run(dir, "unshare", "--map-user=1000", "--map-group=1000", planBinary, ...command.split(" "));
}

for (const write of WRITES) {
  const { before, after } = outcomes(write);

  test(`${write}, with one more free block each time`, (t) => {
    for (let free = 0; ; free++) {
      const dir = smallProject(t);
      const release = fill(dir, free);
      const { status, stderr } = run(dir, planBinary, ...write.split(" "));
      assert.deepEqual(asRead(dir), (status === 0 ? after : before).read);
      release();
      if (status === 0) return assert.ok(free > 0);
      assert.match(stderr, /cannot write .*: No space left on device/);
      assert.deepEqual(onDisk(dir), before.disk);
      ok(dir, planBinary, ...write.split(" "));
      // An id is reserved before its file is written, so the second try may get the next one.
      assert.deepEqual(JSON.parse(JSON.stringify(onDisk(dir)).replaceAll("SPEC-002", "SPEC-001")), after.disk);
    }
  });

  test(`${write}, on a disk mounted read-only`, (t) => {
    const dir = smallProject(t);
    ok("/", "mount", "-o", "remount,ro", dir);
    assert.match(run(dir, planBinary, ...write.split(" ")).stderr, /cannot .*: Read-only file system/);
    ok(dir, planBinary, ...write.split(" "), "--dry-run");
    assert.deepEqual({ read: asRead(dir), disk: onDisk(dir) }, before);
  });

  // Each write needs one of these two folders, and the lock needs `plan`.
  for (const folders of [["plan"], ["plan/work", "."]]) {
    test(`${write}, with ${folders.join(" and ")} read-only`, () => {
      const dir = project();
      const set = (mode) => folders.forEach((folder) => chmodSync(join(dir, folder), mode));
      set(0o555);
      const [written, read] = [asUser(dir, write), asUser(dir, "status")];
      set(0o755);
      assert.match(written.stderr, /cannot .*: Permission denied/);
      assert.deepEqual([written.status > 0, read.status], [true, 0]);
      recover(dir);
      assert.deepEqual(onDisk(dir), before.disk);
    });
  }
}

test("a write into a folder on another disk, which is full, is finished once there is room", (t) => {
  const { after } = outcomes(WRITES[2]);
  const dir = project();
  const release = fill(mount(t, join(dir, "docs")), 0);
  assert.match(run(dir, planBinary, ...WRITES[2].split(" ")).stderr, /No space[^]*next write will complete/);
  assert.deepEqual(asRead(dir), after.read);
  release();
  recover(dir);
  assert.deepEqual(onDisk(dir), after.disk);
});

test("a file that may not be read is reported and hides no other", () => {
  const [dir, path] = [project(), "plan/work/WORK-002-b.md"];
  chmodSync(join(dir, path), 0);
  assert.match(asUser(dir, "validate").stdout, /skipped: Permission denied/);
  assert.match(asUser(dir, "update WORK-002 --status done").stderr, /Permission denied/);
  assert.match(asUser(dir, "create work --title C").stdout, /WORK-003/);
  assert.equal(readFileSync(join(dir, path), "utf8"), FILES[path]);
});
