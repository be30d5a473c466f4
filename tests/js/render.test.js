// A rendered plan in a real browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { launchChromium } from "./browser.js";
import { planBinary, root, tempDir } from "./support.js";
import { assertCopies, assertSelects, reachedHeading } from "./viewer/checks.js";
import { followed, linked, SCRIPT } from "./viewer/fixture.js";

const brief = `<details open>
<summary>Research Brief</summary>

### Findings

- The outbox &lt;script&gt; is unused. ![A chart](https://example.com/chart.png)

</details>
`;
const example = readFileSync(join(root, "examples/docs/plans/queue-offline-progress.md"), "utf8");
const finding = (severity, old) => ({
  category: "design",
  severity,
  target: "Steps",
  problem: `A ${severity} fault ${SCRIPT} in ${"a/long/path".repeat(9)}`,
  fix: { old, new: `${old}\n${SCRIPT}` },
});
const findings = [
  finding("critical", "Two things that resend would race."),
  finding("high", "Remove the retry timer."),
  finding("high", "It opens at the middle."),
  finding("medium", "Add the outbox, keyed by article."),
  finding("low", "is there but unused."),
];
const review = {
  id: "queue",
  reports: [{ role: "risk-reviewer", report: { summary: "Some faults.", findings } }],
  lead: { report: { recommendation: { text: "Mend them.", findings: [1] }, challenges: [{ finding: 3, verdict: "refuted", text: "It does." }] } },
};
const dir = tempDir({
  ...followed,
  "review.json": JSON.stringify(review),
  "docs/plans/queue.md": example.replace("## Files", `${brief}\n[See the risks](#highest-risks).\n\n## Files`),
  "plan/WORK-003.md": '{% work id="WORK-003" %}\n# Queue progress\n{% /work %}\n',
});
const plan = (...words) => execFileSync(planBinary, words, { cwd: dir });
plan("review", "record", "--from", "review.json");
plan("review", "apply", "queue", "1");
plan("render", "queue", "--href", "{id}.html", "--out", "queue.html");
plan("render", "shelf", "--out", "shelf.html");
const shelf = pathToFileURL(join(dir, "shelf.html")).href;
const url = pathToFileURL(join(dir, "queue.html")).href;

const browser = await launchChromium();
after(() => browser.close());

async function open(options = {}, address = url) {
  const page = await browser.newPage(options);
  const seen = { requests: [], errors: [] };
  page.on("request", (request) => seen.requests.push(request.url()));
  page.on("console", (message) => seen.errors.push(message.text()));
  await page.goto(address);
  return { page, ...seen };
}

for (const [name, options] of Object.entries({
  light: { colorScheme: "light" },
  dark: { colorScheme: "dark" },
  narrow: { viewport: { width: 320, height: 640 } },
})) {
  test(`${name}: no request, no overflow, and nothing for axe-core to find`, async () => {
    const { page, requests, errors } = await open(options);
    assert.deepEqual({ requests, errors }, { requests: [url], errors: [] });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await page.evaluate(axe.source);
    const { violations, passes } = await page.evaluate(() => window.axe.run());
    assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
    assert.ok(passes.some(({ id }) => id === "color-contrast"));
  });
}

test("status, brief, boxes and tables make sense without sight or a mouse", async () => {
  const { page } = await open();
  assert.equal(await page.textContent(".pg-status .pg-badge"), "Status of Queue offline progress: in-progress");

  const summary = page.locator("details[open] > summary");
  const marker = await summary.evaluate((element) => {
    const { display, listStyleType } = getComputedStyle(element);
    return [display, listStyleType];
  });
  assert.deepEqual(marker, ["list-item", "disclosure-open"]);

  const box = page.getByRole("checkbox", { name: "Queued progress survives a restart", disabled: true });
  await box.focus();
  await page.keyboard.press("Space");
  assert.deepEqual(await box.evaluate((it) => [it === document.activeElement, it.checked]), [true, false]);

  assert.equal(await page.getByRole("table").getByRole("columnheader").count(), 3);
  assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
});

test("the prompt is copied", async () => {
  const { page } = await open({ permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByRole("button", { name: "Copy the prompt for an agent" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /^Implement the plan at docs\/plans\/queue\.md/);
});

test("both prompts and each next step are copied, or else selected", async () => {
  const { page } = await open({ permissions: ["clipboard-read", "clipboard-write"] }, shelf);
  await assertCopies(page);
  await assertSelects(page);
});

test("no button shows without script or in print, and a prompt can still be read", async () => {
  const { page } = await open({ javaScriptEnabled: false }, shelf);
  assert.deepEqual([await page.locator("button").count(), await page.locator("button:visible").count()], [4, 0]);
  await page.getByText("Prompt for parallel agents").first().click();
  assert.ok(await page.getByText("Only you tick.").isVisible());

  const { page: printed } = await open({}, shelf);
  await printed.emulateMedia({ media: "print" });
  assert.equal(await printed.locator("button:visible").count(), 0);
});

test("on a phone the prompts take two lines", async () => {
  const { page } = await open({ viewport: { width: 375, height: 667 } });
  assert.ok((await page.locator(".pg-prompts").boundingBox()).height < 100);
});

test("a review shows what stands, what was refuted and what each edit changes", async () => {
  const { page } = await open();
  const badges = await page.locator(".pg-review .pg-badge").allTextContents();
  assert.equal(badges.join(), "critical,high,refuted,medium,low,critical,high,applied,proposed,set aside,proposed,proposed");
  assert.equal(await page.getByRole("insertion").first().innerText(), `Two things that resend would race.\n${SCRIPT}`);
  assert.equal(await page.locator("main :is(img, script, [onerror])").count(), 0);

  await page.getByRole("link", { name: "See the risks" }).click();
  assert.equal(await page.locator(":target").textContent(), "Highest Risks");
});

test("print is dark on light, whatever the screen is", async () => {
  const { page } = await open({ colorScheme: "dark" });
  const ink = () => page.locator("h1").evaluate((it) => Number(getComputedStyle(it).color.match(/\d+/)[0]));
  assert.ok((await ink()) > 200);
  await page.emulateMedia({ media: "print" });
  assert.ok((await ink()) < 50);
});

test("a link leads to a heading of the page", async () => {
  const cwd = tempDir(linked);
  execFileSync(planBinary, ["render", "SPEC-001", "--out", "a.html"], { cwd, stdio: "ignore" });
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(cwd, "a.html")).href);
  await page.getByRole("link", { name: "Jump" }).click();
  await reachedHeading(page);
});
