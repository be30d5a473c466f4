// The part of `cargo xtask compare --embedded` that runs inside a host: a cold load beside a repeated call.
//
// Usage: node benches/embedded.js PROJECT REFRAKT, where REFRAKT is the folder that it is installed in.
// Every figure is a median over new processes, since a first load is what a host pays.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { importPackage, packageDir, readProject } from "../tests/js/bindings/packages.js";

const PROCESSES = 9;
const REPEATS = 21;
const [project, refrakt, chosen] = process.argv.slice(2);

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @param {() => unknown} work */
async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** @param {(round: number) => unknown} work */
async function repeated(work) {
  const times = [];
  for (let round = 0; round < REPEATS; round++) times.push(await time(() => work(round)));
  return median(times);
}

/** Each gives the time to load and validate, and then that of doing it again. @type {Record<string, () => Promise<number[]>>} */
const hosts = {
  async "refrakt's scanner, without validating"() {
    const scanner = join(refrakt, "node_modules/@refrakt-md/plan/dist/scanner.js");
    const { scanPlanFiles } = await import(pathToFileURL(scanner).href);
    return [await time(() => scanPlanFiles(join(project, "plan"))), NaN];
  },

  async "Node, a folder; again: `validate`"() {
    const { Workspace } = await importPackage("node");
    /** @type {{ validate(): unknown }} */
    let plan;
    const cold = await time(async () => (plan = await Workspace.open({ dir: project })).validate());
    return [cold, await repeated(() => plan.validate())];
  },

  async "wasm; again: replace a file and `validate`"() {
    const [{ Workspace }, files] = [await importPackage("web"), readProject(project)];
    const [path, text] = Object.entries(files).at(-1) ?? [];
    /** @type {{ validate(): unknown, setFile(path?: string, text?: string): unknown }} */
    let plan;
    const cold = await time(async () => (plan = await Workspace.open({ files })).validate());
    const again = await repeated(async (round) => {
      await plan.setFile(path, text + "\n".repeat(round + 1));
      await plan.validate();
    });
    return [cold, again];
  },
};

if (chosen) {
  console.log((await hosts[chosen]()).join(" "));
} else {
  console.log("| In a host | Load and validate, ms | Times faster | Again, ms | Share of the load |\n|---|---|---|---|---|");
  let theirs;
  for (const name of Object.keys(hosts)) {
    const run = () => execFileSync(process.execPath, [...process.argv.slice(1), name], { encoding: "utf8" });
    const runs = Array.from({ length: PROCESSES }, () => run().split(" ").map(Number));
    const [cold, again] = [0, 1].map((column) => median(runs.map((times) => times[column])));
    theirs ??= cold;
    const repeat = Number.isNaN(again) ? " |" : `${again.toFixed(1)} | ${Math.round((100 * again) / cold)}%`;
    console.log(`| ${name} | ${cold.toFixed(1)} | ${(theirs / cold).toFixed(1)} | ${repeat} |`);
  }
  const size = gzipSync(readFileSync(join(packageDir("web"), "plan.wasm"))).length;
  console.log(`\nThe wasm is ${Math.round(size / 1000)} KB gzipped.`);
}
