// The graph view: what stands where, what can be read, what is said of cycles, and the user's zoom and place.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchChromium } from "../browser.js";
import { corpora, needsCorpora, planBinary } from "../support.js";
import { assertAccessible } from "./checks.js";
import { entity, files } from "./fixture.js";
import { go, navigating, picked, readTree, served, settled } from "./ways.js";

const browser = await launchChromium();
after(() => browser.close());

const plan = (cwd, ...args) => execFileSync(planBinary, args, { cwd, stdio: "pipe", encoding: "utf8", env: { PATH: process.env.PATH } });
const texts = (page, selector) => page.locator(selector).allTextContents();
const transform = (page) => page.locator(".drawing").evaluate(({ style }) => style.transform);
const ref = (number) => `{% ref "WORK-${number}" /%}`;

function work(number, blockers = [], prose = "") {
  const waits = blockers.length ? `\n\n## Blocked by\n\n${blockers.map((blocker) => `- ${ref(blocker)}`).join("\n")}` : "";
  return [`plan/${number}.md`, entity("work", `WORK-${number}`, 'status="ready"', `Item ${number}`, prose + waits)];
}

/** Holds the page to every dependency that the command reports, and gives how many there are. */
async function assertRightOfBlockers(page, dir, id) {
  await go(page, `graph?id=${id}`);
  const edges = JSON.parse(plan(dir, "graph", id, "--format", "json")).edges.filter(({ kind }) => kind === "blocked-by");
  const cards = await page.locator(".drawing .node").evaluateAll((all) => all.map((card) => [card.querySelector(".id").textContent, card.offsetLeft]));
  const left = Object.fromEntries(cards);
  for (const { from, to } of edges) assert.ok(left[from] > left[to], `${from} waits for ${to}`);
  return edges.length;
}

/** The size in pixels of the smallest title, as it is drawn. */
const smallestTitle = (page) =>
  page.locator(".node .label").evaluateAll((labels) => {
    const drawn = (label) => (parseFloat(getComputedStyle(label).fontSize) * label.getBoundingClientRect().width) / label.offsetWidth;
    return Math.min(...labels.filter((label) => label.offsetWidth).map(drawn));
  });

test("a mention never moves an item, and is listed below the drawing", async (t) => {
  const mentioning = [work(1, [], ref(3)), work(2, [1], ref(3)), work(3, [2], ref(5)), work(4, [], ref(3)), work(5)];
  const { page, dir } = await served(t, browser, Object.fromEntries(mentioning));
  assert.equal(await assertRightOfBlockers(page, dir, "WORK-3"), 2);
  assert.deepEqual(await texts(page, ".unconnected :is(.id, .role)"), ["WORK-4", " Mentions it", "WORK-5", " It mentions this"]);
  await assertAccessible(page, "a graph with a list below it");

  await go(page, "graph?id=WORK-4");
  assert.equal(await page.locator("#viewport").count(), 0);
  assert.deepEqual(await texts(page, ".unconnected .id"), ["WORK-4", "WORK-3"]);
});

test("in the corpus, WORK-210 stands right of its blockers, and open work can be read", needsCorpora, async (t) => {
  const { page, dir } = await served(t, browser, readTree(join(corpora, "refrakt")));
  assert.ok((await assertRightOfBlockers(page, dir, "WORK-210")) > 3);
  await page.setViewportSize({ width: 1280, height: 720 });
  await go(page, "graph");
  assert.deepEqual([await page.locator(".drawing .node").count(), await page.locator(".unconnected .node:visible").count()], [7, 40]);
  assert.ok((await smallestTitle(page)) >= 12);
});

test("a drawing that is too large for the screen starts at a size that can be read", async (t) => {
  const chain = Array.from({ length: 12 }, (_, at) => work(at + 1, at ? [at] : []));
  const { page } = await served(t, browser, Object.fromEntries(chain));
  await go(page, "graph");
  assert.ok((await smallestTitle(page)) >= 12);

  // The tab key brings each card into view.
  await page.getByRole("button", { name: "Fit" }).focus();
  for (let presses = 0; presses < 12; presses++) await page.keyboard.press("Tab");
  const { x, width } = await page.locator('.node[href$="WORK-12"]:focus').boundingBox();
  assert.ok(x > 0 && x + width < page.viewportSize().width);
});

test("a cycle is named without arrows, with what it keeps off the critical path", async (t) => {
  const cyclic = Object.fromEntries([work(1), work(2, [1]), work(3, [2, 5]), work(4, [3]), work(5, [4]), work(6, [5]), work(7, [7])]);
  for (const open of [served, picked]) {
    const { page, dir } = await open(t, browser, cyclic);
    await go(page, "graph");
    const notes = await page.locator(".graph-notes p:not(.end)").evaluateAll((all) => all.map((note) => note.innerText.replace(/\s+/g, " ")));
    assert.deepEqual(notes, [
      "Critical path WORK-1 → WORK-2",
      "Cycle WORK-3 WORK-4 WORK-5 wait for each other.",
      "Cycle WORK-7 waits for itself.",
      "The critical path may be longer. It leaves out what is in or behind a cycle: WORK-3 WORK-4 WORK-5 WORK-6 WORK-7",
    ]);
    if (!dir) continue;
    await assertAccessible(page, "a graph with cycles");
    assert.match(plan(dir, "graph"), /left out of the waves and the critical path\n {2}WORK-3, WORK-4, WORK-5, WORK-6, WORK-7\n/);
  }
});

test("a claimed item shows its holder, and one that is held back says that it waits", async (t) => {
  const { page, dir } = await served(t, browser, files);
  execFileSync("git", ["init", "--quiet"], { cwd: dir });
  plan(dir, "claim", "WORK-001", "--as", "ada");
  await go(page, "graph");
  await page.locator('.node[href$="WORK-001"]').getByText("claimed by ada").waitFor();
  assert.deepEqual(await texts(page, '.node[href$="WORK-002"] .dot'), ["waiting"]);
});

test("zoom and place survive a redraw, Back and a reload, and each graph has its own", async (t) => {
  const { page, write } = await served(t, browser, files);
  await go(page, "graph");
  const fitted = await transform(page);
  await page.getByRole("button", { name: "Zoom in" }).click();
  await page.locator("#viewport").press("ArrowLeft");
  const moved = await transform(page);
  assert.notEqual(moved, fitted);

  await write("plan/WORK-002-a.md", files["plan/WORK-002-a.md"].replace("Warn before expiry", "Edited outside"));
  await page.getByText("Edited outside").waitFor();
  assert.equal(await transform(page), moved);
  await page.keyboard.press("-");
  const last = await transform(page);
  assert.notEqual(last, moved, "the keys still work");

  for (const leave of [() => page.locator('.node[href$="WORK-002"]').click(), () => page.evaluate(() => (location.hash = "#/graph?id=WORK-002"))]) {
    await navigating(page, leave);
    await navigating(page, () => page.goBack());
    assert.equal(await transform(page), last);
  }
  await page.reload();
  await settled(page);
  assert.equal(await transform(page), last);
  await go(page, "graph?milestone=v1");
  assert.notEqual(await transform(page), last);
});
