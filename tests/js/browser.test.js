import assert from "node:assert/strict";
import { test } from "node:test";
import { launchChromium } from "./browser.js";

test("Chromium starts and runs a script", async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  assert.equal(await page.evaluate(() => typeof WebAssembly), "object");
});
