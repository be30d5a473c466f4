// An ordinary Firefox, driven by Puppeteer over WebDriver BiDi. Playwright needs a build of its own.

import assert from "node:assert/strict";
import puppeteer from "puppeteer-core";
import { findProgram } from "../browser.js";
import { PRESS_MS } from "./planning.js";

/** Starts headless Firefox: the one that `FIREFOX` names, or else `firefox-esr` on PATH. Close it after. */
export function launchFirefox(downloads) {
  return puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("firefox-esr", "FIREFOX"),
    defaultViewport: { width: 1280, height: 800 },
    timeout: 120_000,
    // Firefox lets the server of its remote settings be changed only with this variable.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1", MOZ_CRASHREPORTER_DISABLE: "1" },
    extraPrefsFirefox: {
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
      // It reports nothing, and since it resolves no name it can reach none of its services.
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.trr.mode": 5,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "services.settings.server": "data:,#remote-settings-dummy/v1",
      "datareporting.healthreport.uploadEnabled": false,
      "datareporting.usage.uploadEnabled": false,
      "toolkit.telemetry.enabled": false,
      "toolkit.telemetry.server": "",
      "app.normandy.enabled": false,
      "dom.push.connection.enabled": false,
    },
  });
}

/** A page that fails the test on a script error. */
export async function newFirefoxPage(t, browser, url) {
  const page = await browser.newPage();
  const faults = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** @returns {import("./planning.js").Hands} */
export function firefoxHands(page) {
  const find = (selector) => page.waitForSelector(selector, { visible: true });
  return {
    async press(selector) {
      const element = await find(selector);
      // Elsewhere it could lie under the bar at the top or the banner at the foot.
      await element.evaluate((it) => it.scrollIntoView({ block: "center" }));
      await element.click({ delay: PRESS_MS });
    },
    async type(selector, text) {
      const box = await find(selector);
      await box.evaluate((it) => it.select());
      await box.type(text);
    },
    choose: async (selector, value) => (await find(selector)).select(value),
    see: (selector, text = "") =>
      page.waitForFunction((selector, text) => [...document.querySelectorAll(selector)].some((it) => it.textContent.includes(text)), {}, selector, text),
  };
}
