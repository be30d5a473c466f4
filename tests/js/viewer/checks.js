// Assertions about a whole page.

import assert from "node:assert/strict";
import axe from "axe-core";
import { SCRIPT } from "./fixture.js";

export const texts = (page, selector) => page.locator(selector).allTextContents();

/** A tab in the background does not follow changes, and so goes stale. */
export const hide = (page) => page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));

/** axe-core finds nothing, light and wide or dark and at 375 px, and the page never scrolls sideways. */
export async function assertAccessible(page, what) {
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  for (const [colorScheme, width] of [["dark", 375], ["light", 1280]]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false, resultTypes: ["violations"] }));
    const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    assert.deepEqual(found, [], `${what}, ${colorScheme}: ${found}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, `${what} at ${width} px`);
  }
}

/** The script text is there to read, and made no element. */
export async function assertInert(page, what) {
  assert.ok((await page.locator("main").textContent()).includes(SCRIPT), what);
  assert.equal(await page.locator("main :is(img, script:not([src]), [onerror], [href^=javascript])").count(), 0, what);
}

/** Waits until the heading that the `linked` plan links to is in view, and below the bar at the top. */
export function reachedHeading(page) {
  return page.waitForFunction(() => {
    const { top } = document.querySelectorAll(".plangraph h2")[1]?.getBoundingClientRect() ?? {};
    return top >= (document.querySelector(".top")?.getBoundingClientRect().bottom ?? 0) && top < innerHeight / 2;
  });
}

/** Each Copy button of the `followed` plan has a name of its own, and copies its own text. */
export async function assertCopies(page) {
  for (const [name, start] of [
    ["the prompt for an agent", "Implement the plan at docs/plans/shelf.md (Sort the shelf)."],
    ["the prompt for parallel agents", "Implement the plan at docs/plans/shelf.md with parallel agents"],
    ["next step 1: Sort by year too", `Sort by \`year\` too ${SCRIPT}`],
    ["the prompt of next step 2: Lend books", "Add lending.\nKeep it small."],
  ]) {
    await page.getByRole("button", { name: `Copy ${name}` }).click();
    await page.getByText(`Copied ${name.split(":")[0]}`).waitFor();
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(copied.slice(0, start.length), start);
  }
}

/** Without a clipboard, a Copy button of the `followed` plan shows its text and selects it. */
export async function assertSelects(page) {
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  for (const [name, text] of [["for parallel agents", /^Implement .*\n1\. Read/], ["step 2", /^Add lending\.\nKeep it small\.$/]]) {
    await page.getByRole("button", { name }).click();
    assert.match(await page.evaluate(() => getSelection().toString()), text);
  }
}
