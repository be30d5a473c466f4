// strace kills the real program, or fails the call, at each system call of a write that changes the disk.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { planBinary, tempDir } from "../support.js";
import { WRITES, asRead, ok, onDisk, outcomes, project, recover, run } from "./project.js";

const CALLS = "/^(open|mkdir|rename|unlink|fch|fsync|flock|write)";
const log = join(tempDir(), "log");

/** Each call that changes the project, as its name and its number among the calls of that name. */
function steps(write) {
  const dir = project();
  ok(dir, "strace", "-yo", log, `--trace=${CALLS}`, planBinary, ...write.split(" "));
  const counts = {};
  return readFileSync(log, "utf8")
    .split("\n")
    .flatMap((line) => {
      const name = line.split("(")[0];
      counts[name] = (counts[name] ?? 0) + 1;
      return line.includes(dir) && !line.includes("O_RDONLY") ? [`${name}:when=${counts[name]}`] : [];
    });
}

for (const write of WRITES) {
  for (const fault of ["signal=KILL", "error=ENOSPC"]) {
    test(`${write}, with ${fault} at every step`, (t) => {
      const { before, after } = outcomes(write);
      const seen = [];
      for (const step of steps(write)) {
        const dir = project();
        const inject = `--inject=${step}:${fault}`;
        const { status, stderr } = run(dir, "strace", "-o", log, inject, planBinary, ...write.split(" "));
        assert.match(readFileSync(log, "utf8"), /INJECTED|killed by SIGKILL/, step);

        const disk = onDisk(dir);
        for (const path of Object.keys(after.disk)) {
          assert.ok([before, after].some((state) => state.disk[path] === disk[path]), `${step}: ${path}`);
        }
        const read = asRead(dir);
        const outcome = isDeepStrictEqual(read, before.read) ? before : after;
        assert.deepEqual(read, outcome.read, `${step}: a reader sees all or nothing`);
        if (status === 0) assert.equal(outcome, after, `${step}: success was reported`);
        if (status > 0) {
          assert.match(stderr, /No space left/, step);
          assert.equal(/next write will complete/.test(stderr), outcome === after, `${step}: ${stderr}`);
        }

        recover(dir);
        assert.deepEqual(onDisk(dir), outcome.disk, `${step}: recovery does what readers saw`);
        seen.push(outcome === before ? "old" : "new");
      }
      t.diagnostic(seen.join(" "));
      assert.deepEqual(new Set(seen), new Set(["old", "new"]));
    });
  }
}
