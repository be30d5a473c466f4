// How time and memory grow with the input: `node tests/js/limits/growth.js [node|web] [part of a shape's name]`,
// after `cargo xtask package node web`. Each shape runs at two sizes, one four times the other, so
// linear growth shows as about 4 and quadratic growth as about 16.

import { capped } from "./capped.js";
import { shapes } from "./shapes.js";

const [surface = "node", wanted = ""] = process.argv.slice(2);
const caps = { seconds: 30, megabytes: 2048 };

/** Below this many milliseconds, a ratio is noise. */
const FLOOR = 20;

for (const shape of Object.keys(shapes).filter((name) => name.includes(wanted))) {
  try {
    const [small, large] = ["0.25", "1"].map((scale) => JSON.parse(capped(caps, "exercise.js", surface, shape, scale)));
    const [before, after] = [small, large].map(({ time }) => Object.values(time).reduce((a, b) => a + b));
    const growth = Object.keys(large.time).map((name) => ({
      name,
      ratio: large.time[name] / Math.max(small.time[name], FLOOR),
    }));
    const worst = growth.reduce((a, b) => (b.ratio > a.ratio ? b : a));
    console.log(
      `${shape.padEnd(32)}${String(after).padStart(6)} ms  x${(after / before).toFixed(1)}` +
        `  ${small.memory} -> ${large.memory} MB  steepest: ${worst.name} x${worst.ratio.toFixed(1)}`,
    );
  } catch (error) {
    console.log(String(error));
    process.exitCode = 1;
  }
}
