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
import { reachedHeading } from "./viewer/checks.js";
import { linked } from "./viewer/fixture.js";

const brief = `<details open>
<summary>Research Brief</summary>

### Findings

- The outbox &lt;script&gt; is unused. ![A chart](https://example.com/chart.png)

</details>
`;
const example = readFileSync(join(root, "examples/docs/plans/queue-offline-progress.md"), "utf8");
const dir = tempDir({
  "docs/plans/queue.md": example.replace("## Files", `${brief}\n## Files`),
  "plan/WORK-003.md": '{% work id="WORK-003" %}\n# Queue progress\n{% /work %}\n',
});
execFileSync(planBinary, ["render", "queue", "--href", "{id}.html", "--out", "queue.html"], { cwd: dir });
const url = pathToFileURL(join(dir, "queue.html")).href;

const browser = await launchChromium();
after(() => browser.close());

async function open(options = {}) {
  const page = await browser.newPage(options);
  const seen = { requests: [], errors: [] };
  page.on("request", (request) => seen.requests.push(request.url()));
  page.on("console", (message) => seen.errors.push(message.text()));
  await page.goto(url);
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
  await page.getByRole("button", { name: "Copy" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /^Implement the plan at docs\/plans\/queue\.md/);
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
