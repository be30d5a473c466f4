// Runs the operations on one shape: `exercise.js node|web SHAPE SCALE`.
// Prints the processor time of each in milliseconds, and the peak memory in megabytes, as JSON.

import assert from "node:assert/strict";
import { importPackage } from "../bindings/packages.js";
import { neighbours, shapes } from "./shapes.js";

const [surface, shape, scale] = process.argv.slice(2);
const { Workspace } = await importPackage(surface);
const files = { ...neighbours, ...shapes[shape](Number(scale)) };
const base = files["plan/W.md"];

const include = ["source", "deps", "decisions", "research", "milestone", "parent", "children"];
const calls = [
  ["validate", { fix: true, dryRun: true }],
  ["status", {}],
  ["next", { count: 100 }],
  ["list", { full: true }],
  ["show", { id: "W" }],
  ["search", { text: "a" }],
  ["context", { id: "W", include, depth: 1e6, maxBytes: 44_000 }],
  ["graph", { id: "W", criteria: true }],
  ["render", { id: "W" }],
  ["research_validate", {}],
  ["renumber", { old: "S", dryRun: true }],
  ["next_id", { type: "work" }],
  ["create", { type: "work", title: "A", blockedBy: "W", dryRun: true }],
  ["bulk_update", { ids: "W", source: "S", dryRun: true }],
  ["update", { id: "W", check: ["Mine", "none such"], unblock: "S", note: "A note.", dryRun: true }],
  ["edit", { id: "W", title: "New", rewordCriterion: { old: "Mine", new: "Ours" }, addCriterion: "More", dryRun: true }],
  ["delete", { id: "S", unlink: true, dryRun: true }],
  ["trace", {}],
  ["validate", { path: "plan/W.md", columnUnit: "utf-16" }],
  ["outline", { path: "plan/W.md", columnUnit: "utf-16" }],
  ["locate", { path: "plan/W.md", line: base.split("\n").length - 2, column: 1e9 }],
  ["complete", { path: "plan/W.md", line: base.split("\n").length - 2, column: 1e9 }],
  ["references", { id: "S" }],
  ["text_edits", { op: "renumber", input: { old: "S" } }],
  // Our side changes every other line, which is the worst for a diff.
  ["merge", { base, ours: base.replace(/(.\n.*)\n/g, "$1.\n"), theirs: base.replace("[ ] Mine", "[x] Mine") }],
];

const time = {};
async function timed(name, work) {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  time[name] = Math.round((user + system) / 1000);
  // If the process is ended at its cap, the last of these says where it stood.
  console.error(`${name} is done`);
  return result;
}

const plan = await timed("open", () => Workspace.open({ files }));
// In a cycle the successor would close one too, so that refusal is the right answer.
const steps = [{ op: "create", key: "a", type: "work", title: "A" }, { op: "supersede", id: "W", by: "@a" }];
const closesCycle = (error) => assert.deepEqual([shape, error.code], ["a cycle", "CIRCULAR_DEPENDENCY"], error.message);
await timed("batch", () => plan.call("batch", { steps, dryRun: true }).catch(closesCycle));
for (const [name, input] of calls) {
  const output = await timed(input.path ? `${name} of a file` : name, () => plan.call(name, input));
  const refusal = output.issues?.find((issue) => issue.code === "LIMIT_EXCEEDED");
  assert.equal(refusal, undefined, "the shape is within the limits");
}
console.log(JSON.stringify({ time, memory: Math.round(process.resourceUsage().maxRSS / 1024) }));
