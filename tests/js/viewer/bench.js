// Times the viewer on the corpus and on ten times as much, served and on wasm, and weighs the corpus's static site:
//   cargo build --release && cargo xtask viewer && PLAN_CORPORA=… node tests/js/viewer/bench.js [RUNS]

import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { launchChromium } from "../browser.js";
import { corpora, target, tempDir } from "../support.js";
import { serve } from "./server.js";
import { drop, go, newPage, readTree, settled, welcome } from "./ways.js";

if (!corpora) throw new Error("PLAN_CORPORA is not set");
const runs = Number(process.argv[2] ?? 5);
const program = join(target, "release/plan");
const files = readTree(join(corpora, "refrakt"));
const COLUMNS = ["title", "status", "priority", "milestone", "progress", "id"];
const TYPED = "theme token css";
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

/** Prints the median, and the least and the most. */
async function report(what, count, measure) {
  const times = [];
  for (let run = 0; run < count; run++) times.push(await measure(run));
  times.sort((a, b) => a - b);
  console.log(`${what.padEnd(58)}${times[count >> 1].toFixed(0).padStart(6)} ms  (${times[0].toFixed(0)} to ${times.at(-1).toFixed(0)}, of ${count})`);
}

/** Sorts by each column both ways, turns pages, and types words letter by letter, all with real clicks and keys. */
async function useList(way, page) {
  // The count of problems is the last thing that an opening page works out.
  await page.locator(".tabs .count").waitFor();
  await go(page, "list");
  const click = (selector) => time(page, "click", () => page.locator(selector).click());
  await report(`${way}: a sort`, 2 * COLUMNS.length, (run) => click(`#sort-${COLUMNS[run >> 1]}`));
  await go(page, "list");
  await report(`${way}: a page turn`, 2 * runs, () => click('.pager a:text-is("Next")'));
  await go(page, "list");
  await page.getByRole("searchbox").focus();
  await report(`${way}: a key in the search box`, TYPED.length, (run) => time(page, "keydown", () => page.keyboard.press(TYPED[run])));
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
    await report(`corpus, ${what}: to the overview`, runs, async () => {
      const { page, took } = await open(event, choose);
      return page.close().then(() => took);
    });
  }

  const large = tempDir(Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9, 10].flatMap(copy)));
  const { page, took } = await open("drop", (page) => drop(page, large));
  console.log(`ten times (${await page.locator(".heading p").textContent()}), dropped: to the overview ${took.toFixed(0)} ms`);
  await useList("ten times, on wasm", page);
  await go(page, "list");
  await settled(page);
  await report("ten times: the slowest of 60 frames while scrolling", runs, () =>
    page.evaluate(async () => {
      const frames = [];
      for (let step = 0; step <= 60; step++) {
        scrollTo(0, step * 50);
        frames.push(await new Promise(requestAnimationFrame));
      }
      return Math.max(...frames.slice(1).map((at, step) => at - frames[step]));
    }),
  );
  await page.close();

  const servedPage = await newPage(t, browser, (await serve(t, large, { program })).url);
  await settled(servedPage);
  await useList("ten times, served", servedPage);

  execFileSync(program, ["build", "--out", "site"], { cwd: dir });
  const sizes = readdirSync(join(dir, "site"), { recursive: true }).map((path) => statSync(join(dir, "site", path)).size);
  console.log(`static site of the corpus: ${(sizes.reduce((a, b) => a + b) / 1e6).toFixed(1)} MB`);
  console.log(`load of the machine over the last minute: ${loadavg()[0].toFixed(1)}`);
} finally {
  for (const cleanup of cleanups) await cleanup();
  await browser.close();
}
