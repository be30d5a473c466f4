// Times the static app on the corpus and on ten times as much, and weighs the corpus's static site:
//   cargo build && cargo xtask viewer && PLAN_CORPORA=… node tests/js/viewer/bench.js [RUNS]

import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { launchChromium } from "../browser.js";
import { corpora, planBinary, tempDir } from "../support.js";
import { drop, go, readTree, settled, welcome } from "./ways.js";

if (!corpora) throw new Error("PLAN_CORPORA is not set");
const runs = Number(process.argv[2] ?? 5);
const files = readTree(join(corpora, "refrakt"));
const browser = await launchChromium();
const cleanups = [];
const t = { after: (cleanup) => cleanups.push(cleanup) };

/** Each copy has ids and milestones of its own. */
const copy = (n) =>
  Object.entries(files).map((entry) =>
    entry.map((text) => text.replace(/\b(WORK|SPEC|BUG|ADR)-(?=\d)/g, `$1-${n}`).replace(/\bv(?=\d+\.\d)/g, `v${n}`).replace(/^plan\//, `plan/${n}/`)),
  );

/** Milliseconds in the page, from the event that `act` causes to the frame after the view is drawn. */
async function time(page, event, act) {
  await page.evaluate((event) => {
    globalThis.timed = new Promise((resolve) => {
      const start = ({ timeStamp }) => {
        const observer = new MutationObserver(() => {
          if (!document.querySelector("main[data-view]:not([aria-busy])")) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        });
        observer.observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });
      };
      addEventListener(event, start, { capture: true, once: true });
    });
  }, event);
  await act();
  return page.evaluate(() => globalThis.timed);
}

async function report(what, measure) {
  const times = [];
  for (let run = 0; run < runs; run++) times.push(await measure(run));
  times.sort((a, b) => a - b);
  console.log(`${what.padEnd(58)}${times[runs >> 1].toFixed(0).padStart(6)} ms  (${times[0].toFixed(0)} to ${times.at(-1).toFixed(0)})`);
}

/** In a new profile each time. Choosing a folder takes a person a second at least, and the wasm loads meanwhile. */
async function open(event, choose) {
  const page = await welcome(t, browser);
  await page.waitForTimeout(1000);
  return { page, took: await time(page, event, () => choose(page)) };
}

try {
  const dir = tempDir(files);
  for (const [what, event, choose] of [
    ["dropped", "drop", (page) => drop(page, dir)],
    ["chosen as files", "change", (page) => page.locator("input").setInputFiles(dir)],
  ]) {
    await report(`corpus, ${what}: to the overview`, async () => {
      const { page, took } = await open(event, choose);
      return page.close().then(() => took);
    });
  }

  const large = tempDir(Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9, 10].flatMap(copy)));
  const { page, took } = await open("drop", (page) => drop(page, large));
  console.log(`ten times (${await page.locator(".heading p").textContent()}), dropped: to the overview ${took.toFixed(0)} ms`);
  await go(page, "list");
  await report("ten times: sort the list", () => time(page, "hashchange", () => page.locator("#sort-title").click()));
  await report("ten times: turn a page", (run) => time(page, "hashchange", () => go(page, `list?page=${run + 2}`)));
  await report("ten times: a key in the search box", (run) => time(page, "input", () => page.getByRole("searchbox").press("theme"[run % 5])));
  await go(page, "list");
  await settled(page);
  await report("ten times: the slowest of 60 frames while scrolling", () =>
    page.evaluate(async () => {
      const frames = [];
      for (let step = 0; step <= 60; step++) {
        scrollTo(0, step * 50);
        frames.push(await new Promise(requestAnimationFrame));
      }
      return Math.max(...frames.slice(1).map((at, step) => at - frames[step]));
    }),
  );

  execFileSync(planBinary, ["build", "--out", "site"], { cwd: dir });
  const sizes = readdirSync(join(dir, "site"), { recursive: true }).map((path) => statSync(join(dir, "site", path)).size);
  console.log(`static site of the corpus: ${(sizes.reduce((a, b) => a + b) / 1e6).toFixed(1)} MB`);
} finally {
  for (const cleanup of cleanups) await cleanup();
  await browser.close();
}
