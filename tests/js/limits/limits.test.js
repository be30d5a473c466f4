// Every operation ends on every shape, natively and in wasm, under a cap on time and memory.
// The caps are several times what linear work takes, and far less than quadratic work would.

import { test } from "node:test";
import { capped } from "./capped.js";
import { shapes } from "./shapes.js";

const caps = { seconds: 60, megabytes: 1024 };

/** The others run smaller, to keep this step short. */
const AT_FULL_SIZE = ["100,000 criteria", "a chain", "a cycle", "a chain of decisions' sources"];

for (const surface of ["node", "web"]) {
  test(`${surface}: files past a limit`, () => void capped(caps, "refuse.js", surface));
  for (const shape of Object.keys(shapes)) {
    const scale = AT_FULL_SIZE.includes(shape) ? "1" : "0.4";
    test(`${surface}: ${shape}`, () => void capped(caps, "exercise.js", surface, shape, scale));
  }
}
