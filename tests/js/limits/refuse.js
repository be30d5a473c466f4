// Opens each file that is past a limit beside one that is not: `refuse.js node|web`.

import assert from "node:assert/strict";
import { importPackage } from "../bindings/packages.js";
import { neighbours, refused } from "./shapes.js";

const { Workspace } = await importPackage(process.argv[2]);
for (const [says, text] of refused) {
  const plan = await Workspace.open({ files: { ...neighbours, "plan/W.md": text } });
  const { scanned, issues } = await plan.validate();
  const refusal = issues.find((issue) => issue.code === "LIMIT_EXCEEDED");
  assert.ok(refusal?.message.includes(says), `${says}: ${refusal?.message}`);
  assert.equal(scanned, 1);
  await plan.close();
  console.error(`"${says}" is done, at ${Math.round(process.cpuUsage().user / 1000)} ms`);
}
