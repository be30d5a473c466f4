// The Node and wasm surfaces of the conformance suite: `node driver.js node|web`.
// tests/conformance/README.md describes the protocol.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import Ajv from "ajv/dist/2020.js";
import { importPackage, packageDir } from "./packages.js";

const name = process.argv[2];
const { Workspace, PlanError } = await importPackage(name);
const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false });

/** The types come from these schemas, so a value that breaks one would be mistyped. */
function checkSchema(file, value) {
  const schema = JSON.parse(readFileSync(join(packageDir(name), "schemas", file), "utf8"));
  if (!ajv.validate(schema, value)) throw new Error(`${file}: ${ajv.errorsText()}`);
}

let plan;
async function answer(op, input) {
  if (!plan) {
    plan = await Workspace.open(input);
    return {};
  }
  const output = await plan[op.replace(/_(.)/g, (_, letter) => letter.toUpperCase())](input);
  checkSchema(`${op}.input.json`, input);
  checkSchema(`${op}.output.json`, output);
  return output;
}

for await (const line of createInterface({ input: process.stdin })) {
  const space = line.indexOf(" ");
  try {
    console.log("ok", JSON.stringify(await answer(line.slice(0, space), JSON.parse(line.slice(space)))));
  } catch (error) {
    if (!(error instanceof PlanError)) throw error;
    checkSchema("error.json", error.toJSON());
    console.log("error", JSON.stringify(error));
  }
}
