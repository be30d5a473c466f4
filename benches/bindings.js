// Times loading and validating a plan through @plangraph/node and @plangraph/web:
//
//   cargo xtask package node web && node benches/bindings.js PROJECT
//
// PROJECT is the folder that holds `plan`. "First" is the first load in a new process, and includes
// loading the package; "again" opens a new workspace in a process that has already done so.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { importPackage, packageDir, readProject } from "../tests/js/bindings/packages.js";

const PROCESSES = 7;
const REPEATS = 7;

const [project, name, storage] = process.argv.slice(2);
if (!project) {
  console.error("usage: node benches/bindings.js PROJECT");
  process.exit(2);
}

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

if (name) {
  const options = storage === "dir" ? { dir: join(project, "plan") } : { files: readProject(project) };
  const times = [];
  let scanned;
  for (let n = 0; n <= REPEATS; n++) {
    const start = performance.now();
    const { Workspace } = await importPackage(name);
    const plan = await Workspace.open(options);
    ({ scanned } = await plan.validate());
    times.push(performance.now() - start);
    await plan.close();
  }
  console.log(JSON.stringify({ scanned, first: times[0], again: median(times.slice(1)) }));
} else {
  const rows = [["node", "dir"], ["node", "files"], ["web", "files"]].map((args) => {
    const measure = () => execFileSync(process.execPath, [process.argv[1], project, ...args], { encoding: "utf8" });
    const runs = Array.from({ length: PROCESSES }, () => JSON.parse(measure()));
    const [first, again] = ["first", "again"].map((key) => +median(runs.map((run) => run[key])).toFixed(1));
    return [args.join(", "), { entities: runs[0].scanned, "first, ms": first, "again, ms": again }];
  });
  console.table(Object.fromEntries(rows));
  const size = gzipSync(readFileSync(join(packageDir("web"), "plan.wasm"))).length;
  console.log(`plan.wasm, gzipped: ${Math.round(size / 1000)} KB`);
}
