// What the JavaScript tests share. `cargo xtask test STEP` builds whatever a step's tests use.

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The root of the repository. */
export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Cargo's target folder. */
export const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");

/** The debug build of the `plan` command. */
export const planBinary = join(target, "debug", process.platform === "win32" ? "plan.exe" : "plan");

/** The folder that holds the real plans, if there is one. */
export const corpora = process.env.PLAN_CORPORA;

/** Options for a test that reads the real plans: without them it is reported as skipped. */
export const needsCorpora = { skip: corpora ? false : "PLAN_CORPORA is not set" };

/** Makes a folder that holds `files` (path to text) and is removed when the process ends. */
export function tempDir(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "plan-test-")));
  made.push(dir);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  return dir;
}

/** @type {string[]} */
const made = [];
process.on("exit", () => made.forEach((dir) => rmSync(dir, { recursive: true, force: true })));
